import { DISKS, example, FIFO, FOLDER, link, realTree, spyOn } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { isProfileId, loadProfileCatalog, loadProfileConfig } from "./index.ts";

const manifest = (changes = {}) =>
  JSON.stringify({ schemaVersion: 1, id: "a", name: "A", description: "D", ...changes });
const label = ({ category, code }) => `${category}/${code}`;
const many = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`lib/x${index}`, FOLDER]));
const load = (tree, fs = tree.fs) => loadProfileCatalog(tree.path("lib"), { fs });

describe.each(DISKS)("the catalog on $disk", ({ treeOf }) => {
  const catalogOf = (spec) => load(treeOf({ ...example("lib", "a"), ...spec }));

  it("gives an immutable snapshot with the messages as written, less a byte order mark", async () => {
    const body = " a\r\n${X} \x1b[2J\0\n";
    const { profiles } = await catalogOf({
      "lib/a/profile.json": `\ufeff${manifest({ name: "名 👩‍💻" })}`,
      "lib/a/user.md": `\ufeff${body}`,
      "lib/a/other.js": "x",
      "lib/file": "x",
    });
    expect(profiles).toEqual([
      { id: "a", name: "名 👩‍💻", description: "D", userText: body, assistantText: "Answer of a" },
    ]);
    expect(Object.isFrozen(profiles[0])).toBe(true);
  });

  it("does not take text inside a label for a repeated key", async () => {
    const name = '\\", "id": {"id": } \\';
    expect(
      (await catalogOf({ "lib/a/profile.json": manifest({ name, description: "id" }) })).profiles,
    ).toMatchObject([{ name }]);
  });

  it("accepts each file at exactly its limit", async () => {
    const { diagnostics } = await catalogOf({
      "lib/a/profile.json": manifest().padEnd(8192),
      "lib/a/user.md": "x".repeat(65_536),
    });
    expect(diagnostics).toEqual([]);
  });

  it.each([
    ["manifest/invalid-json", "a comment", `// c\n${manifest()}`],
    ["manifest/invalid-json", "a trailing comma", manifest().replace("}", ",}")],
    ["manifest/invalid-json", "nesting that never closes", "[".repeat(8000)],
    ["manifest/duplicate-key", "a key twice, once escaped", manifest().replace("}", ',"\\u0069d":"a"}')],
    ["manifest/not-object", "a list", "[]"],
    ["manifest/unknown-field", "an extra key, before a missing one", manifest({ name: undefined, extra: 1 })],
    ["manifest/missing-field", "no description", manifest({ description: undefined })],
    ["manifest/invalid-field", "a version as a string", manifest({ schemaVersion: "1" })],
    ["manifest/unsupported-schema-version", "version 2", manifest({ schemaVersion: 2 })],
    ["manifest/control-character", "a C0 control in the name", manifest({ name: "a\n" })],
    ["manifest/control-character", "a C1 control in the description", manifest({ description: "a\x85" })],
    ["manifest/blank-field", "a blank name", manifest({ name: " \u3000" })],
    ["identity/invalid-id", "a malformed id", manifest({ id: "A" })],
    ["identity/reserved-id", "a device name as id", manifest({ id: "nul" })],
    ["identity/id-mismatch", "an id unlike the directory", manifest({ id: "b" })],
    ["size/too-large", "one byte too many", manifest().padEnd(8193)],
    ["text/invalid-utf8", "Latin-1", Buffer.from(manifest({ name: "é" }), "latin1")],
  ])("reports %s, by ordinal, for a manifest with %s", async (expected, _, content) => {
    const [category, code] = expected.split("/");
    expect((await catalogOf({ "lib/a/profile.json": content })).diagnostics).toEqual([
      { category, code, profileId: null, candidateOrdinal: 1 },
    ]);
  });

  it.each([
    ["text/empty-body", "is blank", "\ufeff \n"],
    ["text/invalid-utf8", "is not UTF-8", Buffer.from([0xff])],
    ["size/too-large", "is over the limit with its byte order mark", `\ufeff${"x".repeat(65_534)}`],
    ["file/not-regular-file", "is a folder", link(".")],
    ["identity/broken-link", "is a dangling link", link("nothing")],
    ["identity/cyclic-link", "is a link to itself", link("user.md")],
    ["identity/outside-root", "links into a sibling whose name starts with the root's", link("/library/x")],
  ])("reports %s, by id, where a message %s, and keeps the other profiles", async (expected, _, content) => {
    const { profiles, diagnostics } = await catalogOf({
      "lib/a/user.md": content,
      "library/x": "canary",
      ...example("lib", "b"),
    });
    const [category, code] = expected.split("/");
    expect([profiles.map(({ id }) => id), diagnostics]).toEqual([
      ["b"],
      [{ category, code, profileId: "a", candidateOrdinal: null }],
    ]);
  });

  it.each([
    ["file/missing-file", { "lib/b": FOLDER }],
    ["identity/broken-link", { "lib/b": link("nothing") }],
    ["identity/cyclic-link", { "lib/b": link("b") }],
    ["identity/outside-root", { "lib/b": link("/out/b"), ...example("out", "b") }],
    ["identity/not-directory", { "lib/b": link("a/user.md") }],
    ["identity/invalid-id", { "lib/b_": FOLDER }],
    ["identity/reserved-id", { "lib/com1": FOLDER }],
    ["identity/canonical-name-mismatch", { "lib/b": link("a/c"), ...example("lib/a", "c") }],
  ])("reports %s for a candidate", async (expected, spec) => {
    const { diagnostics } = await catalogOf(spec);
    expect(diagnostics.map((diagnostic) => [label(diagnostic), diagnostic.candidateOrdinal])).toEqual([
      [expected, 2],
    ]);
  });

  it("allows links whose target is inside the library, which may itself be a link", async () => {
    const tree = treeOf({
      lib: link("real"),
      ...example("real", "a"),
      ...example("real/a", "b"),
      "real/b": link("a/b"),
      "real/a/user.md": link("../shared"),
      "real/shared": "x",
    });
    expect(await load(tree)).toMatchObject({ profiles: [{ userText: "x" }, { id: "b" }], diagnostics: [] });
  });

  it("finds all candidates invalid that share a canonical directory", async () => {
    const { profiles, diagnostics } = await catalogOf({ "lib/b": link("a") });
    expect([profiles, diagnostics.map(label)]).toEqual([
      [],
      Array(2).fill("identity/shared-canonical-directory"),
    ]);
  });

  it("orders candidates by UTF-16 code unit, and never counts a link named config.json", async () => {
    const { diagnostics } = await catalogOf({
      "lib/Z": FOLDER,
      "lib/ä": FOLDER,
      "lib/config.json": link("nothing"),
    });
    expect(diagnostics.map(({ candidateOrdinal }) => candidateOrdinal)).toEqual([1, 3]);
  });

  it("takes 100 candidates, invalid ones included, and is blocked whole by the next", async () => {
    expect((await catalogOf(many(99))).profiles).toHaveLength(1);
    expect(label((await catalogOf(many(100))).diagnostic)).toBe("catalog/candidate-limit-exceeded");
  });

  it("is empty, with no configuration, for a missing root", async () => {
    const tree = treeOf({});
    expect(await load(tree)).toEqual({ status: "loaded", profiles: [], diagnostics: [] });
    expect(await loadProfileConfig(tree.path("a/lib"), tree)).toEqual({
      status: "loaded",
      defaultProfileId: null,
      bindings: [],
    });
  });

  it.each([
    ["catalog/root-not-directory", { lib: "" }, "lib"],
    ["catalog/root-not-directory", { lib: "" }, "lib/below"],
    ["identity/broken-link", { lib: link("nothing") }, "lib"],
    ["identity/broken-link", { lib: link("nothing") }, "lib/below"],
    ["identity/cyclic-link", { lib: link("lib") }, "lib"],
  ])("fails with %s for an unusable root, as the configuration does", async (expected, spec, root) => {
    const tree = treeOf(spec);
    for (const read of [loadProfileCatalog, loadProfileConfig])
      expect(label((await read(tree.path(root), tree)).diagnostic)).toBe(expected);
  });

  it("fails a candidate whose bytes differ at each second read", async () => {
    const tree = treeOf(example("lib", "a"));
    let version = 0;
    const fs = spyOn(
      tree.fs,
      (call, path) =>
        call === "openSync" &&
        path.endsWith("assistant.md") &&
        tree.write({ "lib/a/user.md": `Question ${(version += 1)}` }),
    );
    expect((await load(tree, fs)).diagnostics.map(label)).toEqual(["file/changed-during-read"]);
  });
});

it("reads a candidate again whose directory was replaced by an equal one between the reads", async () => {
  const tree = realTree({ ...example("lib", "a"), ...example("twin", "a") });
  let opens = 0;
  const fs = spyOn(tree.fs, (call) => {
    if (call !== "openSync" || ++opens !== 4) return;
    tree.fs.renameSync(tree.path("lib/a"), tree.path("old"));
    tree.fs.renameSync(tree.path("twin/a"), tree.path("lib/a"));
  });
  expect([(await load(tree, fs)).diagnostics, opens]).toEqual([[], 12]);
});

it("rejects special files before the read", async () => {
  const { diagnostics } = await load(
    realTree({ ...example("lib", "a"), "lib/a/user.md": FIFO, "lib/b": FIFO }),
  );
  expect(diagnostics.map(label)).toEqual(["file/not-regular-file", "identity/not-directory"]);
});

it("knows an identifier", () => {
  expect(["a", "a-1", "com0", "a".repeat(64)].every(isProfileId)).toBe(true);
  expect(
    ["", "A", "a--b", "-a", "a-", "a\n", "con", "lpt9", "a".repeat(65), "../a", 1, null].some(isProfileId),
  ).toBe(false);
});

describe("config.json", () => {
  const rule = { id: "b-1a2b3c4d", profileId: "a", provider: "p", model: null };
  const configOf = (content) =>
    loadProfileConfig(
      realTree({ "lib/config.json": typeof content === "string" ? content : JSON.stringify(content) }).path(
        "lib",
      ),
    );
  const withRule = (changes) => ({ schemaVersion: 2, bindings: [{ ...rule, ...changes }] });

  it.each([1, 2])("is read at version %i, where two rules may share an id", async (schemaVersion) => {
    const stored = { defaultProfileId: "a", bindings: [rule, { ...rule, model: "m".repeat(128) }] };
    expect(await configOf({ schemaVersion, ...stored })).toEqual({ status: "loaded", ...stored });
    expect(await configOf(`\ufeff{"schemaVersion":${schemaVersion}}`.padEnd(8190))).toEqual({
      status: "loaded",
      defaultProfileId: null,
      bindings: [],
    });
  });

  it.each([
    ["invalid-json", ""],
    ["duplicate-key", '{"schemaVersion":2,"bindings":[{"id":1,"id":2}]}'],
    ["missing-field", {}],
    ["unsupported-schema-version", { schemaVersion: 3 }],
    ["unsupported-schema-version", { schemaVersion: "2" }],
    ["unknown-field", { schemaVersion: 2, extra: 1 }],
    ["invalid-field", { schemaVersion: 2, defaultProfileId: "con" }],
    ["missing-field", withRule({ model: undefined })],
    ["unknown-field", withRule({ extra: 1 })],
    ["invalid-field", withRule({ id: "b-1A2B3C4D" })],
    ["invalid-field", withRule({ provider: "p".repeat(129) })],
    ["blank-field", withRule({ provider: " " })],
    ["control-character", withRule({ model: "m\t" })],
    ["duplicate-binding", { schemaVersion: 2, bindings: [rule, { ...rule, id: "b-00000000" }] }],
  ])("is rejected with %s for %j", async (code, content) => {
    expect(await configOf(content)).toEqual({
      status: "failed",
      diagnostic: { category: "configuration", code, profileId: null, candidateOrdinal: null },
    });
  });

  it("is rejected past 8192 bytes", async () => {
    expect(label((await configOf('{"schemaVersion":2}'.padEnd(8193))).diagnostic)).toBe("size/too-large");
  });
});
