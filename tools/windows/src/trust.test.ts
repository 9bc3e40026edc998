import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { REPO, windowsTree } from "./windows.fixture.ts";

const ASKS = {
  [REPO]: "profiles: { entries: { ada: { persona: agents/ada, env: { TONE: dry } } } }",
  "repo/agents/ada/SOUL.md": "Ada.",
};
const RESOLVE = `po.createProfileRuntime().resolve({ profile: "ada" }).then(({ persona }) => persona.env.TONE, ({ code }) => code)`;

it("keeps an approval below LOCALAPPDATA until it is revoked", async () => {
  const tree = windowsTree(ASKS);
  const options = { env: { LocalAppData: tree.at("local") } };
  expect(await tree.evaluate(`return ${RESOLVE}`, options)).toBe("approval-required");
  await tree.po(["trust", "--yes"], options);
  expect(tree.fs.readdirSync(tree.path("local/po/approvals"))).toHaveLength(1);
  expect(await tree.evaluate(`return ${RESOLVE}`, options)).toBe("dry");
  await tree.po(["trust", "--revoke"], options);
  expect(await tree.evaluate(`return ${RESOLVE}`, options)).toBe("approval-required");
});

it("lets XDG_STATE_HOME, and a home that a host names, outrank LOCALAPPDATA", async () => {
  const tree = windowsTree(ASKS);
  const places = [
    { home: tree.at("tenant") },
    { env: { XDG_STATE_HOME: tree.at("xdg"), LOCALAPPDATA: tree.at("local") } },
  ];
  const counts = await tree.evaluate(
    `const counts = [];
    for (const options of ${JSON.stringify(places)}) {
      const runtime = po.createProfileRuntime(options);
      await runtime.approve(await runtime.pendingGrants());
      counts.push((await runtime.pendingGrants()).length);
    }
    return counts;`,
    { env: { LOCALAPPDATA: tree.at("local") } },
  );
  expect(counts).toEqual([0, 0]);
  expect(["tenant/AppData/Local/po/approvals", "xdg/po/approvals", "local"].map(tree.has)).toEqual([
    true,
    true,
    false,
  ]);
});

it("honours an approval where 0.1 put it, below ~/.local/state, and clears it on --revoke", async () => {
  const tree = windowsTree(ASKS);
  const repository = tree.at("repo/.git");
  const file = `home/.local/state/po/approvals/${createHash("sha256").update(repository).digest("hex")}.json`;
  // What 0.1 stored for this entry.
  const approved = ["2778118607f2498dd863d1c7bfc5a4ae5673c1c10474d0ad953f7647d47cd4b0"];
  tree.write({ [file]: JSON.stringify({ version: 1, repository, approved }) });
  expect(await tree.evaluate(`return ${RESOLVE}`)).toBe("dry");
  await tree.po(["trust", "--revoke"]);
  expect(tree.has(file)).toBe(false);
});
