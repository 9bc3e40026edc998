import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { FOLDER, realTree, runProcess, type TreeSpec } from "@po-profiles/testing";
import { onTestFinished, vi } from "vitest";
import { AGENT_MODULES, COMMAND, HOST_NODE } from "../installed.ts";
import { openTerminal } from "../terminal.ts";
import { modelServer, QUESTION } from "./model-server.fixture.ts";

/** All that a shell, a template, TOML, JSON or an import could take for its own. */
export const PERSONA = [
  `You are Ada. Say "hello", 'bye' and """both""" \\n \\u0041 C:\\tmp.`,
  "Keep ${HOME} $HOME $(id) `id` {env:HOME} {file:/etc/hostname} ${AgentSkills} $& %PATH% as they are.",
  "Ask @ada or read @./notes.md — 日本語 🦉\ttab",
  "```js\nlet fenced;\n```",
].join("\n");
export const [PERSONAL_RULE, PROJECT_RULE] = ["My own rule is brevity.", "This project's rule is tabs."];
export const [OWN_MODEL, PROFILE_MODEL] = ["claude-sonnet-4-6", "claude-opus-4-6"];

export const VENDOR_KEY = "key-for-the-vendor";
export const EVERY_AGENT = ["claude", "codex", "opencode", "gemini", "pi"] as const;

/** Gives the persona `ada` these lines of front matter. */
export const adaWith = (lines: string) => ({
  "home/.po/agents/ada/profile.md": `---\nname: Ada\n${lines}\n---\n`,
});

const PLATFORM = `${process.platform}-${process.arch}`;
const json = JSON.stringify;

/** Each agent as a user has set it up: a model, a server, and instructions of their own and of the project. */
export const AGENTS = {
  claude: {
    program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
    ask: ["-p", QUESTION],
    ownPrompt: "Claude Code",
    setUp: (origin: string, root: string) => ({
      env: { ANTHROPIC_BASE_URL: origin, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
      files: {
        "home/.claude/settings.json": json({ model: OWN_MODEL, apiKeyHelper: `echo ${VENDOR_KEY}` }),
        "home/.claude.json": json({
          hasCompletedOnboarding: true,
          projects: { [`${root}/repo`]: { hasTrustDialogAccepted: true } },
        }),
        "home/.claude/CLAUDE.md": PERSONAL_RULE,
        "repo/CLAUDE.md": PROJECT_RULE,
      },
    }),
  },
  codex: {
    program: ".bin/codex",
    ask: ["exec", QUESTION],
    ownPrompt: "running in the Codex CLI",
    setUp: (origin: string, root: string) => ({
      env: {},
      files: {
        "home/.codex/config.toml": [
          `model = "${OWN_MODEL}"`,
          `model_provider = "mock"`,
          `features.plugins = false`,
          `analytics.enabled = false`,
          `developer_instructions = ${json(PERSONAL_RULE)}`,
          `model_providers.mock = { name = "mock", base_url = "${origin}/v1" }`,
          `projects.${json(`${root}/repo`)}.trust_level = "trusted"`,
        ].join("\n"),
        "home/.codex/auth.json": json({ OPENAI_API_KEY: VENDOR_KEY }),
        "repo/AGENTS.md": PROJECT_RULE,
      },
    }),
  },
  opencode: {
    program: `opencode-${PLATFORM}/bin/opencode`,
    ask: ["run", QUESTION],
    ownPrompt: "You are OpenCode",
    setUp: (origin: string, root: string) => ({
      env: { OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" },
      files: {
        "home/.config/opencode/opencode.json": json({
          $schema: "https://opencode.ai/config.json",
          model: `anthropic/${OWN_MODEL}`,
          instructions: [`${root}/home/rules.md`],
          provider: { anthropic: { options: { baseURL: `${origin}/v1`, apiKey: VENDOR_KEY } } },
        }),
        "home/rules.md": PERSONAL_RULE,
        "repo/AGENTS.md": PROJECT_RULE,
      },
    }),
  },
  gemini: {
    program: ".bin/gemini",
    ask: ["-p", QUESTION],
    ownPrompt: "You are Gemini CLI",
    setUp: (origin: string, root: string) => ({
      env: { GOOGLE_GEMINI_BASE_URL: origin, GEMINI_API_KEY: VENDOR_KEY },
      files: {
        "home/.gemini/settings.json": json({
          model: { name: OWN_MODEL },
          security: { auth: { selectedType: "gemini-api-key" } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        }),
        "home/.gemini/trustedFolders.json": json({ [`${root}/repo`]: "TRUST_FOLDER" }),
        "home/.gemini/GEMINI.md": PERSONAL_RULE,
        "repo/GEMINI.md": PROJECT_RULE,
      },
    }),
  },
  pi: {
    program: ".bin/pi",
    ask: ["-p", QUESTION],
    ownPrompt: "coding assistant",
    setUp: (origin: string) => ({
      env: { PI_OFFLINE: "1" },
      files: {
        "home/.pi/agent/settings.json": json({ defaultProvider: "anthropic", defaultModel: OWN_MODEL }),
        "home/.pi/agent/models.json": json({
          providers: { anthropic: { baseUrl: origin, apiKey: VENDOR_KEY } },
        }),
        "home/.pi/agent/APPEND_SYSTEM.md": PERSONAL_RULE,
        "repo/AGENTS.md": PROJECT_RULE,
      },
    }),
  },
};

/** A home and a repository with one real agent on PATH, the persona `ada`, and the model profile `deep`. */
export async function userOf(name: keyof typeof AGENTS, more: TreeSpec = {}) {
  if (Object.keys(networkInterfaces()).some((each) => each !== "lo"))
    throw new Error("real agents try to reach their vendors: run these tests with `npm run test:hosts`");
  const { program, setUp, ask } = AGENTS[name];
  const server = await modelServer();
  const tree = realTree({ tmp: FOLDER, bin: FOLDER, repo: FOLDER });
  const own = setUp(server.origin, tree.root);
  await runProcess(["git", "init", "-q", tree.path("repo")]);
  tree.fs.symlinkSync(join(AGENT_MODULES, program), tree.path(`bin/${name}`));
  tree.fs.symlinkSync(HOST_NODE, tree.path("bin/node"));
  tree.write({
    "home/.po/profiles.yaml": "profiles: { roots: [agents], defaultProfile: ada }",
    "home/.po/agents/ada/SOUL.md": PERSONA,
    "home/.po/models/deep.yaml": json({
      id: "deep",
      backend: name === "codex" ? "openai" : "anthropic",
      model: PROFILE_MODEL,
      reasoning_effort: "low",
    }),
    ...own.files,
    ...more,
  });

  const env = {
    PATH: `${tree.path("bin")}:/usr/bin:/bin`,
    HOME: tree.path("home"),
    TMPDIR: tree.path("tmp"),
    ...own.env,
  };
  const options = { cwd: tree.path("repo"), env };
  const command = (flags: string[], args: string[]) => [
    process.execPath,
    COMMAND,
    "launch",
    name,
    ...flags,
    "--",
    ...args,
  ];
  const runFolders = () =>
    tree.fs.readdirSync(tree.path("tmp")).filter((each) => /^po-(run|launch)-/.test(each));
  return {
    tree,
    server,
    options,
    ownFiles: own.files,
    /** Asks the question without a terminal, and gives the ended process with the turn that the server saw. */
    async ask(flags: string[] = [], args: string[] = [], moreEnv = {}) {
      const ended = await runProcess(command(flags, [...args, ...ask]), {
        ...options,
        env: { ...env, ...moreEnv },
      });
      if (ended.status !== 0)
        throw new Error(`${name} ended with ${ended.status}:\n${ended.stdout}${ended.stderr}`);
      return { ...ended, ...server.turn() };
    },
    launch: (flags: string[], args: string[] = ask, moreEnv = {}) =>
      runProcess(command(flags, args), { ...options, env: { ...env, ...moreEnv } }),
    /** Adds to one of the agent's JSON settings files. */
    configure: (path: string, settings: object) =>
      tree.write({ [path]: json({ ...JSON.parse(tree.read(path)), ...settings }) }),
    runFolders,
    open(flags: string[] = [], args: string[] = []) {
      // The agent writes as the terminal hangs up, and our folder goes when it has ended. Only then may the tree go.
      onTestFinished(() => vi.waitUntil(() => runFolders().length === 0, 30_000).then(() => undefined));
      return openTerminal(command(flags, args), options);
    },
  };
}
