import { openWorkspace } from "@po-profiles/profile-config";
import { Pacer } from "@po-profiles/profile-confinement";
import { Report } from "@po-profiles/profile-diagnostics";
import {
  codeOf,
  example,
  failureOf,
  FOLDER,
  link,
  placesIn,
  realTree,
  skipOnWindows,
  spyOn,
} from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import {
  checkLibraries,
  exampleSources,
  loadProfileCatalog,
  loadProfileConfig,
  resolveExample,
  resolveProfile,
} from "./index.ts";

const exampleOf = async (stage, request) => (await resolveExample({ stage, ...request })).value;
const MINE = "home/.po/prefills";
const choose = (profileId) => ({ kind: "profile", profileId });
const named = (scope, name) => ({ scope, name, source: "the persona" });
const config = (defaultProfileId) => JSON.stringify({ schemaVersion: 2, defaultProfileId });
const stageIn = (options) => {
  const workspace = openWorkspace(options, new Report());
  return { workspace, examples: exampleSources(workspace, options) };
};

describe("with no file system", () => {
  const source = (scope, ids, defaultProfileId = null, bindings = []) => ({
    scope,
    path: scope,
    open: () => ({ defaultProfileId, bindings }),
    ids: vi.fn(async () => ids),
    find: async (id) => (ids.includes(id) ? { path: id, content: { id, name: `${scope} ${id}` } } : null),
  });
  const stageOf = (examples) => ({
    workspace: { env: {}, report: new Report(), pacer: new Pacer() },
    examples,
  });
  const outcome = (examples, request) =>
    exampleOf(stageOf(examples), request).then(
      ({ profile, status }) => profile?.name ?? status,
      ({ code }) => code,
    );
  const all = [
    source("personal", ["x", "p"]),
    source("repository", ["x", "r"], "r"),
    source("application", ["x", "a"]),
  ];

  it.each([
    [{ choice: choose("x") }, "personal x"],
    [{ choice: choose("a") }, "application a"],
    [{ choice: choose("r") }, "prefill-failed"],
    [{ choice: choose("p"), persona: named("repository", "r") }, "personal p"],
    [{ persona: named("personal", "x") }, "personal x"],
    [{ persona: named("repository", "x") }, "repository x"],
    [{ persona: named("application", "x") }, "application x"],
    [{ persona: named("application", "p") }, "prefill-failed"],
    [{ persona: named("repository", "p") }, "prefill-failed"],
    [{}, "none"],
  ])("%j gives %s", async (request, expected) => {
    expect(await outcome(all, request)).toBe(expected);
  });

  it("an application's bindings and default apply below all of the user's, and name its own examples", async () => {
    const application = source("application", ["x", "a"], "x", [
      { id: "b-1", profileId: "a", provider: "p", model: null },
    ]);
    const hostModel = { provider: "p", id: "m" };
    expect([
      await outcome([all[0], application], {}),
      await outcome([all[0], application], { hostModel }),
      await outcome([source("personal", ["p"], "p"), application], { hostModel }),
    ]).toEqual(["application x", "application a", "personal p"]);
  });

  it("a check of many references to a renamed example looks at all the ids only a few times", async () => {
    const stage = stageOf([source("personal", ["renamed"])]);
    await checkLibraries(
      stage,
      Array.from({ length: 1000 }, (_, line) => ({ ...named("personal", "rename"), place: { line } })),
    );
    expect(stage.workspace.report.diagnostics).toHaveLength(1000);
    expect(stage.examples[0].ids.mock.calls.length).toBeLessThan(30);
  });
});

it("takes each .po/prefills down to the working folder, the deeper over the higher", async () => {
  const tree = realTree({
    "repo/.git": FOLDER,
    ...example("repo/.po/prefills", "a"),
    ...example("repo/.po/prefills", "b"),
    ...example("repo/web/.po/prefills", "a"),
    "repo/web/.po/prefills/a/user.md": "web",
  });
  const stage = stageIn({ ...placesIn(tree), cwd: tree.path("repo/web") });
  const textOf = async (id) =>
    (await exampleOf(stage, { persona: named("repository", id) })).profile.userText;
  expect([await textOf("a"), await textOf("b")]).toEqual(["web", "Question of b"]);
});

it("says that the personal library was not read, where that may be why an example is not found", async () => {
  const { diagnostics } = await failureOf(
    resolveExample({ examples: { definitions: [] }, choice: choose("mine") }),
  );
  expect(diagnostics[0].hint).toContain("home for ~/.po");
});

it("takes no notice of .git and its like, which the format's own entry point reports", async () => {
  const litter = [".git", ".vscode", "__MACOSX", "lost+found"].map((name) => [`${MINE}/${name}`, FOLDER]);
  const tree = realTree({
    ...example(MINE, "a"),
    ...Object.fromEntries(litter),
    [`${MINE}/README.md`]: link("a/user.md"),
  });
  const stage = stageIn(placesIn(tree));
  await checkLibraries(stage, []);
  expect(stage.workspace.report.diagnostics).toEqual([]);
  expect((await loadProfileCatalog(tree.path(MINE))).diagnostics).toHaveLength(5);
});

it.each([
  [
    "config.json",
    '{\n"schemaVersion": "2"}',
    /json:2:1: schemaVersion must be the number.*remove the quotes/,
  ],
  ["config.json", config("Brief"), /defaultProfileId is not an example's id.*a-z and 0-9/],
  [
    "config.json",
    '{"schemaVersion":2,"bindings":[{"id":"1","profileId":"a","provider":"p","model":null}]}',
    /bindings.0.id must be b-/,
  ],
  ["a/profile.json", "```json\n{}\n```", /inside a code fence/],
])("gives the key, the cause and the remedy for %s as %j", async (name, text, expected) => {
  const tree = realTree({ ...example(MINE, "a"), [`${MINE}/${name}`]: text });
  expect((await failureOf(resolveExample({ ...placesIn(tree), choice: choose("a") }))).message).toMatch(
    expected,
  );
});

describe("links in the personal library", () => {
  const linksTo = (folder, names) =>
    Object.fromEntries(names.map((name) => [`${MINE}/${name}`, link(`/${folder}/${name}`)]));
  const FILES = ["config.json", "a/profile.json", "a/user.md", "a/assistant.md"];
  const stowed = {
    "home/.po/profiles.yaml": link("/dot/.po/profiles.yaml"),
    "dot/.po/profiles.yaml": "profiles: {}",
    ...example("dot/.po/prefills", "a"),
    "dot/.po/prefills/config.json": config("a"),
  };

  it.each([
    ["stow's folder links", { ...stowed, ...linksTo("dot/.po/prefills", ["config.json", "a"]) }],
    ["stow's file links", { ...stowed, ...linksTo("dot/.po/prefills", FILES) }],
    [
      "links into a listed store",
      {
        "home/.po/config.yaml": "followLinksInto: [../../store]",
        ...Object.fromEntries(
          Object.entries(example("store", "a")).map(([path, text]) => [path.replace("/a/", "/1f-a/"), text]),
        ),
        "store/2e-config.json": config("a"),
        [`${MINE}/a`]: link("/store/1f-a"),
        [`${MINE}/config.json`]: link("/store/2e-config.json"),
      },
    ],
  ])("are followed where they are %s, but not by the format's own entry point", async (_, spec) => {
    const tree = realTree(spec);
    for (const prefillRoot of [undefined, tree.path(MINE)])
      expect((await resolveExample({ ...placesIn(tree), prefillRoot })).value.profile.userText).toBe(
        "Question of a",
      );
    expect((await loadProfileConfig(tree.path(MINE))).diagnostic.code).toBe("outside-root");
  });

  it("are refused anywhere else, with the target and the remedy", async () => {
    const tree = realTree({
      ...stowed,
      ...example(MINE, "a"),
      [`${MINE}/a/user.md`]: link("/home/notes.md"),
      "home/notes.md": "x",
    });
    const { message } = await failureOf(resolveExample({ ...placesIn(tree), choice: choose("a") }));
    expect(message).toMatch(/notes\.md.*followLinksInto/);
  });
});

describe.each([
  [
    "the stage",
    async (tree, fs) =>
      (
        await resolveExample({
          ...placesIn(tree),
          fs,
          examples: { definitions: [{ id: "a", userText: "lower", assistantText: "-" }] },
          choice: choose("a"),
        })
      ).value,
  ],
  ["the stage's default", async (tree, fs) => (await resolveExample({ ...placesIn(tree), fs })).value],
  [
    "the format's entry point",
    (tree, fs) =>
      resolveProfile({
        libraryRoot: tree.path(MINE),
        environment: {},
        choice: { kind: "unset" },
        model: null,
        fs,
      }),
  ],
])("%s, with trouble at each file call in turn,", (_, resolve) => {
  async function outcomesOf(trouble) {
    const outcomes = new Set();
    for (let moment = 1, isReached = true; isReached; moment += 1) {
      const tree = realTree({ ...example(MINE, "a"), [`${MINE}/config.json`]: config("a") });
      let calls = 0;
      const fs = spyOn(tree.fs, () => ++calls === moment && trouble(tree));
      const result = await resolve(tree, fs).catch(({ code }) => ({
        status: code === "read-failed" ? "failed" : code,
      }));
      outcomes.add(result.profile?.userText ?? result.status);
      isReached = calls >= moment;
    }
    return [...outcomes].toSorted();
  }

  it("gives the right example or fails, where that call meets EIO", async () => {
    const outcomes = await outcomesOf(() => {
      throw Object.assign(new Error("EIO"), { code: "EIO" });
    });
    expect(outcomes).toEqual(["Question of a", "failed"]);
  });

  it("gives the old or the new example, where a writer replaces files just then", async () => {
    skipOnWindows("no writer can replace a file that is open");
    const outcomes = await outcomesOf((tree) => {
      for (const [name, text] of [
        ["a/user.md", "new"],
        ["config.json", `${config("a")}\n`],
      ]) {
        tree.write({ staged: text });
        tree.fs.renameSync(tree.path("staged"), tree.path(`${MINE}/${name}`));
      }
    });
    expect(outcomes).toEqual(["Question of a", "new"]);
  });
});

it("never gives the default for a mistyped choice", async () => {
  const tree = realTree({ ...example(MINE, "a"), [`${MINE}/config.json`]: config("a") });
  expect(await codeOf(resolveExample({ ...placesIn(tree), choice: { kind: "of" } }))).toBe("prefill-failed");
});
