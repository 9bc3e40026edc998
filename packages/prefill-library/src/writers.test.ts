import {
  example,
  FOLDER,
  link,
  memoryTree,
  realTree,
  spyOn,
  skipOnWindows,
  slashed,
} from "@po-profiles/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  addProfileBinding,
  loadProfileCatalog,
  loadProfileConfig,
  removeProfileBinding,
  setDefaultProfile,
  writeProfile,
} from "./index.ts";

const RULE = { id: "b-00000001", profileId: "a", provider: "p", model: null };
const V1 = JSON.stringify({ schemaVersion: 1, defaultProfileId: "a", bindings: [RULE] });
const NEW = { profileId: "b", provider: "q", model: "m" };
const PROFILE = { id: "b", name: "B", description: "D", userText: "u", assistantText: "a" };
const lib = (tree) => tree.path("lib");
const listing = (tree) => tree.fs.readdirSync(tree.root, { recursive: true }).map(slashed).toSorted();

describe("writing the configuration", () => {
  it("creates the library and an owner-only version 2 file, with two-space indent and a final newline", async () => {
    skipOnWindows("this system has no file modes");
    const tree = realTree();
    const { bindingId } = await addProfileBinding(lib(tree), NEW);
    expect(bindingId).toMatch(/^b-[0-9a-f]{8}$/);
    expect(tree.read("lib/config.json")).toBe(
      `${JSON.stringify({ schemaVersion: 2, defaultProfileId: null, bindings: [{ id: bindingId, ...NEW }] }, null, 2)}\n`,
    );
    expect([tree.fs.statSync(tree.path("lib/config.json")).mode & 0o777, listing(tree)]).toEqual([
      0o600,
      ["lib", "lib/config.json"],
    ]);
  });

  it("keeps a version 1 file's default and rules through migration", async () => {
    const tree = realTree({ "lib/config.json": V1 });
    await addProfileBinding(lib(tree), NEW);
    expect(JSON.parse(tree.read("lib/config.json"))).toMatchObject({
      schemaVersion: 2,
      defaultProfileId: "a",
      bindings: [RULE, NEW],
    });
  });

  it("removes every rule that carries an id, and sets and clears the default", async () => {
    const tree = realTree({
      "lib/config.json": JSON.stringify({ schemaVersion: 2, bindings: [RULE, { ...RULE, model: "m" }] }),
    });
    await removeProfileBinding(lib(tree), RULE.id);
    await setDefaultProfile(lib(tree), "a");
    expect(await loadProfileConfig(lib(tree))).toEqual({
      status: "loaded",
      defaultProfileId: "a",
      bindings: [],
    });
    await setDefaultProfile(lib(tree), null);
    expect((await loadProfileConfig(lib(tree))).defaultProfileId).toBeNull();
  });

  const full = JSON.stringify({
    schemaVersion: 2,
    bindings: Array.from({ length: 90 }, (_, index) => ({ ...RULE, model: `${index}` })),
  });
  it.each([
    ["invalid-binding", {}, (root) => addProfileBinding(root, { ...NEW, profileId: "B" })],
    ["invalid-binding", {}, (root) => addProfileBinding(root, { ...NEW, provider: " " })],
    ["invalid-binding", {}, (root) => addProfileBinding(root, { ...NEW, model: undefined })],
    ["invalid-binding", {}, (root) => removeProfileBinding(root, "b-00000002")],
    ["invalid-binding", { "lib/config.json": V1 }, (root) => removeProfileBinding(root, "b-00000002")],
    ["invalid-binding", {}, (root) => setDefaultProfile(root, undefined)],
    [
      "duplicate-binding",
      { "lib/config.json": V1 },
      (root) => addProfileBinding(root, { ...RULE, profileId: "b" }),
    ],
    ["invalid-configuration", { "lib/config.json": "{" }, (root) => addProfileBinding(root, NEW)],
    ["invalid-configuration", { "lib/config.json": V1.padEnd(8193) }, (root) => addProfileBinding(root, NEW)],
    ["size", { "lib/config.json": full }, (root) => addProfileBinding(root, NEW)],
    [
      "unsafe-path",
      { "lib/config.json": link("real.json"), "lib/real.json": V1 },
      (root) => addProfileBinding(root, NEW),
    ],
    ["unsafe-path", { "lib/config.json": FOLDER }, (root) => addProfileBinding(root, NEW)],
  ])("returns %s, and creates and changes nothing (case %#)", async (reason, spec, write) => {
    const tree = realTree(spec);
    const before = listing(tree);
    expect(await write(lib(tree))).toMatchObject({ status: "failed", reason });
    expect(listing(tree)).toEqual(before);
    const files = Object.entries(spec).filter(([, content]) => typeof content === "string");
    expect(files.map(([path]) => [path, tree.read(path)])).toEqual(files);
  });

  it("saves although another writer creates the library between any two file calls", async () => {
    for (let moment = 1; moment <= 20; moment += 1) {
      const tree = realTree();
      let calls = 0;
      const fs = spyOn(tree.fs, () => ++calls === moment && tree.write({ lib: FOLDER }));
      expect((await addProfileBinding(lib(tree), NEW, { fs })).status, `call ${moment}`).toBe("saved");
    }
  });

  it("removes a rule from a file that fits only without indents", async () => {
    const tree = realTree({ "lib/config.json": full.replace("b-00000001", "b-00000002") });
    await removeProfileBinding(lib(tree), "b-00000002");
    expect((await loadProfileConfig(lib(tree))).bindings).toHaveLength(89);
  });

  it("gives the reader's category and code as the detail of an invalid document", async () => {
    expect((await addProfileBinding(lib(realTree({ "lib/config.json": "{" })), NEW)).detail).toBe(
      "configuration/invalid-json",
    );
  });

  it.each([
    ["replaced", (tree) => tree.write({ "lib/config.json": "theirs" }), ["lib", "lib/config.json"]],
    ["removed", (tree) => tree.fs.rmSync(tree.path("lib/config.json"), { force: true }), ["lib"]],
  ])("fails with config-changed where a writer without the lock %s the file", async (_, interfere, left) => {
    const tree = realTree({ "lib/config.json": V1 });
    const fs = spyOn(tree.fs, (call) => call === "fsyncSync" && interfere(tree));
    expect([(await addProfileBinding(lib(tree), NEW, { fs })).reason, listing(tree)]).toEqual([
      "config-changed",
      left,
    ]);
  });
});

describe("writing an example", () => {
  const create = (tree, changes = {}, fs = tree.fs) =>
    writeProfile(lib(tree), { kind: "create", profile: { ...PROFILE, ...changes } }, { fs });
  const edit = (tree, part, original) =>
    writeProfile(lib(tree), { kind: "edit", profile: { ...PROFILE, id: "a" }, part, original });

  it("reads back equal whatever it saved", async () => {
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string({ unit: "grapheme", minLength: 1 }),
      fc.constantFrom("\ufeffx", "\ud800", "a\r\n"),
    );
    let saved = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.record({ name: text, description: text, userText: text, assistantText: text }),
        async (changes) => {
          const tree = memoryTree();
          const { status } = await create(tree, changes);
          saved += Number(status === "saved");
          expect(await loadProfileCatalog(lib(tree), tree)).toEqual({
            status: "loaded",
            profiles: status === "saved" ? [{ ...PROFILE, ...changes }] : [],
            diagnostics: [],
          });
        },
      ),
      { seed: 3, numRuns: 200 },
    );
    expect(saved).toBeGreaterThan(30);
  });

  it.each([
    ["invalid-id", { id: "../b" }, {}],
    ["invalid-label", { name: "a\nb" }, {}],
    ["empty-body", { userText: " " }, {}],
    ["too-large", { assistantText: "é".repeat(32_769) }, {}],
    ["too-large", { description: "x".repeat(8192) }, {}],
    ["exists", {}, { "lib/b": FOLDER }],
    ["exists", {}, { "lib/b": "a file" }],
    ["catalog", {}, Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`lib/x${index}`, FOLDER]))],
  ])("refuses with %s before anything is written (case %#)", async (reason, changes, spec) => {
    const tree = realTree(spec);
    const before = listing(tree);
    expect([await create(tree, changes), listing(tree)]).toEqual([{ status: "failed", reason }, before]);
  });

  it("never shows a reader a folder or link in the library but the whole example", async () => {
    const tree = realTree({ lib: FOLDER });
    const seen = new Set();
    const look = () =>
      tree.fs.readdirSync(lib(tree), { withFileTypes: true }).filter((entry) => !entry.isFile());
    await create(
      tree,
      {},
      spyOn(tree.fs, () =>
        seen.add(
          look()
            .map(({ name }) => `${name}: ${tree.fs.readdirSync(tree.path(`lib/${name}`))}`)
            .join(),
        ),
      ),
    );
    expect([...seen]).toEqual(["", "b: assistant.md,profile.json,user.md"]);
  });

  it("edits one part, and never over a change made since the editing began", async () => {
    const tree = realTree(example("lib", "a"));
    const [original] = (await loadProfileCatalog(lib(tree))).profiles;
    tree.write({ "lib/a/user.md": "theirs" });
    expect([await edit(tree, "user", original), await edit(tree, "assistant", original)]).toEqual([
      { status: "failed", reason: "changed" },
      { status: "saved" },
    ]);
    expect((await loadProfileCatalog(lib(tree))).profiles).toEqual([
      { ...original, userText: "theirs", assistantText: "a" },
    ]);
  });

  it("creates an example in a library that is a volume of its own", async () => {
    const tree = realTree({ lib: FOLDER });
    const fs = spyOn(tree.fs, (call) => {
      if (call === "renameSync") throw Object.assign(new Error("EXDEV"), { code: "EXDEV" });
    });
    await create(tree, {}, fs);
    expect([(await loadProfileCatalog(lib(tree))).profiles, tree.fs.readdirSync(tree.root)]).toEqual([
      [PROFILE],
      ["lib"],
    ]);
  });

  it("mends a message that has grown past its limit", async () => {
    const tree = realTree({ ...example("lib", "a"), "lib/a/user.md": "x".repeat(70_000) });
    expect([await edit(tree, "user"), tree.read("lib/a/user.md")]).toEqual([{ status: "saved" }, "u"]);
  });

  it("does not write through a link", async () => {
    const tree = realTree({ ...example("lib", "a"), "lib/a/user.md": link("/out"), out: "kept" });
    expect([(await edit(tree, "user")).reason, tree.read("out")]).toEqual(["unsafe-path", "kept"]);
  });
});

describe.each(["ENOSPC", "EACCES"])("%s at each file call in turn", (code) => {
  it.each([
    ["adding a binding", (root, options) => addProfileBinding(root, NEW, options)],
    [
      "creating an example",
      (root, options) => writeProfile(root, { kind: "create", profile: PROFILE }, options),
    ],
    [
      "editing an example",
      (root, options) =>
        writeProfile(root, { kind: "edit", profile: { ...PROFILE, id: "a" }, part: "user" }, options),
    ],
  ])(
    "of %s leaves the old or the new state, says which, and lets the next write succeed",
    async (_, write) => {
      const plant = () => realTree({ "lib/config.json": V1, ...example("lib", "a") });
      const stateOf = async (tree) =>
        JSON.stringify([await loadProfileCatalog(lib(tree)), await loadProfileConfig(lib(tree))]).replaceAll(
          /b-\w{8}/g,
          "",
        );
      const reference = plant();
      const before = await stateOf(reference);
      let calls = 0;
      await write(lib(reference), { fs: spyOn(reference.fs, () => (calls += 1)) });
      const after = await stateOf(reference);
      expect(after).not.toBe(before);

      for (let failing = 1; failing <= calls; failing += 1) {
        const tree = plant();
        let count = 0;
        const fs = spyOn(tree.fs, () => {
          if (++count === failing) throw Object.assign(new Error(code), { code });
        });
        const { status } = await write(lib(tree), { fs });
        expect(await stateOf(tree), `call ${failing}`).toBe(status === "saved" ? after : before);
        expect((await setDefaultProfile(lib(tree), null)).status).toBe("saved");
      }
    },
  );
});
