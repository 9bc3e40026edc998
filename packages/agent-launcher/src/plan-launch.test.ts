import { createProfileRuntime } from "@po-profiles/profile-runtime";
import { failureOf, FOLDER, placesIn, realTree } from "@po-profiles/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { openLaunch, planLaunch } from "./plan-launch.ts";

const ENDPOINT = "http://127.0.0.1:9";

/** The plan for a persona with these keys, beside a model profile `mine` with these fields. */
async function plan(agent, keys, { args = [], model = {} } = {}) {
  const tree = realTree({
    repo: FOLDER,
    "home/.po/profiles.yaml": "profiles: { roots: [agents] }",
    "home/.po/agents/ada/profile.md": `---\nname: Ada\n${keys}\n---\nYou are Ada.`,
    "home/.po/models/mine.yaml": JSON.stringify({ id: "mine", backend: "anthropic", model: "m", ...model }),
  });
  const env = {
    CODEX_HOME: tree.path("home/.codex"),
    GEMINI_CLI_HOME: tree.path("home"),
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  };
  const runtime = createProfileRuntime({ ...placesIn(tree), env });
  const opened = await openLaunch(runtime, { agent, args, profile: "ada", dryRun: true });
  onTestFinished(() => opened.session.close());
  return planLaunch(opened);
}

describe("a persona that may read and use the web", () => {
  const KEYS = "tools: [read, web]";

  it("is offered only those tools in Claude Code", async () => {
    expect((await plan("claude", KEYS)).child.args).toContain("--tools=Read,Grep,Glob,WebFetch,WebSearch");
  });

  it("is denied the others, and subagents, in Gemini CLI", async () => {
    const policy = (await plan("gemini", KEYS)).files.find(({ path }) => path.endsWith(".toml"));
    expect(policy.text).toContain('[ "write_file", "replace", "run_shell_command", "invoke_agent" ]');
  });

  it("is denied the others, and subagents, in each agent of OpenCode", async () => {
    const settings = JSON.parse((await plan("opencode", KEYS)).child.env.OPENCODE_CONFIG_CONTENT);
    const denied = { "edi?": "deny", "bas?": "deny", "tas?": "deny" };
    expect([settings.permission, settings.agent.build.permission]).toEqual([denied, denied]);
  });

  it("runs in Codex's read-only sandbox, which no argument may lift", async () => {
    const { child } = await plan("codex", KEYS, { args: ["-c", "sandbox_mode=danger-full-access"] });
    expect(child.args.findLast((arg) => arg.startsWith("sandbox_mode"))).toBe('sandbox_mode="read-only"');
    expect((await failureOf(plan("codex", KEYS, { args: ["--yolo"] }))).message).toContain("tool limits");
  });
});

describe("a persona's model profile", () => {
  const KEYS = "modelProfile: mine";

  it.each(["codex", "gemini"])("stops %s where its endpoint would be left out", async (agent) => {
    const { message } = await failureOf(plan(agent, KEYS, { model: { endpoint: ENDPOINT } }));
    expect(message).toContain('cannot take model profile "mine"');
  });

  it.each([
    [{ temperature: 0.5, reasoning_effort: "minimal" }, {}],
    [
      { max_tokens: 9, reasoning_effort: "low" },
      { maxTokens: 9, reasoningEffort: "low" },
    ],
    [{ temperature: 0.5, endpoint: ENDPOINT }, { temperature: 0.5 }],
  ])("hands on, of %j, what the backend takes", async (model, taken) => {
    const { temperature, maxTokens, reasoningEffort } = (await plan("opencode", KEYS, { model })).model;
    expect({ temperature, maxTokens, reasoningEffort }).toEqual(taken);
  });
});
