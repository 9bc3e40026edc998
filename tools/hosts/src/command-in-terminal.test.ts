import { example, FOLDER, realTree, runProcess } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { COMMAND, HOST_NODE } from "./installed.ts";
import { openTerminal } from "./terminal.ts";

const LIBRARY = "home/.po/prefills";
const ENTRY = {
  "repo/.po/profiles.yaml":
    "profiles: { roots: [agents], entries: { writer: { persona: agents/writer, env: { BRAND: acme } } } }",
  "repo/agents/writer/SOUL.md": "a\x1b[31mb",
};

function open(spec, command, env = {}) {
  const tree = realTree({ repo: FOLDER, home: FOLDER, ...spec });
  tree.fs.mkdirSync(tree.path("bin"));
  tree.fs.symlinkSync(COMMAND, tree.path("bin/po-profiles"));
  const options = {
    cwd: tree.path("repo"),
    env: { HOME: tree.path("home"), PATH: `${tree.path("bin")}:${process.env.PATH}`, ...env },
  };
  return { tree, options, ...openTerminal(command, options) };
}

describe("the prefill menu", () => {
  // An editor that shows what it was given, and saves the line that is typed.
  const EDITOR = `sh -c 'echo "editing <$(cat "$1")> $((\`cat "$HOME/n" 2>/dev/null || echo 0\` + 1))"; echo $((\`cat "$HOME/n" 2>/dev/null || echo 0\` + 1)) > "$HOME/n"; head -n 1 > "$1"' editor`;

  function openMenu(spec) {
    const terminal = open(spec, ["po-profiles", "prefill"], { VISUAL: EDITOR });
    // The question that is being asked has a filled mark; answered ones have a hollow one.
    const answer = async (question, text, ...keys) => {
      await terminal.waitFor(question instanceof RegExp ? question : `◆  ${question}`);
      if (text) terminal.type(text);
      terminal.press(...keys, "Enter");
    };
    return {
      ...terminal,
      answer,
      choose: (downs) => answer("Prefill examples", "", ...Array(downs).fill("Down")),
    };
  }

  it("creates an example, offering invalid text again, then finds, previews, edits and binds it", async () => {
    const { tree, answer, choose, waitFor } = openMenu({
      ...example(LIBRARY, "another"),
      [`${LIBRARY}/another/user.md`]: "red\x1b[31m",
    });
    await choose(1);
    await answer("Id", "brief!");
    await waitFor("the id is not valid");
    await answer("Id", "", "BSpace");
    await answer("Name", "Brief");
    await answer("Description", "Short answers");
    await answer(/editing <> 1/, " ");
    await answer("Your text is kept", "");
    await answer(/editing < > 2/, "What is a variable?");
    await answer(/editing <> 3/, "It stores a value.");
    await waitFor("Saved brief.");

    await choose(0);
    await answer("Which example?", "anoth");
    await waitFor("red\\u001b[31m");

    await choose(2);
    await answer("Which example?", "short");
    await answer("Edit which part?", "");
    await answer(/editing <What is a variable\?> 4/, "What is a constant?");

    await choose(3);
    await answer("Bindings", "");
    await answer("Which example?", "brief");
    await answer("Provider", "openai");
    await answer("Model", "");
    await waitFor(/Added b-\w{8}/);
    await choose(4);
    await waitFor("[exit 0]");

    expect([tree.read(`${LIBRARY}/brief/user.md`), tree.read(`${LIBRARY}/brief/assistant.md`)]).toEqual([
      "What is a constant?\n",
      "It stores a value.\n",
    ]);
    expect(JSON.parse(tree.read(`${LIBRARY}/config.json`)).bindings).toMatchObject([
      { profileId: "brief", provider: "openai", model: null },
    ]);
  });

  it("changes nothing when it is cancelled", async () => {
    const { tree, answer, choose, press, waitFor } = openMenu({});
    await choose(1);
    await answer("Id", "brief");
    await waitFor("◆  Name");
    press("C-c");
    await waitFor("◆  Prefill examples");
    press("C-c");
    await waitFor("[exit 0]");
    expect(tree.fs.readdirSync(tree.path("home"))).toEqual([]);
  });
});

it.each([
  ["y", "[exit 0]", true],
  ["", "[exit 1]", false],
])("asks before it trusts, and takes %j for an answer", async (answer, ending, isApproved) => {
  const { tree, waitFor, type, press } = open(ENTRY, ["po-profiles", "trust"]);
  expect(await waitFor("[y/N]")).toContain('env.BRAND = "acme"');
  type(answer);
  press("Enter");
  await waitFor(ending);
  expect(tree.fs.existsSync(tree.path("home/.local/state/po/approvals"))).toBe(isApproved);
});

it.each([
  [{}, true],
  [{ NO_COLOR: "1" }, false],
])("with %j, colours a terminal: %s", async (env, isColoured) => {
  const { waitFor, screen } = open(ENTRY, ["po-profiles", "explain", "writer", "--trust"], env);
  await waitFor("[exit 0]");
  expect(screen({ colour: true }).includes("\x1b[32m")).toBe(isColoured);
});

it("escapes a persona's text for a terminal, and not for a pipe", async () => {
  const { waitFor, options } = open(ENTRY, ["po-profiles", "prompt", "writer"]);
  expect(await waitFor("[exit 0]")).toContain("a\\u001b[31mb");
  expect((await runProcess(["po-profiles", "prompt", "writer"], options)).stdout).toBe("a\x1b[31mb\n");
});

describe("among 1,000 personas", () => {
  const LONG = "Does one of many jobs, 研究 among them. ".repeat(8);
  const personaOf = (name, description, more = "") => [
    `repo/agents/${name}/profile.md`,
    `---\nname: ${name}\ndescription: ${description}\n${more}---\nYou are ${name}.`,
  ];
  const MANY = {
    "repo/.po/profiles.yaml": "profiles: { roots: [agents], defaultProfile: worker-500 }",
    ...Object.fromEntries([
      ...Array.from({ length: 998 }, (_, index) => personaOf(`worker-${index}`, LONG)),
      personaOf("auditor", "Helps a reviewer"),
      personaOf("reviewer", "Finds faults in a change", "tools: read\n"),
    ]),
  };
  const chosen = async ({ options }) => (await runProcess(["po-profiles", "prompt"], options)).stdout;

  it("use opens on the current one, filters as one types, previews, and takes the best match", async () => {
    const terminal = open(MANY, ["po-profiles", "use"]);
    await terminal.waitFor("● worker-500");
    terminal.type("audit");
    await terminal.waitFor("● auditor");
    terminal.press("C-u");
    terminal.type("reveiwer");
    await terminal.waitFor("● reviewer (Finds faults in a change · tools: read (no edit, no shell, no web)");
    terminal.press("Enter");
    await terminal.waitFor("[exit 0]");
    expect(await chosen(terminal)).toBe("You are reviewer.\n");
  });

  it("use chooses nothing where no row matches, or after Ctrl-C", async () => {
    const terminal = open(MANY, ["po-profiles", "use"]);
    await terminal.waitFor("● worker-500");
    terminal.type("zzzz");
    terminal.press("Enter");
    expect(await terminal.waitFor("Change the words")).toMatch(/Search: zzzz(?!z)/);
    terminal.press("C-c");
    await terminal.waitFor("[exit 1]");
    expect(await chosen(terminal)).toBe("You are worker-500.\n");
  });

  it("list fits each persona on one line of the terminal", async () => {
    const { waitFor } = open(MANY, ["sh", "-c", "stty cols 60; po-profiles list worker 997"]);
    const [line] = (await waitFor("[exit 0]")).split("\n");
    // Each of the two Chinese characters takes two columns.
    expect([line.length + 2, line.at(-1)]).toEqual([60, "…"]);
  });
});

it("keeps compiled code in the user's cache folder, and not in the shared temporary one", async () => {
  const tree = realTree({ "home/.cache": FOLDER, tmp: FOLDER });
  await runProcess([HOST_NODE, COMMAND, "--version"], {
    env: { HOME: tree.path("home"), TMPDIR: tree.path("tmp") },
  });
  const filesIn = (folder) => tree.fs.readdirSync(tree.path(folder), { recursive: true });
  expect([filesIn("home/.cache/po-profiles").length > 1, filesIn("tmp")]).toEqual([true, []]);
});

it("shows progress once a command has run for a second", async () => {
  const slowDisk = `const fs = require("fs"), open = fs.openSync;
    fs.openSync = (path, ...rest) => (/SOUL/.test(path) && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100), open(path, ...rest));`;
  const many = Object.fromEntries(
    Array.from({ length: 600 }, (_, index) => [`repo/agents/p${index}/SOUL.md`, "text"]),
  );
  const { waitFor } = open({ ...ENTRY, ...many, "repo/slow.cjs": slowDisk }, ["po-profiles", "list"], {
    NODE_OPTIONS: "-r ./slow.cjs",
  });
  expect(await waitFor("Reading personas…")).toMatch(/\d\.\d s/);
});

describe.each([
  ["bash", ["bash", "--norc"], 'eval "$(po-profiles completion bash)"'],
  ["zsh", ["zsh", "-f"], 'autoload compinit; compinit -u; eval "$(po-profiles completion zsh)"'],
  [
    "fish",
    ["fish", "--no-config"],
    "set fish_autosuggestion_enabled 0; po-profiles completion fish | source",
  ],
])("completion in %s", (_, shell, load) => {
  it("offers commands, flags and live names, and never runs a name", async () => {
    const spec = {
      ...ENTRY,
      ...example(LIBRARY, "brief"),
      "repo/.po/collections.yaml": "collections: { volt: { folder: vendor } }",
      "repo/vendor/code-reviewer.md": "---\ndescription: Reviews\n---\ntext",
      "repo/vendor/api-tester.md": "---\ndescription: Tests\n---\ntext",
      "repo/vendor/ui-tester.md": "---\ndescription: Tests\n---\ntext",
      "repo/agents/x$(touch ran)/SOUL.md": "the odd one",
    };
    const { tree, type, press, waitFor } = open(spec, shell);
    type(`${load}; echo load''ed`);
    press("Enter");
    await waitFor("loaded");
    for (const [typed, completed] of [
      ["expl", "explain"],
      ["explain --show-v", "explain --show-values"],
      ["show wr", "show writer"],
      ["explain --profile=wr", "explain --profile=writer"],
      ["explain --model-profile lo", "explain --model-profile local"],
      ["show review", "show volt/code-reviewer"],
      ["use volt/a", "use volt/api-tester"],
      ["--profile wr", "--profile writer"],
      ["prefill show br", "prefill show brief"],
    ]) {
      type(`po-profiles ${typed}`);
      press("Tab");
      await waitFor(`po-profiles ${completed}`);
      press("C-u");
    }
    type("po-profiles prompt x");
    press("Tab");
    await waitFor("touch");
    press("Enter");
    await waitFor("the odd one");
    expect(tree.fs.existsSync(tree.path("repo/ran"))).toBe(false);

    // Several names that hold the word must not cost the user what they typed.
    type("po-profiles show tester");
    press("Tab", "Tab", "Tab");
    expect(await waitFor("ui-tester")).toMatch(/po-profiles show \S*tester/);
  });
});
