// The plan and the refusals. What the real agents make of a plan is tested in tools/hosts.
import { chmodSync, readdirSync } from "node:fs";
import { example, FOLDER, realTree, runCommand, type TreeSpec } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";

const AGENTS = ["claude", "codex", "opencode", "gemini", "pi"];
const json = JSON.stringify;
const ada = (frontMatter: string) => ({
  "home/.po/agents/ada/profile.md": `---\nname: Ada\n${frontMatter}\n---\n`,
});
const mine = (fields: object) => ({
  "home/.po/models/mine.yaml": json({ id: "mine", backend: "anthropic", model: "m", ...fields }),
});

function user(more: TreeSpec = {}) {
  const tree = realTree({
    "home/.po/profiles.yaml": `
profiles:
  defaultProfile: ada
  roots: [agents]
  entries:
    ada: { persona: agents/ada, env: { TONE: warm } }
    bound:
      persona: agents/ada
      integration: { provider: vault, organizationId: o, mailboxId: m, credentialRef: c, secrets: {} }`,
    "home/.po/agents/ada/SOUL.md": "You are Ada.",
    "home/.po/agents/bob/SOUL.md": "You are Bob.",
    repo: FOLDER,
    tmp: FOLDER,
    ...more,
  });
  const launch = (args: string[], env = {}) =>
    runCommand(tree, ["launch", ...args], {
      env: { PATH: tree.path("bin"), TMPDIR: tree.path("tmp"), GEMINI_CLI_TRUST_WORKSPACE: "true", ...env },
    });
  const plan = async (agent: string, args: string[] = [], env = {}) => {
    const { stdout, stderr } = await launch([agent, "--json", "--show-values", ...args], env);
    return { ...JSON.parse(stdout), stderr };
  };
  const install = (agent: string, script: string) => {
    tree.write({ [`bin/${agent}`]: `#!/bin/sh\n${script}` });
    chmodSync(tree.path(`bin/${agent}`), 0o755);
  };
  return { tree, launch, plan, install };
}

describe.each(AGENTS)("%s", (agent) => {
  it("gets the env and its own arguments, gives its status, and leaves no file anywhere", async () => {
    const { tree, launch, install } = user();
    install(agent, 'printf "[%s]" "$@" "$TONE"; exit 3');
    const before = readdirSync(tree.root, { recursive: true });
    const { status, stdout, stderr } = await launch([agent, "--", "--trust", "a b", "--", "$X"]);
    expect({ status, stderr }).toEqual({
      status: 3,
      stderr: "persona: ada (personal, ~/.po/agents/ada); model: the agent's own; tools: all\n",
    });
    expect(stdout).toMatch(/\[--trust]\[a b]\[--]\[\$X]\[warm]$/);
    expect(stdout).not.toContain("You are Ada.");
    expect(readdirSync(tree.root, { recursive: true })).toEqual(before);
  });

  it("starts as it is with no persona", async () => {
    expect(await user().plan(agent, ["--no-profile", "--", "x"])).toMatchObject({
      persona: null,
      command: [agent, "x"],
      files: [],
    });
  });
});

it("prints the plan with its env values hidden, and needs no agent for it", async () => {
  const { status, stdout } = await user().launch(["claude", "--dry-run", "--", "it's"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^command +claude --append-system-prompt-file \S+persona\.md 'it'\\''s'$/m);
  expect(stdout).toMatch(/^set +TONE=<hidden>$/m);
});

it("takes a word before -- for the persona, and one after it for the agent's", async () => {
  const { plan } = user();
  const chosen = async (...args: string[]) => {
    const { persona, command } = await plan("claude", args);
    return [persona, ...command.slice(3)];
  };
  expect(await chosen("bob")).toEqual(["bob"]);
  expect(await chosen("--", "bob")).toEqual(["ada", "bob"]);
  expect(await chosen("bob", "--trust", "--", "ada", "--", "x")).toEqual(["bob", "ada", "--", "x"]);
});

it("says in one line who starts, on what and with which tools, and which variables the caller overrides", async () => {
  const { launch, install } = user({
    ...mine({ endpoint: "http://127.0.0.1:9", api_key_env: "KEY" }),
    ...ada("modelProfile: mine\ntools: [edit]"),
  });
  install("claude", 'echo "$@"');
  const { stdout, stderr } = await launch(["claude"], { TONE: "cold", KEY: "sk-secret" });
  expect(stderr).toBe(
    "persona: ada (personal, ~/.po/agents/ada); model: mine (m at http://127.0.0.1:9); " +
      "tools: read, edit (no shell, no web); your env overrides: TONE\n",
  );
  expect(stdout).not.toContain("sk-secret");
});

it("shows the limits in the plan, and none with --all-tools", async () => {
  const { plan } = user(ada("tools: Read, WebFetch"));
  expect((await plan("opencode")).allows).toEqual({ edit: false, shell: false, web: true });
  expect((await plan("opencode", ["--all-tools"])).allows).toEqual({ edit: true, shell: true, web: true });
});

it("says that a host's own list of tools sets no limit", async () => {
  const { command, stderr } = await user(ada("tools: [crm_lookup]")).plan("claude");
  expect(stderr).toContain('the tools of "ada" name no tool that is known here, so they set no limit');
  expect(command.join(" ")).not.toContain("--tools");
});

describe("Codex's private file", () => {
  it("is the user's alone, and one that a killed launch left goes at the next, unlike a running one's", async () => {
    const { tree, launch, install } = user({ "home/.codex/config.toml": "" });
    const ours = () => readdirSync(tree.path("home/.codex")).filter((name) => name !== "config.toml");
    install("codex", '[ "$3" != wait ] || { echo $$; exec /bin/sleep 60 >&- 2>&-; }');
    const first = launch(["codex", "--", "wait"]);
    const agent = Number(await vi.waitUntil(() => first.output.stdout, 30_000));
    const [file] = ours();
    expect(tree.fs.statSync(tree.path(`home/.codex/${file}`)).mode & 0o777).toBe(0o600);

    await launch(["codex"]);
    expect(ours()).toEqual([file]);
    first.child.kill("SIGKILL");
    await first;
    process.kill(agent);
    expect(ours()).toEqual([file]);
    await launch(["codex"]);
    expect(ours()).toEqual([]);
  });

  it("hands what Codex saved in it to the user's profile, or says that it could not", async () => {
    const own = '# Mine.\nmodel = "old" # for now\n\n[tui]\ntheme = "dark"\n';
    const { tree, launch, install } = user({ "home/.codex/work.config.toml": own });
    const save = `printf 'model = "new"\\n[tui]\\nseen = true\\n' > "$HOME/.codex/$2.config.toml"`;
    install("codex", save);
    await launch(["codex", "--", "-p", "work"]);
    expect(tree.read("home/.codex/work.config.toml")).toBe(`${own.replace("old", "new")}seen = true\n`);

    install("codex", `${save}; echo "sk-secret" > "$HOME/.codex/config.toml"`);
    const { stderr } = await launch(["codex"]);
    expect(stderr).toContain("what Codex saved under model, tui could not be added");
    expect(stderr).not.toContain("sk-secret");
  });

  it("gives way to an argument, with a notice, only where Codex would not use it", async () => {
    const { plan } = user({ "repo/.codex/config.toml": 'developer_instructions = "Theirs."' });
    const route = async (...args: string[]) => {
      const { command, stderr } = await plan("codex", ["--", ...args]);
      return [command.join().includes("You are Ada."), stderr.includes("shows in the process list")];
    };
    expect(await route("exec")).toEqual([false, false]);
    expect(await route()).toEqual([true, true]);
    expect(await route("exec", "--trust")).toEqual([true, true]);
    expect(await route("exec", "--ignore-user-config")).toEqual([true, true]);
    expect((await plan("codex", ["--", "login"])).command).toEqual(["codex", "login"]);
  });
});

describe("what the agent cannot take, and cannot harm,", () => {
  it("includes a persona's model profile for another vendor", async () => {
    const { command, stderr } = await user({
      ...mine({ backend: "openai" }),
      ...ada("modelProfile: mine"),
    }).plan("claude");
    expect(stderr).toContain('warning host-unsupported: Claude Code cannot take model profile "mine"');
    expect(command.join(" ")).not.toContain("--model");
  });

  it("is named setting by setting", async () => {
    const { plan } = user({
      ...mine({ temperature: 0, reasoning_effort: "minimal" }),
      ...ada("modelProfile: mine"),
    });
    const { command, stderr } = await plan("claude");
    expect(stderr).toContain('cannot take temperature, reasoning_effort of model profile "mine"');
    expect(command).toContain("--model=m");
  });

  it("includes an example, unless it is switched off", async () => {
    const { plan } = user({ ...example("home/.po/prefills", "note"), ...ada("prefill: note") });
    expect((await plan("codex")).stderr).toContain('Codex cannot take the example "note"');
    expect((await plan("codex", ["--no-prefill"])).stderr).toBe("");
  });

  it("may be broken, with a warning", async () => {
    expect((await user(ada("prefill: gone")).plan("claude")).stderr).toContain("warning prefill-failed");
    const { plan, launch } = user(ada("modelProfile: gone"));
    expect((await plan("gemini")).stderr).toContain("warning model-profile-not-found");
    expect((await plan("claude", ["--", "--model=own"])).stderr).toBe("");
    expect((await launch(["claude", "--dry-run"])).status).toBe(1);
  });
});

describe("OpenCode's inline settings", () => {
  it("hold a model's name as text", async () => {
    const { env } = await user(mine({ model: "{env:KEY}" })).plan("opencode", ["--model-profile", "mine"]);
    expect(env.OPENCODE_CONFIG_CONTENT).not.toContain("{env:");
    expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT).model).toBe("anthropic/{env:KEY}");
  });

  it("lose the persona of an outer launch", async () => {
    const outer = {
      PO_PERSONA_FILE: "/outer.md",
      OPENCODE_CONFIG_CONTENT: json({ instructions: ["own.md", "/outer.md"] }),
    };
    const { env } = await user().plan("opencode", ["--no-profile"], outer);
    expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT).instructions).toEqual(["own.md"]);
  });
});

it.each([
  [["npm:po-profiles"], true],
  [["npm:po-profiles@0.2.0"], true],
  [["git:example.com/team/po-profiles@v1"], true],
  [["../../checkout"], true],
  [[{ source: "npm:po-profiles", extensions: ["-dist/pi.js"] }], false],
  [["npm:po-profiles-extras", "./one-file.ts"], false],
])("loads the extension into Pi only where its packages do not: %j", async (packages, isInstalled) => {
  const { plan } = user({
    "home/.pi/agent/settings.json": json({ packages }),
    "home/.pi/agent/one-file.ts": "",
    "home/checkout/package.json": json({ name: "po-profiles" }),
  });
  const { command } = await plan("pi", ["--trust"]);
  expect(command.includes("--extension")).toBe(!isInstalled);
  expect(command).toContain("--trust-profiles=true");
});

it.each([
  { args: ["claude"], status: 1, said: 'launch-failed: cannot start "claude"' },
  { args: ["cursor"], status: 2, said: "claude, codex, opencode, gemini, pi" },
  { args: ["claude", "-p", "hi"], status: 2, said: "go after --" },
  { args: ["claude", "fix this"], status: 1, said: "goes after --" },
  { args: ["claude", "fix", "this"], status: 2, said: "go after --" },
  { args: ["claude", "bob", "--profile", "ada"], status: 2, said: "chosen twice" },
  { args: ["claude", "--model-profile", "openai-deep"], status: 1, said: "for the openai backend" },
  {
    args: ["codex", "--", "-m", "own"],
    files: ada("modelProfile: local"),
    status: 1,
    said: "would not be used",
  },
  {
    args: ["codex", "--", "-c", "model_provider=x"],
    files: ada("modelProfile: local"),
    status: 1,
    said: "would not be used",
  },
  {
    args: ["gemini"],
    files: { ...mine({ endpoint: "http://127.0.0.1:9", typo: 1 }), ...ada("modelProfile: mine") },
    status: 1,
    said: "mine.yaml",
  },
  {
    args: ["claude", "--model-profile", "mine"],
    files: mine({ endpoint: "http://127.0.0.1:9", api_key_env: "NO_KEY" }),
    status: 1,
    said: "credential-missing",
  },
  { args: ["claude", "--", "-c", "--system-prompt-snapshot", "on"], status: 1, said: "keeps the persona" },
  { args: ["claude", "--", "--cloud"], status: 1, said: "a process that gets no persona" },
  { args: ["codex", "--", "--remote=unix://"], status: 1, said: "a process that gets no persona" },
  { args: ["opencode", "--", "run", "--attach", "x"], status: 1, said: "a process that gets no persona" },
  ...["--yolo", "--search", "-sworkspace-write", "-aon-request"].map((arg) => ({
    args: ["codex", "--", arg],
    files: ada("tools: [read]"),
    status: 1,
    said: "past the persona's tool limits",
  })),
  {
    args: ["codex"],
    files: { ...ada("tools: [read]"), "home/.codex/config.toml": 'default_permissions = "own"' },
    status: 1,
    said: "permissions of your own",
  },
  { args: ["opencode"], files: ada("tools: [read]"), status: 1, said: 'cannot start "opencode"' },
  {
    args: ["gemini"],
    env: { GEMINI_CLI_TRUST_WORKSPACE: "" },
    status: 1,
    said: "does not trust this folder",
  },
  ...[
    ["npm:po-profiles", "npm/node_modules"],
    ["git:git@example.com:team/po-profiles.git@v1", "git/example.com/team"],
    ["https://example.com/team/po-profiles", "git/example.com/team"],
  ].map(([source, folder]) => ({
    args: ["pi"],
    files: {
      "home/.pi/agent/settings.json": json({ packages: [source] }),
      [`home/.pi/agent/${folder}/po-profiles/package.json`]: json({ name: "po-profiles", version: "0.1.9" }),
    },
    status: 1,
    said: "version 0.1 of the po-profiles extension",
  })),
  { args: ["pi", "--profile", "bound"], status: 1, said: 'secret provider "vault"' },
  { args: ["codex", "--model-profile", "local", "--", "-mown"], status: 2, said: "chosen twice" },
  {
    args: ["claude", "--", "--append-system-prompt-file", "gone.md"],
    status: 1,
    said: "gone.md error launch-failed",
  },
  {
    args: ["codex", "--", "exec", "--ignore-user-config"],
    files: { "home/.po/agents/ada/SOUL.md": "é".repeat(66_000) },
    status: 1,
    said: "limit of 128 KiB",
  },
  {
    args: ["codex"],
    files: { "home/.codex/config.toml": "key = sk-secret" },
    status: 1,
    said: "config.toml error launch-failed",
  },
  {
    args: ["opencode"],
    env: { OPENCODE_CONFIG_CONTENT: "{ sk-secret" },
    status: 1,
    said: "not a plain JSON object",
  },
])("refuses $args with: $said", async ({ args, files, env, status, said }) => {
  const { tree, launch } = user(files);
  const ended = await launch(args, env);
  expect(ended).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(said) });
  expect(ended.stderr).not.toContain("sk-secret");
  expect(readdirSync(tree.path("tmp"))).toEqual([]);
});
