import { codeOf, example, link, memoryTree, placesIn, PNG, realTree, spyOn } from "@po-profiles/testing";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createProfileRuntime } from "./index.ts";
import { approveAll, catalog, HOME, persona, REPO, ROOTS, runtimeOver } from "./runtime.fixture.ts";

const model = (id, name) => `{ id: ${id}, backend: openai, model: ${name} }`;
const textOf = (source, profile) =>
  source.resolve({ profile }).then(
    ({ persona }) => persona.text,
    ({ code }) => code,
  );
const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });

async function watching(runtime) {
  const events = [];
  const live = await runtime.snapshot({ watch: true, onChange: (event) => events.push(event) });
  onTestFinished(() => live.close());
  return { live, events };
}

it("answers every method as the runtime does, with no file access", async () => {
  const name = fc.constantFrom("a", "b", "c");
  const header = fc.record(
    {
      extends: fc.constantFrom("a", "b", "repository:c"),
      modelProfile: fc.constantFrom("m", "local", "absent"),
      prefill: fc.constantFrom("p", "absent"),
      tools: fc.constant("Read"),
      icon: fc.constantFrom("i.png", "absent.png"),
    },
    { requiredKeys: [] },
  );
  const base = fc.constantFrom("repo", "home/.po");
  const file = fc.oneof(
    {
      weight: 5,
      arbitrary: fc
        .tuple(
          base,
          name,
          fc.oneof(
            { weight: 6, arbitrary: header.map((keys) => persona(keys)) },
            fc.constantFrom("", "\0", link("/out.md")),
          ),
        )
        .map(([top, folder, text]) => ({
          [`${top}/agents/${folder}/profile.md`]: text,
          [`${top}/agents/${folder}/i.png`]: PNG,
        })),
    },
    fc
      .tuple(fc.constantFrom("repo", "home"), fc.constantFrom(model("m", "x"), "id: m\n["))
      .map(([top, text]) => ({ [`${top}/.po/models/m.yaml`]: text })),
    fc.constantFrom("repo/.po/prefills", "home/.po/prefills").map((library) => example(library, "p")),
  );
  const declared = fc.record(
    {
      roots: fc.constant(["agents"]),
      defaultProfile: name,
      entries: fc.constant({ c: { persona: "agents/z", env: { A: "a" } } }),
    },
    { requiredKeys: ["roots"] },
  );
  const codes = new Set();
  const settle = (call) =>
    call
      .catch((thrown) => (codes.add(thrown.code), thrown))
      .then((outcome) => JSON.parse(JSON.stringify(outcome)));
  const requests = [undefined, null, "a", "b", "c", "d", "personal:a", "nobody"].flatMap((profile) => [
    { profile },
    { profile, modelProfile: "m", prefill: { kind: "profile", profileId: "p" } },
  ]);
  const answersOf = (source) =>
    Promise.all(
      [
        ...["list", "listNames", "check", "listModels", "listExamples", "find"].map((method) =>
          source[method](),
        ),
        source.find("b"),
        source.inspectModel("m"),
        ...requests.flatMap((request) => [
          source.resolve(request),
          source.explain(request),
          source.inspectPersona(request),
          source.prepare({ ...request, prompt: { text: "hi" } }),
        ]),
      ].map(settle),
    );

  await fc.assert(
    fc.asyncProperty(
      fc.array(file, { minLength: 3, maxLength: 10 }),
      declared,
      declared,
      fc.boolean(),
      async (files, personal, repository, isApproved) => {
        const fixed = {
          "out.md": "x",
          "repo/agents/z/SOUL.md": "z",
          "home/.po/agents/z/SOUL.md": "z",
          [HOME]: catalog(personal),
          [REPO]: catalog(repository),
        };
        const { tree } = runtimeOver(Object.assign(fixed, ...files), {}, memoryTree);
        const calls = [];
        const definitions = [
          { name: "a", text: "app" },
          { name: "d", text: "d", extends: "a" },
        ];
        const runtime = createProfileRuntime(placesIn(tree), {
          fs: spyOn(tree.fs, (call) => calls.push(call)),
          personas: { definitions },
        });
        if (isApproved) await approveAll(runtime);
        const expected = await answersOf(runtime);
        const snapshot = await runtime.snapshot();
        calls.length = 0;
        expect(await answersOf(snapshot)).toEqual(expected);
        expect(await answersOf(snapshot)).toEqual(expected);
        expect(calls).toEqual([]);
      },
    ),
    { seed: 8, numRuns: 60 },
  );
  expect([...codes]).toEqual(
    expect.arrayContaining([
      "approval-required",
      "invalid-persona",
      "model-profile-invalid",
      "prefill-failed",
      "profile-not-found",
    ]),
  );
}, 300_000);

it("refuses a bad or aborted request, though it has answered its like", async () => {
  const snapshot = await createProfileRuntime({
    home: null,
    personas: { definitions: [{ name: "a", text: "a" }] },
  }).snapshot();
  expect(await codeOf(snapshot.resolve({ profile: "a", signal: AbortSignal.abort() }))).toBe("cancelled");
  expect(await codeOf(snapshot.resolve({ profile: "a", prefil: {} }))).toBe("invalid-option");
});

describe("a reload", () => {
  const FILES = {
    [REPO]: catalog({ roots: ["agents"], entries: { e: { persona: "agents/b", env: { A: "a" } } } }),
    "repo/agents/a/profile.md": persona({ tools: "Read" }, "good"),
    "repo/agents/b/SOUL.md": "b",
    "home/.po/models/m.yaml": model("m", "good"),
    ...example("home/.po/prefills", "p"),
  };
  const REQUEST = { profile: "a", modelProfile: "m", prefill: { kind: "profile", profileId: "p" } };

  it.each([
    [REPO, "profiles: ["],
    [REPO, "profiles: { roots: [agnets] }"],
    ["repo/agents/a/profile.md", "---\ntools: Read\nname: a: b\n---\nhalf"],
    ["repo/agents/a/profile.md", Buffer.from([0xff])],
    ["repo/agents/a/profile.md", ""],
    ["home/.po/models/m.yaml", "id: m\nmodel: ["],
    ["home/.po/prefills/p/profile.json", "{"],
  ])("keeps the last good value of %s where it becomes %j, and tells", async (path, content) => {
    const runtime = runtimeOver(FILES);
    const onChange = vi.fn();
    const snapshot = await runtime.snapshot({ onChange });
    const before = await snapshot.resolve(REQUEST);
    runtime.tree.write({ [path]: content, "repo/agents/b/SOUL.md": "new" });
    await snapshot.refresh();
    await snapshot.refresh();
    expect([await snapshot.resolve(REQUEST), await textOf(snapshot, "b")]).toEqual([before, "new"]);
    expect(onChange.mock.lastCall[0].error.diagnostics).toMatchObject([{ code: "kept-last-good" }]);
    expect((await snapshot.check())[0].code).toBe("kept-last-good");
    runtime.tree.write(FILES);
    await snapshot.refresh();
    expect(onChange.mock.lastCall).toEqual([{ error: null }]);
  });

  it("lets a removal, an escape and a revoked grant take effect at once", async () => {
    const runtime = runtimeOver({ ...FILES, "repo/agents/c/SOUL.md": "c", "private.md": "canary" });
    await approveAll(runtime);
    const { live } = await watching(runtime);
    const texts = () => Promise.all(["a", "c", "e"].map((name) => textOf(live, name)));
    expect(await texts()).toEqual(["good", "c", "b"]);
    await runtime.revoke();
    await eventually(texts).toEqual(["good", "c", "approval-required"]);
    runtime.tree.fs.rmSync(runtime.tree.path("repo/agents/a"), { recursive: true });
    runtime.tree.write({ "repo/agents/c/SOUL.md": link("/private.md") });
    await eventually(texts).toEqual(["profile-not-found", "profile-not-found", "approval-required"]);
  });

  it("notices a new persona, and a change in a source that has a file system of its own", async () => {
    const [own, other] = [realTree({ "agents/a/SOUL.md": "a" }), memoryTree({ "m.yaml": model("m", "old") })];
    const { live, events } = await watching(
      createProfileRuntime({
        home: null,
        personas: { dir: own.path("agents") },
        models: { fallback: { dir: other.root, fs: other.fs } },
      }),
    );
    own.write({ "agents/broken/SOUL.md": "\0" });
    await eventually(() => events.at(-1)?.error?.code).toBe("invalid-persona");
    own.write({ "agents/new/SOUL.md": "new" });
    await eventually(() => textOf(live, "new")).toBe("new");
    other.write({ "m.yaml": model("m", "new") });
    await eventually(async () => (await live.inspectModel("m")).model).toBe("new");
    expect([await textOf(live, "broken"), events.at(-1)]).toEqual(["invalid-persona", { error: null }]);
  });

  it("asks names and load again only for refresh, and keeps its answers if they fail", async () => {
    const tree = realTree({ "agents/file/SOUL.md": "old" });
    const rows = new Map([
      ["row", { name: "row", text: "old", extends: "unlisted" }],
      ["unlisted", { name: "unlisted", text: "base" }],
    ]);
    const table = { names: vi.fn(() => ["row"]), load: vi.fn((name) => rows.get(name) ?? null) };
    const { live } = await watching(
      createProfileRuntime({ home: null, personas: [{ dir: tree.path("agents") }, table] }),
    );
    rows.set("row", { name: "row", text: "new" });
    tree.write({ "agents/file/SOUL.md": "new" });
    await eventually(() => textOf(live, "file")).toBe("new");
    expect([await textOf(live, "row"), await textOf(live, "nobody"), table.load.mock.calls.length]).toEqual([
      "base\n\nold",
      "profile-not-found",
      2,
    ]);
    table.names.mockRejectedValueOnce(new Error("down"));
    expect([await codeOf(live.refresh()), await textOf(live, "row")]).toEqual([
      "source-failed",
      "base\n\nold",
    ]);
    table.names.mockReturnValueOnce(new Promise(() => {}));
    const controller = new AbortController();
    const hanging = codeOf(live.refresh({ signal: controller.signal }));
    tree.write({ "agents/file/SOUL.md": "newer" });
    await eventually(() => textOf(live, "file")).toBe("newer");
    controller.abort();
    expect(await hanging).toBe("cancelled");
    await live.refresh();
    expect(await textOf(live, "row")).toBe("new");
  });

  it.each([
    ["throws", () => Promise.reject(new Error("down"))],
    ["has no text", () => ({ name: "a", text: " " })],
    ["is invalid", () => ({ name: "a", text: 1 })],
  ])("keeps the last good value of a row that %s, and tells", async (_, loadA) => {
    const table = { names: () => ["a", "b"], load: (name) => ({ name, text: "old" }) };
    const onChange = vi.fn();
    const live = await createProfileRuntime({ home: null, personas: table }).snapshot({ onChange });
    table.load = (name) => (name === "a" ? loadA() : { name, text: "new" });
    await live.refresh();
    expect([await textOf(live, "a"), await textOf(live, "b")]).toEqual(["old", "new"]);
    expect(onChange.mock.lastCall[0].error.code).toBe("kept-last-good");
  });

  it("rejects where every load throws", async () => {
    const table = { names: () => ["a", "b"], load: (name) => ({ name, text: "old" }) };
    const runtime = createProfileRuntime({ home: null, personas: table });
    const live = await runtime.snapshot();
    table.load = () => Promise.reject(new Error("down"));
    expect([await codeOf(live.refresh()), await codeOf(runtime.snapshot()), await textOf(live, "a")]).toEqual(
      ["source-failed", "source-failed", "old"],
    );
  });

  it("gives answers that are wholly old or wholly new under continuous edits", async () => {
    const version = (number) => ({
      "repo/agents/a/profile.md": persona({ extends: "base" }, `v${number}`),
      "repo/agents/a/SOUL.md": `v${number}`,
      "repo/agents/base/SOUL.md": `v${number}`,
      "home/.po/models/m.yaml": model("m", `v${number}`),
    });
    const runtime = runtimeOver({ [REPO]: ROOTS, ...version(0) });
    const { live } = await watching(runtime);
    const seen = new Set();
    for (let number = 1; seen.size < 4; number += 1) {
      runtime.tree.write(version(number));
      await new Promise((resume) => setTimeout(resume, (number * 37) % 200));
      const { persona, model } = await live.resolve({ profile: "a", modelProfile: "m" });
      expect(persona.text.split("\n\n")).toEqual(Array(3).fill(model.model));
      seen.add(model.model);
    }
  });
});

it("goes on answering once it is disposed, and reloads no more", async () => {
  const runtime = runtimeOver({ [REPO]: ROOTS, "repo/agents/a/SOUL.md": "old" });
  const { live } = await watching(runtime);
  await live[Symbol.asyncDispose]();
  runtime.tree.write({ "repo/agents/a/SOUL.md": "new" });
  expect([await codeOf(live.refresh()), await textOf(live, "a")]).toEqual(["session-closed", "old"]);
});

it("rejects where there is nothing to take a snapshot of", async () => {
  for (const watch of [false, true])
    expect(
      await codeOf(createProfileRuntime({ repoRoot: realTree().path("absent") }).snapshot({ watch })),
    ).toBe("invalid-option");
});
