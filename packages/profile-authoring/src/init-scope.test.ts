import { codeOf, link } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { authoringOver, REPO } from "./authoring.fixture.ts";
import { initScope } from "./index.ts";

const files = (...paths) => Object.fromEntries(paths.map((path) => [`repo/${path}`, "text"]));

it.each([
  ["nothing", [], ["agents"], []],
  ["persona folders", ["personas/a/AGENTS.md", "personas/b/profile.md"], ["personas"], ["a", "b"]],
  ["category folders", ["agents/x/a/SOUL.md", "agents/y/b/SOUL.md"], ["agents/*"], ["a", "b"]],
  ["both", ["agents/a/SOUL.md", "agents/y/b/SOUL.md"], ["agents", "agents/*"], ["a", "b"]],
  ["house rules beside persona folders", ["agents/AGENTS.md", "agents/a/SOUL.md"], ["agents/*"], ["a"]],
  [
    "a persona among packages with house rules",
    ["packages/a/SOUL.md", "packages/api/AGENTS.md"],
    ["packages/a"],
    ["a"],
  ],
  [
    "a persona inside one of them",
    ["packages/bot/a/SOUL.md", "packages/api/AGENTS.md"],
    ["packages/bot"],
    ["a"],
  ],
  ["a copy in build output", ["agents/build/SOUL.md", "dist/agents/build/SOUL.md"], ["agents"], ["build"]],
  ["a persona at the top", ["AGENTS.md", "a/SOUL.md"], ["a"], ["a"]],
  ["personas inside an application", ["apps/bot/agents/a/AGENTS.md"], ["apps/bot/agents"], ["a"]],
  [
    "house rules, docs and dependencies",
    ["packages/x/AGENTS.md", "docs/user/profile.md", "node_modules/x/SOUL.md", ".old/x/SOUL.md"],
    ["agents"],
    [],
  ],
])("declares the roots for %s", async (_, paths, roots, names) => {
  const over = authoringOver(files(...paths));
  expect([(await initScope(over.options)).addedRoots, await over.names()]).toEqual([roots, names]);
  const written = over.tree.read(REPO);
  expect([(await initScope(over.options)).addedRoots, over.tree.read(REPO)]).toEqual([[], written]);
});

it("points the new file at a copy of the shipped schema", async () => {
  const { tree, options } = authoringOver();
  await initScope(options);
  const [, schema] = /^# yaml-language-server: \$schema=(.+)/.exec(tree.read(REPO));
  expect(JSON.parse(tree.read(`repo/.po/${schema}`)).title).toBe("ProfilesDocument");
});

it.each([
  ["a comment alone", "# mine", "# mine\nprofiles:\n  roots: [agents]\n"],
  ["a null profiles", "profiles: # later\n", "profiles: { roots: [agents] } # later\n"],
  ["a null roots", "profiles:\n    roots: ~  # later\n", "profiles:\n    roots: [agents]  # later\n"],
  [
    "no roots",
    "profiles:   # top\n    # about it\n    defaultProfile:   a\n",
    "profiles:   # top\n    roots: [agents]\n    # about it\n    defaultProfile:   a\n",
  ],
  ["a flow list", "profiles:\n  roots: [ 'old' ] # c\n", "profiles:\n  roots: [ agents, 'old' ] # c\n"],
  ["an empty list", "profiles: {roots: []}", "profiles: {roots: [agents]}"],
  [
    "a block list, CRLF and a byte order mark",
    "\ufeffprofiles:\r\n  roots:\r\n  # c\r\n  - old\r\n",
    "\ufeffprofiles:\r\n  roots:\r\n  - agents\r\n  # c\r\n  - old\r\n",
  ],
  ["an empty flow mapping", "{}", "{profiles: { roots: [agents] }}"],
])("adds a root to a file with %s, and keeps its comments and layout", async (_, before, after) => {
  const { tree, options } = authoringOver({
    [REPO]: before,
    ...files("agents/a/SOUL.md", "old/b/README.md"),
  });
  await initScope(options);
  expect(tree.read(REPO)).toBe(after);
});

it.each([
  ["not valid", "profiles: [", "invalid-config"],
  [
    "laid out so that an edit would change its meaning",
    "profiles:\n  <<: { roots: [old] }\n",
    "write-failed",
  ],
])("leaves a file that is %s as it is", async (_, text, code) => {
  const { tree, options } = authoringOver({ [REPO]: text, ...files("agents/a/SOUL.md", "old/b/README.md") });
  expect([await codeOf(initScope(options)), tree.read(REPO)]).toEqual([code, text]);
});

it("keeps a personal file that is a link a link", async () => {
  const { tree, options, names } = authoringOver({
    "home/.po/profiles.yaml": link("/dot/p.yaml"),
    "dot/p.yaml": "# mine\n",
    "home/.po/agents": link("/dot/agents"),
    "dot/agents/a/SOUL.md": "a",
  });
  await initScope({ ...options, personal: true });
  expect([
    tree.fs.lstatSync(tree.path("home/.po/profiles.yaml")).isSymbolicLink(),
    tree.read("dot/p.yaml"),
    await names(),
  ]).toEqual([true, expect.stringMatching(/^# mine\nprofiles/), ["a"]]);
});

it("does not make the home folder a repository", async () => {
  const { options } = authoringOver();
  expect(await codeOf(initScope({ ...options, cwd: options.home }))).toBe("invalid-option");
});
