import { openWorkspace } from "@po-profiles/profile-config";
import { Report } from "@po-profiles/profile-diagnostics";
import { codeOf, failureOf, FOLDER, link, memoryTree, placesIn, realTree, spyOn } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { checkModels, listModels, lookUpModel, modelLayers } from "./index.ts";

const yaml = (model, id = "local", more = "") => `id: ${id}\nbackend: openai\nmodel: ${model}\n${more}`;
const CONFIGURED = "home/.po/models";
const FALLBACK = "repo/.po/models";

function over(spec, options = {}) {
  const tree = realTree({ "repo/.git": FOLDER, ...spec });
  const touched = [];
  const workspace = openWorkspace(
    { ...placesIn(tree), fs: spyOn(tree.fs, (_, path) => touched.push(path)) },
    new Report(),
  );
  const stage = { workspace, layers: modelLayers(workspace, options), isApproved: () => true };
  return {
    stage,
    touched,
    find: (id = "local") => lookUpModel(stage, id, { name: id, source: "the request" }),
  };
}

describe("the four layers", () => {
  const both = { [`${CONFIGURED}/a.yaml`]: yaml("configured"), [`${FALLBACK}/a.yaml`]: yaml("fallback") };

  it("go in-memory, configured, fallback, built-in", async () => {
    expect(
      (await over(both, { profiles: [{ id: "local", backend: "openai", model: "memory" }] }).find()).model,
    ).toBe("memory");
    expect((await over(both).find()).model).toBe("configured");
    expect((await over(both, { configured: null }).find()).model).toBe("fallback");
    expect((await over({}).find()).endpoint).toContain("127.0.0.1");
  });

  it("give a whole profile, with no field of a lower one and no provenance", async () => {
    expect(await over(both).find()).toEqual({ id: "local", backend: "openai", model: "configured" });
  });

  it("are read only as far as the id reaches", async () => {
    const { find, touched } = over(both);
    await find();
    expect(touched.join()).not.toContain(FALLBACK);
  });

  it("are not failed by an unrelated malformed file, which check reports", async () => {
    const { find, stage } = over({ ...both, [`${CONFIGURED}/other.yaml`]: "id: other\n[ # like local" });
    expect((await find()).model).toBe("configured");
    await checkModels(stage, []);
    expect(stage.workspace.report.diagnostics).toMatchObject([
      { code: "model-profile-invalid", file: expect.stringContaining("other.yaml") },
    ]);
  });

  it.each([
    ["is malformed, and its stem names the id", { "local.yaml": "[" }, "model-profile-invalid"],
    [
      "is malformed, and an id: line names the id",
      { "x.yml": "id: 'local' # mine\nmodel: [" },
      "model-profile-invalid",
    ],
    ["is UTF-16", { "x.yaml": Buffer.from(`\ufeff${yaml("m")}`, "utf16le") }, "model-profile-invalid"],
    [
      "is invalid, with an anchor and a tag on its id",
      { "x.yaml": "id: &a !!str\n  local" },
      "model-profile-invalid",
    ],
    ["is invalid", { "x.yaml": "id: local" }, "model-profile-invalid"],
    ["is there twice", { "x.yaml": yaml("a"), "deep/y.yaml": yaml("b") }, "model-profile-invalid"],
    ["may be a file that cannot be read", { "x.yaml": link("nothing") }, "model-profile-load"],
    ["may be a file past the limit", { "x.yaml": "#".repeat(65_537) }, "model-profile-load"],
    ["has an unknown backend", { "x.yaml": "{ id: local, backend: opneai, model: m }" }, "unknown-backend"],
  ])("never fall through where the definition %s", async (_, files, code) => {
    for (const folder of [CONFIGURED, FALLBACK]) {
      const { find, stage } = over(
        Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content])),
      );
      expect(await codeOf(find())).toBe(code);
      const listed = await listModels(stage).catch(() => []);
      expect(listed.map(({ id }) => id)).not.toContain("local");
    }
  });

  it("say that no layer has an id, with the nearest one", async () => {
    expect((await failureOf(over({}).find("locl"))).diagnostics).toMatchObject([
      { code: "model-profile-not-found", hint: 'did you mean "local"?' },
    ]);
  });

  it("warn of a file that is named after the id, but spells its own a little otherwise", async () => {
    const { find, stage } = over({
      ...both,
      [`${CONFIGURED}/a.yaml`]: yaml("x", "other"),
      [`${CONFIGURED}/local.yaml`]: yaml("meant", "Local"),
    });
    expect([(await find()).model, stage.workspace.report.diagnostics]).toMatchObject([
      "fallback",
      [{ line: 1, hint: 'did you mean "local"?' }],
    ]);
  });

  it("list each id once, as it resolves", async () => {
    const listed = await listModels(over(both).stage);
    expect(listed.map(({ id }) => id)).toEqual([
      "anthropic-deep",
      "anthropic-fast",
      "local",
      "openai-deep",
      "openai-fast",
    ]);
    expect(listed[2].model).toBe("configured");
  });
});

describe("a source", () => {
  const modelIn = async (configured, spec = {}) => (await over(spec, { configured }).find()).model;

  it("is a folder, a file or embedded texts, on any file system", async () => {
    const other = memoryTree({ "m/a.yaml": yaml("memfs") });
    expect(await modelIn({ dir: "m" }, { "repo/m/deep/a.YML": yaml("dir") })).toBe("dir");
    expect(await modelIn({ file: "a.txt" }, { "repo/a.txt": yaml("file") })).toBe("file");
    expect(await modelIn({ dir: other.path("m"), fs: other.fs })).toBe("memfs");
    expect(
      await modelIn({
        files: { "./m/a.yaml": yaml("embedded"), "more/a.yaml": yaml("x"), "m/.a.yaml": yaml("x") },
        root: "m",
      }),
    ).toBe("embedded");
  });

  it.each([{ dir: "absent" }, { file: "absent.yaml" }, { files: {}, root: "absent" }])(
    "%j must exist, unless it is optional",
    async (source) => {
      expect(await codeOf(modelIn(source))).toBe("model-profile-load");
      expect(await modelIn({ ...source, optional: true })).toBe("llama3.2");
    },
  );

  it("matches a file by its id, however that is spelled, and not by its name", async () => {
    expect(
      await modelIn({
        files: { "local.yaml": yaml("x", "other"), "a.yaml": yaml("escaped", '"\\x6cocal"') },
      }),
    ).toBe("escaped");
  });

  it("leaves out dot-entries, as a mounted ConfigMap needs, and is not led in circles by links", async () => {
    expect(
      await modelIn(
        { dir: "m" },
        {
          "repo/m/..data/a.yaml": yaml("once"),
          "repo/m/a.yaml": link("..data/a.yaml"),
          "repo/m/loop": link("."),
        },
      ),
    ).toBe("once");
  });

  it("may link anywhere if it is personal, but not out of a repository", async () => {
    expect(
      (await over({ [`${CONFIGURED}/a.yaml`]: link("/dot.yaml"), "dot.yaml": yaml("dot") }).find()).model,
    ).toBe("dot");
    expect(
      await codeOf(over({ [`${FALLBACK}/a.yaml`]: link("/dot.yaml"), "dot.yaml": yaml("dot") }).find()),
    ).toBe("model-profile-load");
  });
});

describe("the format", () => {
  const parse = (more) => over({}, { configured: { files: { "a.yaml": yaml("m", "local", more) } } }).find();

  it("has camelCase keys once it is read", async () => {
    expect(
      await parse("api_key_env: K\ntop_p: 1\nmax_tokens: 2\nreasoning_effort: low\ntimeout_seconds: 3"),
    ).toMatchObject({ apiKeyEnv: "K", topP: 1, maxTokens: 2, reasoningEffort: "low", timeoutSeconds: 3 });
  });

  it.each([
    ["maxTokens: 1", 'did you mean "max_tokens"?'],
    ["api_key: sk-fake", "api_key_env"],
    ["api_key_env: sk-fake", "never the key itself"],
    ["endpoint: https://me:sk-fake@example.com", "credentials"],
    ["endpoint: https://example.com/?key=sk-fake", "credentials"],
    ["endpoint: localhost:8080", "HTTP(S)"],
    ["temperature: 0,7", "with a point"],
  ])("refuses %s, with its line and without its value", async (line, expected) => {
    const { message, diagnostics } = await failureOf(parse(line));
    expect([message, diagnostics[0].line]).toEqual([expect.stringContaining(expected), 4]);
    expect(message).not.toContain("sk-fake");
  });
});
