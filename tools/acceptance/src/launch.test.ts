// The plan and the refusals. What the real agents make of a plan is tested in tools/hosts.
import { chmodSync, readdirSync } from "node:fs";
import { example, FOLDER, realTree, runCommand, type TreeSpec } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";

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
  entries:
    ada: { persona: agents/ada, env: { TONE: warm } }
    bound:
      persona: agents/ada
      integration: { provider: vault, organizationId: o, mailboxId: m, credentialRef: c, secrets: {} }`,
    "home/.po/agents/ada/SOUL.md": "You are Ada.",
    repo: FOLDER,
    tmp: FOLDER,
    ...more,
  });
  const launch = (args: string[], env = {}) =>
    runCommand(tree, ["launch", ...args], {
      env: { PATH: tree.path("bin"), TMPDIR: tree.path("tmp"), ...env },
    });
  const plan = async (agent: string, args: string[] = [], env = {}) => {
    const { stdout, stderr } = await launch([agent, "--json", "--show-values", ...args], env);
    return { ...JSON.parse(stdout), stderr };
  };
  return { tree, launch, plan };
}

describe.each(AGENTS)("%s", (agent) => {
  it("gets the env and its own arguments, gives its status, and leaves no file anywhere", async () => {
    const { tree, launch } = user({ [`bin/${agent}`]: '#!/bin/sh\nprintf "[%s]" "$@" "$TONE"; exit 3' });
    chmodSync(tree.path(`bin/${agent}`), 0o755);
    const before = readdirSync(tree.root, { recursive: true });
    const { status, stdout, stderr } = await launch([agent, "--", "--trust", "a b", "--", "$X"]);
    expect({ status, stderr }).toEqual({ status: 3, stderr: "" });
    expect(stdout).toMatch(/\[--trust]\[a b]\[--]\[\$X]\[warm]$/);
    expect(stdout.includes("You are Ada."), "the text is in the process list").toBe(agent === "codex");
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

describe("what the agent cannot take", () => {
  it.each([
    ["another backend", mine({ backend: "openai" }), 'model profile "mine", which is for another backend'],
    ["an endpoint", mine({ endpoint: "http://127.0.0.1:9" }), 'model profile "mine", which has an endpoint'],
  ])("is named, and no model is passed, for a profile with %s", async (_, files, said) => {
    const { command, stderr } = await user(files).plan("claude", ["--model-profile", "mine"]);
    expect(stderr).toContain(`warning host-unsupported: Claude Code cannot take ${said}`);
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
  [["npm:po-profiles@0.1.0"], true],
  [["git:example.com/team/po-profiles@v1"], true],
  [["../../checkout"], true],
  [[{ source: "npm:po-profiles", extensions: ["-dist/pi.js"] }], false],
  [["npm:po-profiles-extras", "./one-file.ts"], false],
])("passes --trust on only to a Pi that will load the extension: %j", async (packages, isPassed) => {
  const { plan } = user({
    "home/.pi/agent/settings.json": json({ packages }),
    "home/.pi/agent/one-file.ts": "",
    "home/checkout/package.json": json({ name: "po-profiles" }),
  });
  expect((await plan("pi", ["--trust"])).command.includes("--trust-profiles=true")).toBe(isPassed);
});

it.each([
  { args: ["claude"], status: 1, said: 'launch-failed: cannot start "claude"' },
  { args: ["cursor"], status: 2, said: "claude, codex, opencode, gemini, pi" },
  { args: ["claude", "-p", "hi"], status: 2, said: "go after --" },
  { args: ["pi", "--profile", "bound"], status: 1, said: 'secret provider "vault"' },
  { args: ["codex", "--model-profile", "local", "--", "-mown"], status: 2, said: "chosen twice" },
  {
    args: ["claude", "--", "--append-system-prompt-file", "gone.md"],
    status: 1,
    said: "gone.md error launch-failed",
  },
  {
    args: ["codex"],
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
