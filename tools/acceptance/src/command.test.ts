import { example, FOLDER, link, realTree, runCommand } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import { REPO, ROOTS } from "./program.fixture.ts";

const ENTRY = {
  [REPO]:
    "profiles:\n  entries:\n    writer: { persona: agents/writer, env: { BRAND: acme-value } }\n  defaultProfile: writer",
  "repo/agents/writer/SOUL.md": "You write.",
};
const run = (spec, ...args) => runCommand(realTree(spec), args);

describe("results and diagnostics", () => {
  it("prints the persona's text alone to stdout, and warnings to stderr", async () => {
    expect(await run(ENTRY, "prompt")).toMatchObject({
      status: 0,
      stdout: "You write.\n",
      stderr: expect.stringContaining("warning approval-required"),
    });
  });

  it("resolves only the stages that a command uses", async () => {
    const tree = realTree({ ...ENTRY, "home/.po/prefills/config.json": "{" });
    expect([
      (await runCommand(tree, ["prompt"])).status,
      (await runCommand(tree, ["explain", "--trust"])).status,
    ]).toEqual([0, 1]);
  });

  it("names the packages of a monorepo that a check does not cover", async () => {
    const { stderr, status } = await run({ ...ENTRY, "repo/web/.po/profiles.yaml": "[" }, "check", "--trust");
    expect([status, stderr]).toEqual([0, expect.stringContaining("Not covered: the .po of web.")]);
  });

  it("suggests the collection that a name was given without", async () => {
    const files = {
      "repo/.po/collections.yaml": "collections:\n  volt: { folder: volt }",
      "repo/volt/auditor.md": "---\nname: auditor\ndescription: Audits.\n---\nYou audit.",
    };
    expect((await run(files, "show", "auditor")).stderr).toContain('did you mean "volt/auditor"?');
  });

  it("names the place, the cause and the remedy", async () => {
    const { stderr, status } = await run(
      { [REPO]: "profiles:\n  a:\n    persona: agents/a\n    env: { PORT: 80 }" },
      "list",
    );
    expect([status, stderr]).toEqual([
      1,
      ".po/profiles.yaml:4:18 error invalid-config: profiles.a.env.PORT must be a string\n  hint: put the value in quotes\n",
    ]);
  });

  it.each([
    [["lst"], 2, "Did you mean list?"],
    [["list", "--jsno"], 2, "Did you mean --json?"],
    [["prefill", "lst"], 2, "Did you mean list?"],
    [["prefill"], 2, "no terminal"],
    [["-C", "absent", "list"], 2, "does not exist"],
    [["show", "a", "--profile", "b"], 2, "chosen twice"],
    [["show", "writter"], 1, 'did you mean "writer"?'],
    [["models", "show", "locl"], 1, 'did you mean "local"?'],
    [["prefill", "show", "breif"], 1, 'did you mean "brief"?'],
  ])("exits for %j with %i", async (args, status, expected) => {
    expect(await run({ ...ENTRY, ...example("home/.po/prefills", "brief") }, ...args)).toMatchObject({
      status,
      stdout: "",
      stderr: expect.stringContaining(expected),
    });
  });

  it.each(["list", "show", "explain", "prompt"])(
    "hides env values in %s --json unless they are asked for",
    async (command) => {
      const [hidden, shown] = await Promise.all([
        run(ENTRY, command, "--json", "--trust"),
        run(ENTRY, command, "--json", "--trust", "--show-values"),
      ]);
      expect(hidden.stdout).toContain('"BRAND": "<hidden>"');
      expect(JSON.stringify(JSON.parse(shown.stdout))).toContain('"BRAND":"acme-value"');
    },
  );

  it.each([["list"], ["show"], ["explain"], ["check"], ["list", "--json"]])(
    "shows controls in a folder name, a name and a body escaped in %s",
    async (...args) => {
      const tree = realTree({
        [REPO]: ROOTS,
        "repo/agents/a\x1b[2J/profile.md": '---\nname: "b\\u202e\\x9b"\nicon: x\n---\nc\x1b]0;x\x07',
      });
      const { stdout, stderr } = await runCommand(tree, args, { env: { PO_PROFILE: "a\x1b[2J" } });
      expect(stdout + stderr).toContain("a\\u001b[2J");
      expect(stdout + stderr).not.toMatch(/[\x1b\x07\x9b\u202e]/);
    },
  );

  it("gives the same order, bytes and digest under another locale and checkout path", async () => {
    const spec = {
      [REPO]: ROOTS,
      ...Object.fromEntries(["i", "I", "ı", "Z", "ä"].map((name) => [`repo/agents/${name}/SOUL.md`, name])),
    };
    const listIn = async (LC_ALL) =>
      JSON.parse(
        (await runCommand(realTree(spec), ["list", "--json"], { env: { LC_ALL } })).stdout,
      ).personas.map(({ name, text, digest }) => [name, text, digest]);
    const plain = await listIn("C");
    expect([plain.length, await listIn("tr_TR.UTF-8")]).toEqual([5, plain]);
  });

  it("ends quietly when its reader has seen enough", async () => {
    const running = run({ [REPO]: ROOTS, "repo/agents/a/SOUL.md": "x".repeat(1_000_000) }, "prompt", "a");
    running.child.stdout.once("data", () => running.child.stdout.destroy());
    expect(await running).toMatchObject({ status: 0, stderr: "" });
  });
});

it("spells explain as --profile writer --explain too, with -C", async () => {
  const tree = realTree(ENTRY);
  const spelled = await runCommand(tree, ["-C", "repo", "--profile", "writer", "--explain", "--trust"], {
    cwd: tree.root,
  });
  expect([spelled.status, spelled.stdout]).toEqual([
    0,
    (await runCommand(tree, ["explain", "--profile", "writer", "--trust"])).stdout,
  ]);
});

it("fails check for a warning only with --strict, and still loads the other personas", async () => {
  const tree = realTree({
    [REPO]: ROOTS,
    "repo/agents/a/profile.md": "---\nname: A\ndescription: Use for: reviews\n---\na",
    "repo/agents/b/SOUL.md": "b",
  });
  expect(await runCommand(tree, ["check"])).toMatchObject({
    status: 0,
    stdout: "0 errors, 1 warning.\n",
    stderr: expect.stringMatching(/profile\.md:3:.*\n.*quotes/),
  });
  expect((await runCommand(tree, ["check", "--strict"])).status).toBe(1);
  expect((await runCommand(tree, ["list"])).stdout).toBe("a  repository\nb  repository\n");
});

it("shows what trust would approve, values included, and needs --yes with no terminal", async () => {
  const tree = realTree(ENTRY);
  const statusOfExplain = async () => (await runCommand(tree, ["explain"])).status;
  expect(await runCommand(tree, ["trust"], { input: "y\n" })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('env.BRAND = "acme-value"'),
    stderr: expect.stringContaining("--yes"),
  });
  expect([
    JSON.parse((await runCommand(tree, ["trust", "--json"])).stdout).length,
    await statusOfExplain(),
  ]).toEqual([1, 1]);
  await runCommand(tree, ["trust", "--yes"]);
  expect(await statusOfExplain()).toBe(0);
  await runCommand(tree, ["trust", "--revoke"]);
  expect(await statusOfExplain()).toBe(1);
});

it("does not take a repository's files for personal ones where HOME is empty", async () => {
  const tree = realTree({ ...ENTRY, "repo/.po/agents/writer/SOUL.md": "You write." });
  expect((await runCommand(tree, ["explain"], { env: { HOME: "" } })).stderr).toContain(
    "error approval-required",
  );
});

it("warns where a new persona's name is taken by a higher one", async () => {
  const tree = realTree({
    "home/.po/profiles.yaml": "profiles: { w: { persona: agents/w } }",
    "home/.po/agents/w/SOUL.md": "mine",
  });
  expect((await runCommand(tree, ["new", "w"])).stderr).toContain("there is a personal persona named");
});

it("writes no example through a repository's .po that links to the outside", async () => {
  const tree = realTree({ "repo/.git": FOLDER, "repo/.po": link("/outside"), outside: FOLDER });
  const { status } = await runCommand(tree, [
    "prefill",
    "create",
    "a",
    "--user",
    "u",
    "--assistant",
    "a",
    "--repository",
  ]);
  expect([status, tree.fs.readdirSync(tree.path("outside"))]).toEqual([1, []]);
});

it("uses Pi's prefill library where that exists, and warns if ours does too", async () => {
  const { stdout, stderr } = await run(
    { ...example("home/.pi/agent/prefills", "pis"), ...example("home/.po/prefills", "ours") },
    "prefill",
    "list",
  );
  expect([stdout.includes("pis"), stdout.includes("ours"), stderr]).toEqual([
    true,
    false,
    expect.stringContaining("prefill-library-hidden"),
  ]);
});

it.each([
  ["explain", "agents/a"],
  ["check", "No problems."],
])("runs %s again after an edit, with --watch", async (command, expected) => {
  const tree = realTree({ [REPO]: "profiles: [", "repo/agents/a/SOUL.md": "a" });
  const { output } = runCommand(tree, [command, "--watch"], { env: { PO_PROFILE: "a" } });
  await vi.waitUntil(() => output.stderr.includes("Watching"), { timeout: 30_000 });
  expect(output.stderr).toContain("invalid-config");
  tree.write({ [REPO]: ROOTS });
  await vi.waitFor(() => expect(output.stdout).toContain(expected), { timeout: 30_000 });
});

describe("authoring", () => {
  it.each([[[]], [["--personal"]]])(
    "goes from an empty folder to a persona that resolves in two commands, with %j",
    async (flags) => {
      const tree = realTree();
      for (const args of [["init"], ["new", "ada"]]) await runCommand(tree, [...args, ...flags]);
      expect(await runCommand(tree, ["prompt", "ada"])).toMatchObject({
        stdout: "You are ada.\n",
        stderr: "",
      });
    },
  );

  it("creates, edits, binds and unbinds an example and sets the default, by flags", async () => {
    const tree = realTree({ "repo/answer.md": "From a file\n" });
    const prefill = async (...args) => (await runCommand(tree, ["prefill", ...args])).stdout;
    await prefill("create", "brief", "--user", "Hi", "--assistant", "Hello");
    await prefill("edit", "brief", "--name", "Brief", "--assistant-file", "answer.md");
    const [binding] = /b-\w{8}/.exec(await prefill("bind", "brief", "--provider", "p", "--model", "m"));
    await prefill("default", "brief");
    expect(JSON.parse(await prefill("list", "--json")).libraries).toMatchObject([
      {
        defaultProfileId: "brief",
        bindings: [{ id: binding, model: "m" }],
        profiles: [{ name: "Brief", userText: "Hi", assistantText: "From a file\n" }],
      },
    ]);
    await prefill("unbind", binding);
    await prefill("default", "--clear");
    expect(JSON.parse(tree.read("home/.po/prefills/config.json"))).toEqual({
      schemaVersion: 2,
      defaultProfileId: null,
      bindings: [],
    });
  });

  it("creates a team's example in the repository", async () => {
    const tree = realTree({ "repo/.git": FOLDER });
    await runCommand(tree, [
      "prefill",
      "create",
      "team",
      "--user",
      "Hi",
      "--assistant",
      "Hello",
      "--repository",
    ]);
    expect(tree.read("repo/.po/prefills/team/user.md")).toBe("Hi");
  });

  it.each([
    ["unbind", "b-00000000"],
    ["bind", "absent", "--provider", "p"],
    ["default", "absent"],
    ["create", "Bad", "--user", "a", "--assistant", "b"],
  ])("reports prefill %s %s as a failure, and creates nothing", async (...args) => {
    const tree = realTree();
    expect([
      (await runCommand(tree, ["prefill", ...args])).status,
      tree.fs.readdirSync(tree.path("home")),
    ]).toEqual([1, []]);
  });
});
