import { openPlaces } from "@po-profiles/profile-config";
import { Pacer } from "@po-profiles/profile-confinement";
import { asProfileError, Report } from "@po-profiles/profile-diagnostics";
import { codeOf, failureOf, FOLDER, link, placesIn, realTree, spyOn } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import {
  checkModels,
  holdModels,
  listModels,
  lookUpModel,
  modelGrants,
  modelLayers,
  resolveModel,
} from "./index.ts";
import { memoryContents } from "./layer.ts";

const yaml = (model, id = "local") => `id: ${id}\nbackend: openai\nmodel: ${model}\n`;
const MINE = "home/.po/models";
const REPO = "repo/.po/models";
const approved = () => true;
const treeWith = (spec) => realTree({ "repo/.git": FOLDER, ...spec });
const stageOf = (layers, isApproved = approved) => ({
  workspace: { report: new Report({ tracing: true }), pacer: new Pacer() },
  layers,
  isApproved,
});
const by = (scope, name) => ({ name, source: "the persona", scope, place: { file: `${scope}.md` } });

describe("with no file system", () => {
  const selectModel = async (stage, defaults, more) =>
    (await resolveModel({ stage, defaults, ...more })).value;
  const layer = (scope, ...ids) => ({
    name: "fallback",
    path: null,
    scope,
    open: async () =>
      memoryContents(ids.map((id) => ({ id, backend: "openai", model: scope ?? "built-in" }))),
  });
  const layers = [
    layer("application", "app"),
    layer("personal", "mine", "app"),
    layer("repository", "theirs", "mine"),
    layer(undefined, "local", "theirs"),
  ];

  it("the first selector that is set names the id, and the highest layer that has it wins", async () => {
    const select = (...names) =>
      selectModel(
        stageOf(layers),
        names.map((name) => ({ name, source: "x" })),
      );
    expect((await select(undefined, "mine", "app")).model).toBe("personal");
    expect((await select("theirs")).model).toBe("repository");
    expect(await select(null, "mine")).toBeNull();
  });

  it("the last resort is asked only where nothing else is set", async () => {
    const lastResort = vi.fn(() => ({ name: "app", source: "x" }));
    expect((await selectModel(stageOf(layers), [by("personal", "mine")], { lastResort })).id).toBe("mine");
    expect(await selectModel(stageOf(layers), [], { id: null, lastResort })).toBeNull();
    expect(lastResort).not.toHaveBeenCalled();
    expect((await selectModel(stageOf(layers), [], { lastResort })).id).toBe("app");
  });

  it.each([
    ["repository", "mine", ["model-use"]],
    ["repository", "local", ["model-use"]],
    ["repository", "theirs", ["model"]],
    ["repository", "app", []],
    ["personal", "mine", []],
    ["application", "local", []],
  ])("a %s persona that names %s needs the grants %j", async (scope, id, kinds) => {
    const asked = [];
    const stage = stageOf(layers, (grant) => asked.push(grant.kind) < 0);
    const outcome = await selectModel(stage, [by(scope, id)]).catch(asProfileError);
    expect([asked, outcome.code]).toEqual([kinds, kinds.length > 0 ? "approval-required" : undefined]);
  });

  it("a persona's choice needs no grant where the request overrides it", async () => {
    const selectors = [{ name: "local", source: "the request" }, by("repository", "mine")];
    expect(
      (
        await selectModel(
          stageOf(layers, () => false),
          selectors,
        )
      ).id,
    ).toBe("local");
  });

  it("all grants are given as values, each once, and check warns of each", async () => {
    const references = [
      ...["mine", "mine", "theirs", "app", "absent"].map((id) => by("repository", id)),
      by("personal", "local"),
    ];
    expect(await modelGrants(stageOf(layers), references)).toEqual([
      { kind: "model-use", file: "repository.md", id: "mine" },
      { kind: "model", file: "", definition: { id: "theirs", backend: "openai", model: "repository" } },
      { kind: "model", file: "", definition: { id: "mine", backend: "openai", model: "repository" } },
    ]);
    const stage = stageOf(layers, ({ kind }) => kind === "model");
    await checkModels(stage, references);
    expect(stage.workspace.report.diagnostics).toMatchObject([
      { code: "approval-required", severity: "warning", file: "repository.md" },
      { code: "model-profile-not-found", severity: "error" },
    ]);
  });

  it("a check of many references to a renamed id looks at all the ids only a few times", async () => {
    const contents = memoryContents([{ id: "renamed", backend: "openai", model: "m" }]);
    const offers = vi.fn(contents.offers);
    const stage = stageOf([{ ...layers[0], open: async () => ({ ...contents, offers }) }]);
    const references = Array.from({ length: 1000 }, (_, line) => ({
      ...by("personal", "rename"),
      place: { line },
    }));
    await checkModels(stage, references);
    expect(stage.workspace.report.diagnostics).toHaveLength(1000);
    expect(offers.mock.calls.length).toBeLessThan(30);
  });
});

describe("resolveModel", () => {
  const modelIn = async (tree, options = {}) =>
    (await resolveModel({ ...placesIn(tree), id: "local", isApproved: approved, ...options })).value.model;

  it("takes each .po/models down to the working folder, the deeper over the higher", async () => {
    const tree = treeWith({
      [`${REPO}/a.yaml`]: yaml("root"),
      [`${REPO}/b.yaml`]: yaml("root only", "b"),
      "repo/web/.po/models/a.yaml": yaml("web"),
    });
    const cwd = tree.path("repo/web");
    expect([
      await modelIn(tree),
      await modelIn(tree, { cwd }),
      await modelIn(tree, { cwd, id: "b" }),
    ]).toEqual(["root", "web", "root only"]);
    expect(await codeOf(modelIn(tree, { cwd, isApproved: undefined }))).toBe("approval-required");
  });

  it("leaves out the built-in profiles on request", async () => {
    expect(await codeOf(modelIn(treeWith({}), { models: { builtIn: false } }))).toBe(
      "model-profile-not-found",
    );
  });

  it("says that the repository was not searched, where that may be why an id is not found", async () => {
    const { diagnostics } = await failureOf(
      resolveModel({ id: "team", home: null, models: { profiles: [] } }),
    );
    expect(diagnostics[0].hint).toContain("cwd for the repository");
  });

  it.each([
    "profiles: { local: { backend: openai, model: m } }",
    "profiles:\n  other: {}\n  local:\n    backend: openai\n    model: m",
    "local:\n  backend: openai",
    '{"models":{"local":{"model":"m"}}}',
    "models:\n  - name: local\n    backend: openai",
    "- id: local",
    '[profiles.local]\nbackend = "openai"',
  ])("never gives the built-in profile past a file shaped %j", async (text) => {
    const tree = treeWith({ [`${MINE}/all.yaml`]: text });
    expect(await codeOf(modelIn(tree))).toBe("model-profile-invalid");
    expect(await modelIn(tree, { id: "openai-fast" })).toContain("gpt");
  });

  it.each(["Local", "local.", "ｌｏｃａｌ"])(
    "warns of an override whose id is %s, whatever its file's name",
    async (id) => {
      const tree = treeWith({
        [`${MINE}/x.yaml`]: yaml("meant", id),
        [`${MINE}/y.yaml`]: yaml("local", "local-2"),
      });
      expect((await resolveModel({ ...placesIn(tree), id: "local" })).diagnostics).toMatchObject([
        { file: tree.path(`${MINE}/x.yaml`), hint: 'did you mean "local"?' },
      ]);
    },
  );

  it("takes an empty description for none, but not an empty endpoint", async () => {
    const withLine = (line) =>
      resolveModel({ ...placesIn(treeWith({ [`${MINE}/a.yaml`]: yaml("m") + line })), id: "local" });
    expect((await withLine("description:")).value).toStrictEqual({
      id: "local",
      backend: "openai",
      model: "m",
    });
    expect(await codeOf(withLine("endpoint:"))).toBe("model-profile-invalid");
    expect((await failureOf(withLine('max_tokens: "40"'))).message).toMatch(/max_tokens .*remove the quotes/);
  });

  it("refuses 6,000 links to one large file, having read few of them", async () => {
    const links = Array.from({ length: 6000 }, (_, index) => [`${REPO}/${index}.yaml`, link("../large")]);
    const tree = treeWith({ "repo/.po/large": yaml("m") + "#".repeat(60_000), ...Object.fromEntries(links) });
    let opened = 0;
    const fs = spyOn(tree.fs, (call) => (opened += Number(call === "openSync")));
    expect((await failureOf(modelIn(tree, { fs }))).message).toContain("limit of 4 MiB");
    expect(opened).toBeLessThan(300);
  });

  it("never gives a lower layer's profile where one file call fails with EIO", async () => {
    const tree = treeWith({
      [`${MINE}/deep/a.yaml`]: link("/dot.yaml"),
      "dot.yaml": yaml("mine"),
      [`${REPO}/a.yaml`]: yaml("theirs"),
    });
    const outcomes = new Set();
    for (let failing = 1, calls = 1; failing <= calls; failing += 1) {
      calls = 0;
      const fs = spyOn(tree.fs, () => {
        if (++calls === failing) throw Object.assign(new Error("EIO"), { code: "EIO" });
      });
      outcomes.add(await modelIn(tree, { fs }).catch(({ code }) => code));
      calls += Number(calls === failing);
    }
    expect([...outcomes].toSorted()).toEqual(["mine", "read-failed"]);
  });
});

describe("held layers", () => {
  const FILES = {
    [`${MINE}/a.yaml`]: yaml("mine", "a"),
    [`${MINE}/broken.yaml`]: "[",
    [`${MINE}/local.yaml`]: yaml("near", "Local"),
    [`${MINE}/x.yaml.txt`]: "",
    [`${REPO}/a.yaml`]: yaml("theirs", "a"),
    [`${REPO}/b.yaml`]: yaml("one", "twice"),
    [`${REPO}/c.yaml`]: yaml("two", "twice"),
  };
  const QUESTIONS = [
    ...["a", "broken", "local", "twice", "absent"].map(
      (id) => (stage) => lookUpModel(stage, id, by("personal", id)),
    ),
    listModels,
    (stage) => checkModels(stage, [by("repository", "aa")]),
    (stage) => modelGrants(stage, [by("repository", "a")]),
  ];
  const ask = async (question, layers) => {
    const stage = stageOf(layers);
    const answer = await question(stage).catch((thrown) => asProfileError(thrown).toJSON());
    return [answer, stage.workspace.report.diagnostics, stage.workspace.report.trace];
  };

  it.each([FILES, { ...FILES, [`${REPO}/d.yaml`]: link("nothing") }])(
    "answer as fresh ones do, each time, and touch no file (case %#)",
    async (spec) => {
      const tree = treeWith(spec);
      const onCall = vi.fn();
      const held = modelLayers(openPlaces({ ...placesIn(tree), fs: spyOn(tree.fs, onCall) }));
      await holdModels(held);
      onCall.mockClear();
      for (const question of [...QUESTIONS, ...QUESTIONS])
        expect(await ask(question, held)).toEqual(
          await ask(question, modelLayers(openPlaces(placesIn(tree)))),
        );
      expect(onCall).not.toHaveBeenCalled();
    },
  );

  it.each(["[", "#".repeat(70_000)])(
    "keep the last good value of a file that breaks (case %#)",
    async (text) => {
      const tree = treeWith({ [`${MINE}/a.yaml`]: yaml("good") });
      const kept = new Map();
      const keep = (key, parse) => {
        try {
          kept.set(key, parse());
        } catch {
          // The last value stays.
        }
        return kept.get(key);
      };
      await holdModels(modelLayers(openPlaces(placesIn(tree), undefined, keep)));
      tree.write({ [`${MINE}/a.yaml`]: text });
      const layers = modelLayers(openPlaces(placesIn(tree), undefined, keep));
      await holdModels(layers);
      expect((await lookUpModel(stageOf(layers), "local", by("personal", "local"))).model).toBe("good");
    },
  );
});
