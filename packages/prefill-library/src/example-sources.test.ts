import { inspect } from "node:util";
import { openPlaces } from "@po-profiles/profile-config";
import { asProfileError, Report } from "@po-profiles/profile-diagnostics";
import { codeOf, example, failureOf, FOLDER, placesIn, realTree, spyOn } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import { checkLibraries, exampleSources, holdExamples, listLibraries, resolveExample } from "./index.ts";

const exampleOf = async (stage, request) => (await resolveExample({ stage, ...request })).value;
const BRIEF = {
  id: "brief",
  name: "Brief",
  description: "Short",
  userText: "Why?\r\n",
  assistantText: "So.",
};
const choose = (profileId) => ({ kind: "profile", profileId });
const config = (defaultProfileId) => JSON.stringify({ schemaVersion: 2, defaultProfileId });

const filesOf = (definitions) =>
  Object.fromEntries(
    definitions.flatMap(({ userText, assistantText, ...labels }) => [
      [`lib/${labels.id}/profile.json`, JSON.stringify({ schemaVersion: 1, ...labels })],
      [`lib/${labels.id}/user.md`, userText],
      [`lib/${labels.id}/assistant.md`, assistantText],
    ]),
  );
const loaderOf = (definitions) => ({
  names: vi.fn(async () => definitions.map(({ id }) => id)),
  load: vi.fn(async (id) => definitions.find((definition) => definition.id === id) ?? null),
});
const KINDS = [
  ["dir", (definitions) => ({ dir: realTree(filesOf(definitions)).path("lib") })],
  ["files", (definitions) => ({ files: filesOf(definitions), root: "lib" })],
  ["definitions", (definitions) => ({ definitions })],
  ["names and load", loaderOf],
];

function stageOver(options, earlier, keep) {
  const places = openPlaces(options, undefined, keep);
  const examples = exampleSources(places, options, earlier);
  return () => ({ workspace: { ...places, report: new Report({ tracing: true }) }, examples });
}
const pick = async (examples, id) =>
  (await resolveExample({ examples, home: null, choice: choose(id) })).value.profile;

describe.each(KINDS)("examples given as %s", (_, sourceOf) => {
  it("are selected and listed as they were written", async () => {
    const examples = sourceOf([{ ...BRIEF, id: "long" }, BRIEF]);
    expect(await pick(examples, "brief")).toEqual(BRIEF);
    expect(await listLibraries(stageOver({ examples })())).toEqual([
      {
        scope: "application",
        path: "examples[0]",
        profiles: [BRIEF, { ...BRIEF, id: "long" }],
        defaultProfileId: null,
        bindings: [],
      },
    ]);
  });

  it.each([
    [{ userText: " \n" }, /user.* is blank \(text\/empty-body/],
    [{ assistantText: "é".repeat(32_769) }, /assistant.*64 KiB.*size\/too-large/],
    [{ name: " " }, /name is blank \(manifest\/blank-field/],
    [{ name: 7 }, /name must be a string \(manifest\/invalid-field/],
    [{ description: "a\nb" }, /description holds a control character/],
    [{ description: "x".repeat(8192) }, /8 KiB.*size\/too-large/],
    [{ descripton: "x" }, /unknown key "descripton".*did you mean "description"/],
  ])("are refused by source and key, with no other in their place (case %#)", async (change, expected) => {
    const examples = [
      { definitions: [BRIEF] },
      sourceOf([
        { ...BRIEF, ...change },
        { ...BRIEF, id: "fine" },
      ]),
    ];
    const { code, message } = await failureOf(pick(examples, "brief"));
    expect([code, message]).toEqual(["prefill-failed", expect.stringMatching(expected)]);
    expect(message).toMatch(/^examples\[1\].brief/);
    expect((await pick(examples, "fine")).id).toBe("fine");
    const stage = stageOver({ examples })();
    await checkLibraries(stage, []);
    expect(stage.workspace.report.diagnostics).toMatchObject([
      { severity: "error", file: expect.stringMatching(/^examples/) },
    ]);
  });

  it.each(["brie", "../lib/brief", "constructor"])("neither give nor suggest another for %s", async (id) => {
    const { code, diagnostics } = await failureOf(pick(sourceOf([BRIEF]), id));
    expect(code).toBe("prefill-failed");
    expect(JSON.stringify(diagnostics)).not.toMatch(/brief|po-test/);
  });

  it("go over the earlier source of a list, and leave it what they lack", async () => {
    const examples = [
      { definitions: [BRIEF, { ...BRIEF, id: "lower" }] },
      sourceOf([{ ...BRIEF, name: "Later" }]),
    ];
    expect([(await pick(examples, "brief")).name, (await pick(examples, "lower")).name]).toEqual([
      "Later",
      "Brief",
    ]);
  });

  it("are at most 100", async () => {
    const examples = sourceOf(Array.from({ length: 101 }, (_none, index) => ({ ...BRIEF, id: `e${index}` })));
    expect((await failureOf(listLibraries(stageOver({ examples })()))).message).toContain("limit of 100");
  });
});

it("names a definition after its id, and refuses two with one id", async () => {
  const bare = { id: "a", userText: "u", assistantText: "a", description: undefined };
  expect(await pick({ definitions: [null, bare] }, "a")).toMatchObject({ name: "a", description: "a" });
  expect((await failureOf(pick({ definitions: [bare, bare] }, "a"))).message).toContain(
    "two definitions have this id",
  );
});

it("refuses a folder that does not exist, without its path", async () => {
  const { message } = await failureOf(resolveExample({ examples: { dir: realTree().path("absent") } }));
  expect(message).toMatch(/^examples\[0\]: the source's folder does not exist/);
});

describe("names and load", () => {
  it("are not both called: a selection loads one example, and none where none is wanted", async () => {
    const loader = loaderOf([BRIEF]);
    await resolveExample({ examples: loader });
    await pick(loader, "brief");
    await codeOf(pick(loader, "absent"));
    await codeOf(pick(loader, "'; drop table"));
    expect([loader.names.mock.calls, loader.load.mock.calls]).toEqual([[], [["brief"], ["absent"]]]);
  });

  it("fail the call with what they threw as its cause, and never fall through", async () => {
    const cause = Object.assign(new Error("/srv/db.sqlite is gone"), { code: "ENOENT" });
    const explode = () => {
      throw cause;
    };
    const examples = [{ definitions: [BRIEF] }, { names: explode, load: explode }];
    for (const call of [pick(examples, "brief"), listLibraries(stageOver({ examples })())].map(failureOf)) {
      const failed = await call;
      expect([failed.code, failed.cause]).toEqual(["source-failed", cause]);
      expect(inspect(failed.diagnostics)).toMatch(/^(?!.*srv).*examples\[1\]/s);
    }
  });

  it("may not answer with another example than the one asked for", async () => {
    expect((await failureOf(pick({ names: () => [], load: () => BRIEF }, "other"))).message).toContain(
      "id-mismatch",
    );
  });

  it("are not asked again by a reload that is given the earlier sources", async () => {
    const tree = realTree(example("lib", "a"));
    const loader = loaderOf([BRIEF]);
    const options = { examples: [loader, { dir: tree.path("lib") }] };
    const first = stageOver(options)();
    await holdExamples(first.examples);
    tree.write(example("lib", "b"));
    const second = stageOver(options, first.examples)();
    await holdExamples(second.examples);
    for (const id of ["brief", "b"])
      expect((await exampleOf(second, { choice: choose(id) })).profile.id).toBe(id);
    expect(await codeOf(exampleOf(second, { choice: choose("absent") }))).toBe("prefill-failed");
    expect([loader.names.mock.calls.length, loader.load.mock.calls.length]).toEqual([1, 1]);
  });
});

describe("held sources", () => {
  const named = (scope, name) => ({ scope, name, source: "the persona" });
  const SPEC = {
    "repo/.git": FOLDER,
    ...example("home/.po/prefills", "mine"),
    ...example("home/.po/prefills", "blank"),
    "home/.po/prefills/blank/user.md": " ",
    "home/.po/prefills/config.json": config("mine"),
    ...example("repo/.po/prefills", "team"),
    "repo/.po/prefills/config.json": config("team"),
  };
  const QUESTIONS = [
    (stage) => exampleOf(stage, {}),
    ...["mine", "blank", "brief", "mien"].map((id) => (stage) => exampleOf(stage, { choice: choose(id) })),
    (stage) => exampleOf(stage, { persona: named("repository", "team") }),
    (stage) => listLibraries(stage),
    (stage) => checkLibraries(stage, [named("repository", "tean"), named("application", "brief")]),
  ];
  const ask = async (question, stage) => {
    const answer = await question(stage).catch((thrown) => asProfileError(thrown).toJSON());
    return [answer, stage.workspace.report.diagnostics, stage.workspace.report.trace];
  };

  it.each([{}, { "home/.po/prefills/config.json": "{" }, { "repo/.po/prefills": "a file" }])(
    "answer as fresh ones do, each time, and touch no file, over %j",
    async (broken) => {
      const tree = realTree(SPEC);
      tree.write(broken);
      const options = { ...placesIn(tree), examples: loaderOf([BRIEF]) };
      const onCall = vi.fn();
      const held = stageOver({ ...options, fs: spyOn(tree.fs, onCall) });
      await holdExamples(held().examples);
      onCall.mockClear();
      for (const question of [...QUESTIONS, ...QUESTIONS])
        expect(await ask(question, held())).toEqual(await ask(question, stageOver(options)()));
      expect(onCall).not.toHaveBeenCalled();
    },
  );

  it("keep the last good example and configuration", async () => {
    const tree = realTree(SPEC);
    const kept = new Map();
    const keep = (key, parse) => {
      try {
        kept.set(key, parse());
      } catch (thrown) {
        if (thrown.reason !== "invalid" || !kept.has(key)) throw thrown;
      }
      return kept.get(key);
    };
    await holdExamples(stageOver(placesIn(tree), [], keep)().examples);
    tree.write({ "home/.po/prefills/config.json": "{", "home/.po/prefills/mine/profile.json": "{" });
    expect((await exampleOf(stageOver(placesIn(tree), [], keep)(), {})).profile.id).toBe("mine");
  });
});
