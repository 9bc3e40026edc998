import { codeOf, failureOf, link, placesIn, PNG, realTree, spyOn } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import { createProfileRuntime } from "./index.ts";
import { HOME, ROOTS } from "./runtime.fixture.ts";

function filesOf(definitions) {
  return Object.fromEntries(
    definitions.flatMap(({ name, text, displayName = name, icon, meta, ...header }) => [
      [
        `${name}/profile.md`,
        `---\n${JSON.stringify({ name: displayName, icon: icon && "icon", ...meta, ...header })}\n---`,
      ],
      [`${name}/SOUL.md`, text],
      ...(icon ? [[`${name}/icon`, icon]] : []),
    ]),
  );
}

const KINDS = {
  dir: (definitions) => ({ dir: realTree(filesOf(definitions)).root }),
  files: (definitions) => ({
    files: Object.fromEntries(
      Object.entries(filesOf(definitions)).map(([path, content]) => [`./embedded/${path}`, content]),
    ),
    root: "embedded",
  }),
  definitions: (definitions) => ({ definitions }),
  loader: (definitions) => ({
    names: async () => definitions.map(({ name }) => name),
    load: async (wanted) => definitions.find(({ name }) => name === wanted) ?? null,
  }),
};
const OPTIONS = {
  home: null,
  examples: { definitions: [{ id: "hello", userText: "Hi", assistantText: "Hello" }] },
};
const BASE = { name: "base", text: "base", tools: ["Read", "Bash"], modelProfile: "local" };

describe.each(Object.keys(KINDS))("personas from %s", (kind) => {
  const over = (...lists) => createProfileRuntime(OPTIONS, { personas: lists.map(KINDS[kind]) });

  it("give the whole persona, with no approval", async () => {
    const ada = {
      name: "ada",
      text: " one\r\ntwo\n",
      displayName: "Ada",
      description: "d",
      icon: PNG,
      voice: { rate: 2 },
      prefill: "hello",
      extends: "base",
      meta: { tier: "pro" },
    };
    const { persona, model, messages, diagnostics } = await over([ada, BASE]).resolve({ profile: "ada" });
    expect(persona).toEqual({
      name: "ada",
      selector: "ada",
      displayName: "Ada",
      description: "d",
      icon: `data:image/png;base64,${Buffer.from(PNG).toString("base64")}`,
      voice: { rate: 2 },
      text: "base\n\none\ntwo",
      digest: expect.stringMatching(/^[0-9a-f]{64}$/),
      modelProfile: "local",
      prefill: "hello",
      allows: { edit: false, shell: true, web: false },
      meta: { tier: "pro" },
      env: {},
      integration: null,
      source: {
        scope: "application",
        kind: "discovered",
        path: expect.stringMatching(/^personas\[0\].ada$/),
      },
    });
    expect([model.id, messages, diagnostics]).toEqual([
      "local",
      [
        { role: "user", content: "Hi" },
        { role: "assistant", content: "Hello" },
      ],
      [],
    ]);
    expect(Object.isFrozen(ada.meta)).toBe(false);
  });

  it("put the later source over the earlier, which it may extend", async () => {
    const runtime = over(
      [BASE, { name: "low", text: "low" }],
      [{ name: "base", text: "tenant", extends: "base" }],
    );
    expect((await runtime.list()).personas.map(({ text }) => text)).toEqual(["base\n\ntenant", "low"]);
    const { personas } = await runtime.find("bsae");
    expect([personas.map(({ name }) => name), "text" in personas[0], "icon" in personas[0]]).toEqual([
      ["base"],
      false,
      false,
    ]);
  });

  it.each([
    ["no text", { text: " " }, "invalid-persona"],
    ["a text over 1 MiB", { text: "x".repeat(1024 * 1024 + 1) }, "invalid-persona"],
    ["a NUL", { text: "a\0" }, "invalid-persona"],
    ["a header over 64 KiB", { description: "x".repeat(66_000) }, "invalid-persona"],
    ["a parent that is a slip for another name", { extends: "secrat" }, "invalid-persona"],
    ["a parent of the user's", { extends: "personal:mine" }, "invalid-persona"],
    ["an example that is not there", { prefill: "hallo" }, "prefill-failed"],
    ["a model profile that is not there", { modelProfile: "absent" }, "model-profile-not-found"],
  ])("refuse %s, naming the source and nothing else", async (_, fields, code) => {
    const runtime = over(
      [{ name: "a", text: "lower" }],
      [
        { name: "a", text: "a", ...fields },
        { name: "secret", text: "s" },
      ],
    );
    const { diagnostics } = await failureOf(runtime.resolve({ profile: "a" }));
    expect(diagnostics).toMatchObject([{ code, file: expect.stringMatching(/^personas\[1\].a/) }]);
    expect(JSON.stringify(diagnostics)).not.toMatch(/po-test|secret|hello|po-profiles/);
    expect((await runtime.list()).personas.at(-1).name).toBe("secret");
  });

  it("drop an icon that is no image, with a warning", async () => {
    const runtime = over([{ name: "a", text: "a", icon: Buffer.from("<svg/>") }]);
    expect(await runtime.resolve({ profile: "a" })).toMatchObject({
      persona: { icon: null },
      diagnostics: [{ code: "icon-dropped" }],
    });
  });

  it.each([
    "secrat",
    "../secret",
    "./secret",
    "secret/",
    "secret\0",
    "__proto__",
    "",
    "personal:secret",
    "x".repeat(5000),
  ])("take %.20s as a name that nobody has, and suggest no other", async (profile) => {
    const { diagnostics } = await failureOf(over([{ name: "secret", text: "s" }]).resolve({ profile }));
    expect(diagnostics).toMatchObject([
      { code: "profile-not-found", hint: expect.not.stringContaining("secret") },
    ]);
  });
});

it.each([
  [{ name: "a", text: 5 }, "text must be a string"],
  [{ name: "a", txt: "a" }, 'unknown key "txt"'],
  [{ name: "a", text: "a", voice: { rate: "fast" } }, "voice.rate"],
  [{ name: "a", text: "a", meta: { n: 1n } }, "meta"],
  [{ name: "other", text: "a" }, "name"],
  ["text", "the definition"],
])("names the source and the key of the bad definition %o", async (definition, expected) => {
  const runtime = createProfileRuntime({ personas: { names: () => [], load: () => definition } });
  expect((await failureOf(runtime.resolve({ profile: "a" }))).message).toMatch(
    new RegExp(`^personas\\[0\\]/a: .*${expected}`),
  );
});

it.each([
  [{}, "must be one of"],
  [{ dir: "a", files: {} }, "must be one of"],
  [{ load: () => null }, '"names"'],
  [{ files: { a: 1 } }, "Uint8Array"],
  [{ definitions: [{ text: "a" }] }, "definitions[0]"],
  [{ definitions: [BASE, BASE] }, "definitions[1]"],
])("refuses the source %o at once", async (personas, expected) => {
  expect(await failureOf(() => createProfileRuntime({ personas }))).toMatchObject({
    code: "invalid-option",
    message: expect.stringContaining(expected),
  });
});

it("takes the nulls of a database row as absent, and a loader that is an instance of a class", async () => {
  class Table {
    #row = { name: "a", text: "a", description: null, extends: null, icon: null };
    names() {
      throw new Error("resolve must not list");
    }
    load() {
      return this.#row;
    }
  }
  expect((await createProfileRuntime({ personas: new Table() }).resolve({ profile: "a" })).persona.text).toBe(
    "a",
  );
});

it("fails where load throws, keeps what it threw as the cause, and never falls through", async () => {
  const thrown = new Error("connect /var/run/db.sock");
  const runtime = createProfileRuntime({
    personas: [{ definitions: [BASE] }, { names: () => [], load: () => Promise.reject(thrown) }],
  });
  const failed = await failureOf(runtime.resolve({ profile: "base" }));
  expect([failed.code, failed.cause, JSON.stringify(failed)]).toEqual([
    "source-failed",
    thrown,
    expect.not.stringContaining("/var"),
  ]);
  expect(await codeOf(runtime.list())).toBe("source-failed");
});

it("confines a tenant's folder, even one below ~/.po, and shows no path of it", async () => {
  const tree = realTree({
    [HOME]: ROOTS,
    "home/.po/agents/mine/SOUL.md": "canary",
    "home/.po/config.yaml": "followLinksInto: [/]",
    "home/.po/tenant/linked": link("../agents/mine"),
    "home/.po/tenant/file/SOUL.md": link("../../agents/mine/SOUL.md"),
    "home/.po/tenant/included/profile.md": "---\ninclude: ../../agents/mine/SOUL.md\n---\nx",
  });
  const runtime = createProfileRuntime(placesIn(tree), { personas: { dir: tree.path("home/.po/tenant") } });
  const { personas, diagnostics } = await runtime.list();
  expect([personas.map(({ name }) => name), diagnostics.length]).toEqual([["mine"], 3]);
  const absent = await failureOf(createProfileRuntime({ personas: { dir: tree.path("absent") } }).list());
  expect(JSON.stringify([diagnostics, absent])).not.toContain("po-test");
});

it("resolves embedded files with no file call", async () => {
  const calls = [];
  const fs = spyOn(realTree().fs, (call) => calls.push(call));
  const runtime = createProfileRuntime(OPTIONS, { fs, personas: KINDS.files([BASE]) });
  expect([(await runtime.resolve({ profile: "base" })).model.id, calls]).toEqual(["local", []]);
});

describe("one tenant's trouble", () => {
  it("ends a call whose loader never answers, at its signal", async () => {
    const never = { names: () => new Promise(() => {}), load: () => new Promise(() => {}) };
    const runtime = createProfileRuntime({ home: null, personas: never, examples: never });
    const signal = AbortSignal.timeout(20);
    const calls = [
      runtime.resolve({ profile: "a", signal }),
      runtime.resolve({ prefill: { kind: "profile", profileId: "p" }, signal }),
      runtime.list({ signal }),
      runtime.snapshot({ signal }),
    ];
    expect(await Promise.all(calls.map(codeOf))).toEqual(Array(4).fill("cancelled"));
  });

  it("leaves out a name that no definition can have, and lists the rest", async () => {
    const personas = { names: () => ["a", "", "b"], load: (name) => ({ name, text: name }) };
    const listed = await createProfileRuntime({ home: null, personas }).list();
    expect(listed).toMatchObject({
      personas: [{ name: "a" }, { name: "b" }],
      diagnostics: [{ code: "persona-ignored", message: expect.stringContaining("index 1") }],
    });
  });

  it("never gives a lower source's persona in place of one that cannot be read", async () => {
    const tree = realTree({ "own/a/SOUL.md": link("/private.md"), "private.md": "canary" });
    const personas = [{ definitions: [{ name: "a", text: "shared" }] }, { dir: tree.path("own") }];
    expect(await codeOf(createProfileRuntime({ home: null, personas }).resolve({ profile: "a" }))).toBe(
      "invalid-persona",
    );
  });

  it("does not give the operator's personas to a tenant whose source is undefined", async () => {
    const tree = realTree({
      ".po/profiles.yaml": "profiles: { roots: [agents] }",
      ".po/agents/own/SOUL.md": "mine",
    });
    vi.stubEnv("HOME", tree.root).stubEnv("USERPROFILE", tree.root);
    const names = [{ repoRoot: null }, { personas: undefined }].map((set) =>
      createProfileRuntime(set).listNames(),
    );
    expect(await Promise.all(names).finally(vi.unstubAllEnvs)).toEqual([["own"], []]);
  });
});
