import { example, FOLDER, link } from "@po-profiles/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { catalog, HOME, REPO, runtimeOver } from "./runtime.fixture.ts";

const SOUL = "repo/agents/ada/SOUL.md";
const pastTheQuietTime = () => new Promise((resume) => setTimeout(resume, 500));

async function watching(spec = {}) {
  const runtime = runtimeOver({
    [REPO]: catalog({ roots: ["agents"], defaultProfile: "ada" }),
    [SOUL]: "one",
    home: FOLDER,
    ...spec,
  });
  const events = [];
  const stop = await runtime.watch({}, (event) => events.push(event));
  onTestFinished(stop);
  const next = async (count) => (await vi.waitUntil(() => events[count - 1], { timeout: 20_000 })) ?? null;
  const saveByRename = (path, text) => {
    runtime.tree.write({ [`${path}.tmp`]: text });
    runtime.tree.fs.renameSync(runtime.tree.path(`${path}.tmp`), runtime.tree.path(path));
  };
  return { tree: runtime.tree, events, stop, next, saveByRename };
}

it("sees an edit, one save by rename after another, and a new file", async () => {
  const { tree, next, saveByRename } = await watching();
  tree.fs.writeFileSync(tree.path(SOUL), "two");
  expect((await next(1)).resolution.persona.text).toBe("two");
  saveByRename(SOUL, "three");
  expect((await next(2)).resolution.persona.text).toBe("three");
  saveByRename(SOUL, "four");
  expect((await next(3)).resolution.persona.text).toBe("four");
  tree.write({ "repo/agents/ada/AGENTS.md": "more" });
  expect((await next(4)).resolution.persona.text).toBe("four\n\nmore");
});

it("sees sources that did not exist when it began", async () => {
  const { tree, next } = await watching();
  tree.write({
    [HOME]: catalog({ ada: { persona: "agents/ada" } }),
    "home/.po/agents/ada/SOUL.md": "personal",
  });
  expect((await next(1)).resolution.persona.text).toBe("personal");
  tree.write({
    ...example("home/.po/prefills", "a"),
    "home/.po/prefills/config.json": '{"schemaVersion":2,"defaultProfileId":"a"}',
  });
  expect((await next(2)).resolution.prefill.status).toBe("selected");
});

it("sees an edit at the far end of a link", async () => {
  const { tree, next } = await watching({ [HOME]: link("/dot/p.yaml"), "dot/p.yaml": "" });
  tree.write({ "dot/p.yaml": "[" });
  expect((await next(1)).error.code).toBe("invalid-config");
});

it("sees a link in the middle of a chain change, and a dangling link's target appear", async () => {
  const { tree, next } = await watching({
    [HOME]: link("/current/p.yaml"),
    current: link("v1"),
    "v1/p.yaml": "",
  });
  tree.write({ current: link("v2") });
  expect((await next(1)).error.code).toBe("invalid-config");
  tree.write({ "v2/p.yaml": "" });
  expect((await next(2)).error).toBeNull();
});

it("reports a broken edit with the last good resolution, and then its repair", async () => {
  const { tree, next } = await watching();
  tree.write({ [SOUL]: "" });
  expect(await next(1)).toMatchObject({
    error: { code: "invalid-persona" },
    resolution: { persona: { text: "one" } },
  });
  tree.write({ [SOUL]: "one" });
  expect(await next(2)).toMatchObject({ error: null, resolution: { persona: { text: "one" } } });
});

it("reports one change for a file that is emptied, then replaced by a rename", async () => {
  const { tree, events, next, saveByRename } = await watching();
  tree.fs.truncateSync(tree.path(SOUL));
  saveByRename(SOUL, "two");
  await next(1);
  await pastTheQuietTime();
  expect(events).toMatchObject([{ error: null, resolution: { persona: { text: "two" } } }]);
});

it("says nothing of a change that leaves the answer as it was", async () => {
  const { tree, events } = await watching();
  tree.write({ [SOUL]: "one\n", "repo/agents/other/SOUL.md": "x" });
  await pastTheQuietTime();
  expect(events).toEqual([]);
});

it("leaves no handle, and says nothing, once it is stopped", async () => {
  const handles = () => process.getActiveResourcesInfo().filter((kind) => kind === "FSEventWrap").length;
  const { tree, events, stop } = await watching();
  expect(handles()).toBeGreaterThan(0);
  tree.write({ [SOUL]: "two" });
  stop();
  await pastTheQuietTime();
  expect([events, handles()]).toEqual([[], 0]);
});
