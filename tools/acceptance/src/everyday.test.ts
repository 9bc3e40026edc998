import { FOLDER, realTree, runCommand } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { REPO, ROOTS } from "./program.fixture.ts";

const HOME = "home/.po/profiles.yaml";
const TEAM = {
  "repo/.git": FOLDER,
  [REPO]: "profiles: { roots: [agents], defaultProfile: writer }",
  "repo/agents/writer/SOUL.md": "You write.",
  "repo/agents/critic/profile.md":
    "---\nname: Critic\ndescription: Reviews pull requests\ntools: read, web\n---\nYou judge.",
};
const MINE = { [HOME]: ROOTS, "home/.po/agents/writer/SOUL.md": "Mine." };

function over(spec) {
  const tree = realTree(spec);
  const run = (...args) => runCommand(tree, args);
  return { tree, run, out: async (...args) => (await run(...args)).stdout };
}

describe("list WORDS", () => {
  it("searches names and descriptions, and forgives a typo", async () => {
    const { run, out } = over(TEAM);
    expect(await out("list", "reveiws", "pull")).toBe("critic  Critic  repository  Reviews pull requests\n");
    expect(JSON.parse(await out("list", "--json", "writ")).personas).toMatchObject([{ name: "writer" }]);
    expect(await run("list", "zebra")).toMatchObject({ stdout: "", stderr: 'No persona matches "zebra".\n' });
  });
});

describe("use", () => {
  it("keeps the user's choice outside the repository, over its default, and explain shows it", async () => {
    const { tree, run, out } = over(TEAM);
    const listing = () => tree.fs.readdirSync(tree.path("repo"), { recursive: true });
    const before = listing();
    await run("use", "critic");
    expect([await out("prompt"), listing()]).toEqual(["You judge.\n", before]);
    expect(await out("explain")).toMatch(/named by +your choice for this project/);
    await run("use", "--none");
    expect(await out("explain")).toMatch(/^persona +none/m);
    await run("use", "--clear");
    expect(await out("prompt")).toBe("You write.\n");
  });

  it("stores the selector, so that a hidden persona stays the chosen one", async () => {
    const { run, out } = over({ ...TEAM, ...MINE });
    await run("use", "personal:writer");
    expect(await out("prompt")).toBe("Mine.\n");
  });

  it("says what still comes before the choice", async () => {
    const { stdout } = await runCommand(realTree(TEAM), ["use", "critic"], { env: { PO_PROFILE: "writer" } });
    expect(stdout).toContain("Here PO_PROFILE comes first, and selects writer.");
  });

  it.each([
    [["absent"], 1, "no persona has that name"],
    [["critic", "--none"], 2, "only one"],
    [["critic", "--personal"], 2, "cannot be your default everywhere"],
    [[], 2, "no terminal"],
  ])("refuses %j, and stores nothing", async (args, status, message) => {
    const { tree, run } = over(TEAM);
    expect(await run("use", ...args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
    expect(tree.fs.readdirSync(tree.path("home"))).toEqual([]);
  });
});

describe("new --extends and --from", () => {
  const COLLECTION = {
    ...TEAM,
    "repo/.po/collections.yaml": "collections: { volt: { folder: vendor } }",
    "repo/vendor/qa/code-reviewer.md":
      "---\ndescription: Reviews\ntools: Read\nmodel: opus\n---\nYou review.",
  };

  it("extends a collection's persona by its whole path, and follows its changes", async () => {
    const { tree, run, out } = over(COLLECTION);
    await run("new", "ours", "--extends", "volt/code-reviewer");
    expect(tree.read("repo/agents/ours/profile.md")).toContain("extends: volt/qa/code-reviewer");
    tree.write({ "repo/vendor/qa/code-reviewer.md": "---\ndescription: Reviews\n---\nChanged." });
    expect(await out("prompt", "ours")).toBe("Changed.\n");
  });

  it("copies a collection's persona with its text, description and tool limits", async () => {
    const { tree, run } = over(COLLECTION);
    await run("new", "mine", "--from", "volt/code-reviewer", "--personal");
    expect(tree.read("home/.po/agents/mine/profile.md")).toBe(
      "---\nname: mine\ndescription: Reviews\ntools: read\n---\n\nYou review.\n",
    );
  });

  it("completes a collection's persona from the middle of its name", async () => {
    expect(await over(COLLECTION).out("__complete", "--", "show", "review")).toBe("volt/code-reviewer\n");
  });

  it.each([["remove"], ["update"], ["update", "other"]])(
    "completes a collection's name after %s",
    async (...words) => {
      expect(await over(COLLECTION).out("__complete", "--", ...words, "v")).toBe("volt\n");
    },
  );
});

describe("show and explain", () => {
  it("show gives the tool limits and the size of the text", async () => {
    const shown = await over(TEAM).out("show", "critic");
    expect(shown).toMatch(/^tools +read, web \(no edit, no shell\)$/m);
    expect(shown).toMatch(/^size +10 bytes, 1 line$/m);
  });

  it("explain gives the tool limits, and says which folder is the repository and why", async () => {
    const { tree } = over({ ...TEAM, "repo/deep": FOLDER });
    const { stdout } = await runCommand(tree, ["explain", "critic"], { cwd: tree.path("repo/deep") });
    expect(stdout).toContain(`repository  ${tree.path("repo")}  (it is the nearest folder with .git)`);
    expect(stdout).toMatch(/tools +read, web \(no edit, no shell\)/);
  });
});

it("refuses to print a persona that awaits approval, which show and list give with a warning", async () => {
  const { run } = over({
    ...TEAM,
    [HOME]: ROOTS,
    "home/.po/agents/writer/profile.md": "---\ntools: read\n---\nMine.",
  });
  expect(await run("prompt", "writer")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("error approval-required"),
  });
  for (const args of [["show", "writer"], ["list"]])
    expect(await run(...args)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("warning approval-required"),
    });
  expect((await run("--trust", "prompt", "writer")).stdout).toBe("You write.\n");
});

it.each([
  [["--profile", "critic", "prompt"], "You judge.\n"],
  [["--profile=critic", "-C", ".", "prompt"], "You judge.\n"],
  [["--profile", "critic", "prompt", "--profile", "writer"], "You write.\n"],
  [["--no-profile", "prompt"], ""],
  [
    ["--profile", "critic", "exec", "--", "sh", "-c", "echo $PO_PROFILE $0", "--explain"],
    "critic --explain\n",
  ],
  [
    ["--profile", "critic", "--model-profile", "local", "run", "Hi", "--dry-run"],
    expect.stringContaining("You judge."),
  ],
])("takes selection flags before the command: %j", async (args, stdout) => {
  expect(await over(TEAM).run(...args)).toMatchObject({ status: 0, stdout });
});

it("refuses a selection flag that the command would ignore", async () => {
  expect(await over(TEAM).run("--profile", "critic", "list")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"list" does not take --profile'),
  });
});
