import { codeOf, example, failureOf, FOLDER, link, placesIn, spyOn, STATE } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { reviewGrants } from "./approval-methods.ts";
import { createProfileRuntime } from "./index.ts";
import { approveAll, catalog, HOME, INTEGRATION, REPO, ROOTS, runtimeOver } from "./runtime.fixture.ts";

const ADA = { "repo/agents/ada/SOUL.md": "ada" };
const withEnv = (env) => ({
  ...ADA,
  [REPO]: catalog({ entries: { ada: { persona: "agents/ada", env } }, defaultProfile: "ada" }),
});
const ENV = withEnv({ NODE_OPTIONS: "--require x", B: "b" });
const PRIVATE = { "private/ada/SOUL.md": "canary" };

describe.each([
  ["an entry's env", "entry", ENV, {}],
  [
    "an entry's integration",
    "entry",
    { ...ADA, [REPO]: catalog({ ada: { persona: "agents/ada", integration: INTEGRATION } }) },
    { profile: "ada" },
  ],
  [
    "a root outside the repository",
    "folder",
    { ...PRIVATE, [REPO]: catalog({ roots: ["../private"] }) },
    { profile: "ada" },
  ],
  [
    "a * root outside the repository",
    "folder",
    { ...PRIVATE, [REPO]: catalog({ roots: ["../private/*"] }) },
    { profile: "ada" },
  ],
  [
    "a root that links outside",
    "folder",
    { ...PRIVATE, [REPO]: ROOTS, "repo/agents": link("/private") },
    { profile: "ada" },
  ],
  [
    "a match of * that links outside",
    "folder",
    { ...PRIVATE, [REPO]: catalog({ roots: ["agents/*"] }), "repo/agents/x": link("/private") },
    { profile: "ada" },
  ],
  [
    "an agents/ that links outside",
    "folder",
    { ...PRIVATE, [REPO]: catalog({ ada: { persona: "agents/ada" } }), "repo/agents": link("/private") },
    { profile: "ada" },
  ],
  [
    "a model profile",
    "model",
    { "repo/.po/models/a.yaml": "{ id: local, backend: openai, model: m }" },
    { modelProfile: "local" },
  ],
  [
    "a default that names a personal persona with an integration",
    "default",
    {
      [HOME]: catalog({ ada: { persona: "agents/ada", integration: INTEGRATION } }),
      "home/.po/agents/ada/SOUL.md": "ada",
      [REPO]: catalog({ defaultProfile: "ada" }),
    },
    {},
  ],
])("%s", (_, kind, spec, request) => {
  it("needs approval, until it is given and again once it is revoked", async () => {
    const runtime = runtimeOver(spec);
    expect(await codeOf(runtime.resolve(request))).toBe("approval-required");
    expect(await runtime.check()).toMatchObject([{ code: "approval-required", severity: "warning" }]);
    expect(await runtime.pendingGrants()).toMatchObject([{ kind }]);
    await approveAll(runtime);
    expect([(await runtime.resolve(request)).diagnostics, await runtime.pendingGrants()]).toEqual([[], []]);
    await runtime.revoke();
    expect(await codeOf(runtime.resolve(request))).toBe("approval-required");
  });

  it("needs none from a host that trusts the repository", async () => {
    expect((await runtimeOver(spec, { trustRepository: true }).resolve(request)).diagnostics).toEqual([]);
  });

  it("has nothing outside listed or opened before approval", async () => {
    const { tree } = runtimeOver(spec);
    const read = [];
    const runtime = createProfileRuntime(placesIn(tree), {
      fs: spyOn(tree.fs, (call, path) => /^open|^readdir/.test(call) && read.push(path)),
    });
    const results = await Promise.all([
      runtime.explain(request),
      runtime.list(),
      runtime.listNames(),
      runtime.check(),
      runtime.pendingGrants(),
    ]);
    expect(read.join()).not.toContain("private");
    expect(JSON.stringify(results)).not.toContain("canary");
  });
});

it("asks nothing for persona text in the repository, or for anything personal", async () => {
  const runtime = runtimeOver({
    ...ADA,
    [REPO]: catalog({ roots: ["agents"] }),
    [HOME]: catalog({ entries: { me: { persona: "agents/me", env: { A: "a" } } }, defaultProfile: "me" }),
    "home/.po/agents/me/SOUL.md": "me",
  });
  expect([await runtime.pendingGrants(), (await runtime.resolve()).persona.env]).toEqual([[], { A: "a" }]);
});

it("withholds env and integration from list and inspectPersona, with a warning", async () => {
  const runtime = runtimeOver(ENV);
  const [{ personas, diagnostics }, inspected] = [await runtime.list(), await runtime.inspectPersona()];
  expect([personas[0].env, inspected.persona.env, inspected.persona.text]).toEqual([{}, {}, "ada"]);
  expect([...diagnostics, ...inspected.diagnostics].map(({ code }) => code)).toEqual([
    "approval-required",
    "approval-required",
  ]);
});

it("selects no persona at all while a folder that might hold the winner awaits approval", async () => {
  const runtime = runtimeOver({
    ...PRIVATE,
    [REPO]: catalog({ roots: ["../private"] }),
    [HOME]: ROOTS,
    "home/.po/agents/me/SOUL.md": "me",
  });
  expect(await codeOf(runtime.inspectPersona({ profile: "me" }))).toBe("approval-required");
  expect((await runtime.resolve()).persona).toBeNull();
});

it("approves content: a changed value asks again, a changed layout or text does not, and earlier approvals stay", async () => {
  const runtime = runtimeOver(ENV);
  await approveAll(runtime);
  runtime.tree.write({
    [REPO]: "# new\nprofiles:\n  ada:\n    env: { B: b, NODE_OPTIONS: --require x }\n    persona: agents/ada",
    "repo/agents/ada/SOUL.md": "new",
  });
  expect(await runtime.pendingGrants()).toEqual([]);
  runtime.tree.write(withEnv({ B: "c" }));
  expect(await runtime.pendingGrants()).toMatchObject([{ env: { B: "c" } }]);
  await approveAll(runtime);
  runtime.tree.write(ENV);
  expect(await runtime.pendingGrants()).toEqual([]);
});

it("approves what was shown, not what the file has become since", async () => {
  const runtime = runtimeOver(ENV);
  const shown = await runtime.pendingGrants();
  runtime.tree.write(withEnv({ B: "swapped" }));
  await runtime.approve(shown);
  expect(await codeOf(runtime.resolve())).toBe("approval-required");
});

it("approves a folder by its real target", async () => {
  const runtime = runtimeOver({ ...PRIVATE, [REPO]: ROOTS, "repo/agents": link("/private"), other: FOLDER });
  await approveAll(runtime);
  runtime.tree.write({ "repo/agents": link("/other") });
  expect(await runtime.pendingGrants()).toMatchObject([{ target: runtime.tree.path("other") }]);
});

it("approves for one repository only", async () => {
  const { tree, ...runtime } = runtimeOver(ENV);
  await approveAll(runtime);
  tree.fs.cpSync(tree.path("repo"), tree.path("copy"), { recursive: true });
  expect(await codeOf(createProfileRuntime(placesIn(tree), { cwd: tree.path("copy") }).resolve())).toBe(
    "approval-required",
  );
});

it("keeps approvals in the state folder, and never trusts one inside the repository", async () => {
  const { tree } = runtimeOver(ENV);
  const withState = (folder) =>
    createProfileRuntime(placesIn(tree), { env: { XDG_STATE_HOME: tree.path(folder) } });
  await approveAll(withState("state"));
  expect((await withState("state").resolve()).persona.name).toBe("ada");
  tree.fs.cpSync(tree.path("state"), tree.path("repo/state"), { recursive: true });
  expect(await codeOf(withState("repo/state").resolve())).toBe("approval-required");
  expect(await codeOf(approveAll(withState("repo/state")))).toBe("approval-store");
});

it("reports a damaged store, does not overwrite it by approving, and starts afresh by revoking", async () => {
  const runtime = runtimeOver(ENV);
  const grants = await runtime.pendingGrants();
  await runtime.approve(grants);
  const folder = `${STATE}/approvals`;
  runtime.tree.write({ [`${folder}/${runtime.tree.fs.readdirSync(runtime.tree.path(folder))[0]}`]: "{" });
  for (const call of [runtime.resolve, runtime.pendingGrants, () => runtime.approve(grants)])
    expect(await codeOf(call)).toBe("approval-store");
  await runtime.revoke();
  expect(await runtime.pendingGrants()).toEqual(grants);
});

it("confines a repository's prefill library to the repository, with no grant to lift that", async () => {
  const spec = {
    [REPO]: ROOTS,
    "repo/agents/ada/profile.md": "---\nname: A\nprefill: a\n---\nada",
    "repo/.po/prefills": link("/private"),
    ...example("private", "a"),
  };
  expect(
    (await failureOf(runtimeOver(spec, { trustRepository: true }).resolve({ profile: "ada" }))).message,
  ).toContain("outside-root");
});

it("does not approve what is too long to review, even after a yes, and approves the rest", async () => {
  const entries = {
    long: { persona: "agents/ada", env: { A: "ab".repeat(5000) } },
    short: { persona: "agents/ada", env: { A: "a" } },
  };
  const runtime = runtimeOver({ ...ADA, [REPO]: catalog({ entries }) });
  expect(await codeOf(reviewGrants(runtime, async () => true))).toBe("approval-required");
  expect(await runtime.pendingGrants()).toMatchObject([{ profile: "long" }]);
});
