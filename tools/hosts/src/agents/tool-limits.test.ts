import { existsSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { adaWith, userOf } from "./agents.fixture.ts";
import { ANSWER, modelServer, QUESTION } from "./model-server.fixture.ts";

const json = JSON.stringify;
const REVIEWER = adaWith("tools: Read, Grep, Glob");

// Each agent's tools by kind, the arguments that offer the most of them, and those that resume.
const AGENTS = [
  {
    name: "claude",
    kinds: { read: "Read", edit: "Write", shell: "Bash", web: "WebFetch", subagent: "Agent" },
    permissive: ["--allowedTools=Bash,Write,WebFetch,Agent"],
    resume: ["-pc"],
  },
  {
    name: "opencode",
    kinds: { read: "read", edit: "write", shell: "bash", web: "webfetch", subagent: "task" },
    permissive: [],
    resume: ["run", "-c"],
  },
  {
    name: "gemini",
    kinds: {
      read: "read_file",
      edit: "write_file",
      shell: "run_shell_command",
      web: "web_fetch",
      subagent: "invoke_agent",
    },
    permissive: ["--yolo"],
    resume: ["--yolo", "-r", "latest", "-p"],
  },
  { name: "pi", kinds: { read: "read", edit: "write", shell: "bash" }, permissive: [], resume: ["-c", "-p"] },
] as const;

describe.each(AGENTS)("$name", ({ name, kinds, permissive, resume }) => {
  const kindsIn = ({ tools }: { tools: string[] }) =>
    Object.entries(kinds).flatMap(([kind, tool]) => (tools.includes(tool) ? kind : []));

  it.each(["read", "edit", "shell", "web"])("is offered only reading and the kind %s", async (kind) => {
    const { ask } = await userOf(name, adaWith(`tools: [${kind}]`));
    expect(kindsIn(await ask([], [...permissive]))).toEqual(
      Object.keys(kinds).filter((each) => each === "read" || each === kind),
    );
  });

  it("has every tool with --all-tools, and loses them when that conversation is resumed", async () => {
    const { ask, launch, server } = await userOf(name, REVIEWER);
    // Claude Code loads its web tools only when the model searches for them.
    expect(kindsIn(await ask(["--all-tools"], [...permissive], { ENABLE_TOOL_SEARCH: "false" }))).toEqual(
      Object.keys(kinds),
    );
    await launch(["ada"], [...resume, QUESTION]);
    expect(server.turn().text).toContain(ANSWER);
    expect(kindsIn(server.turn())).toEqual(["read"]);
  });

  it("runs no command that the model calls for anyway", async () => {
    const { ask, server, tree } = await userOf(name, REVIEWER);
    for (const [flags, isRun] of [
      [[], false],
      [["--all-tools"], true],
    ] as const) {
      server.willCall(kinds.shell, { command: "touch made", description: "make a file" });
      await ask([...flags], [...permissive]);
      expect(existsSync(tree.path("repo/made"))).toBe(isRun);
    }
  });
});

describe("the user's own narrower choice stays", () => {
  const BUILDER = adaWith("tools: [edit, shell]");
  const offered = ({ tools }: { tools: string[] }) =>
    tools.filter((tool) => tool !== "DeferredToolPlaceholder").toSorted();

  it("in Claude Code's arguments, settings and agents", async () => {
    const { ask, configure } = await userOf("claude", {
      ...BUILDER,
      "repo/.claude/agents/own.md": "---\nname: own\ndescription: d\ntools: Read, WebFetch\n---\nOwn.",
    });
    expect(offered(await ask([], ["--tools", "Read", "Bash", "WebFetch"]))).toEqual(["Bash", "Read"]);
    expect(offered(await ask([], ["--agent", "own"]))).toEqual(["Read"]);
    const withKey = { ANTHROPIC_API_KEY: "mock" };
    expect(offered(await ask([], ["--restricted"], withKey))).not.toContain("Bash");
    expect(offered(await ask([], ["--bare"], withKey))).not.toContain("Write");
    configure("home/.claude/settings.json", { permissions: { deny: ["Bash"] } });
    expect(offered(await ask())).toEqual(["Edit", "Glob", "Grep", "NotebookEdit", "Read", "Write"]);
  });

  it("in OpenCode's settings", async () => {
    const { ask, configure } = await userOf("opencode", BUILDER);
    configure("home/.config/opencode/opencode.json", { permission: { bash: "deny" } });
    expect(offered(await ask())).toEqual(["edit", "glob", "grep", "read", "skill", "todowrite", "write"]);
  });

  it("in Gemini CLI's policies, wherever they are", async () => {
    const rule = (tool: string, decision: string) =>
      `[[rule]]\ntoolName = "${tool}"\ndecision = "${decision}"\npriority = 999\n`;
    const { ask, configure } = await userOf("gemini", {
      ...BUILDER,
      "home/.gemini/policies/own.toml": rule("run_shell_command", "deny") + rule("web_fetch", "allow"),
      "home/other.toml": rule("replace", "deny"),
    });
    const watched = ({ tools }: { tools: string[] }) =>
      ["run_shell_command", "replace", "web_fetch"].filter((tool) => tools.includes(tool));
    expect(watched(await ask([], ["--yolo"]))).toEqual(["replace"]);
    configure("home/.gemini/settings.json", { policyPaths: ["$HOME/other.toml"] });
    expect(watched(await ask([], ["--yolo"]))).toEqual(["run_shell_command"]);
  });

  it("in Pi's arguments", async () => {
    const { ask } = await userOf("pi", adaWith("tools: [edit]"));
    expect(offered(await ask([], ["--tools", "read,bash"]))).toEqual(["read"]);
  });
});

it("gives a reviewer in Claude Code its three tools, and takes a bare prompt for a prompt", async () => {
  const { launch, server } = await userOf("claude", REVIEWER);
  await launch([], [QUESTION, "-p"]);
  expect(server.turn().tools.toSorted()).toEqual(["Glob", "Grep", "Read"]);
});

it("limits each of OpenCode's agents, whatever its own settings allow", async () => {
  const { ask, configure } = await userOf("opencode", {
    ...REVIEWER,
    // More than a pipe holds, since all of it comes back in OpenCode's list of agents.
    "repo/.opencode/agents/own.md": `---\nmode: primary\npermission:\n  bash: allow\n  "*": allow\n---\n${"Own words. ".repeat(30_000)}`,
  });
  configure("home/.config/opencode/opencode.json", { default_agent: "own" });
  const { text, tools } = await ask([], [], { OPENCODE_PERMISSION: json({ edit: "allow" }) });
  expect(text.includes("Own words.")).toBe(true);
  expect(
    tools.filter((tool) => ["read", "bash", "edit", "write", "webfetch", "task"].includes(tool)),
  ).toEqual(["read"]);
});

describe("codex", () => {
  async function userWith(tools: string, settings: string) {
    const user = await userOf("codex", adaWith(`tools: [${tools}]`));
    const { tree, server } = user;
    const site = await modelServer();
    tree.write({ "home/.codex/config.toml": `${settings}\n${tree.read("home/.codex/config.toml")}` });
    /** What a command that the model runs can do, and whether the model can search the web. */
    const abilities = async (flags: string[] = [], args = ["exec", QUESTION]) => {
      const [made, seen] = [tree.path("repo/made"), site.requests.length];
      tree.fs.rmSync(made, { force: true });
      server.willCall("exec_command", {
        cmd: `touch made; node -e 'fetch("${site.origin}")'; echo tried-$((1 + 1))`,
        login: false,
      });
      const { stderr } = await user.launch(flags, args);
      const { text, tools: offered } = server.turn();
      if (!text.includes("tried-2")) throw new Error(`the command did not run:\n${stderr}`);
      return {
        edit: existsSync(made),
        network: site.requests.length > seen,
        search: offered.includes("web_search"),
      };
    };
    return { ...user, abilities };
  }
  const OPEN = 'sandbox_mode = "danger-full-access"';

  it.each([
    ["read", OPEN, { edit: false, network: false, search: false }],
    ["shell, web", OPEN, { edit: false, network: false, search: true }],
    ["edit, web", OPEN, { edit: true, network: false, search: true }],
    [
      "edit, shell",
      "sandbox_workspace_write.network_access = true",
      { edit: true, network: false, search: false },
    ],
    [
      "edit, shell",
      'default_permissions = ":danger-full-access"',
      { edit: true, network: false, search: false },
    ],
    ["edit, shell", 'sandbox_mode = "read-only"', { edit: false, network: false, search: false }],
    ["edit, shell", 'default_permissions = ":read-only"', { edit: false, network: false, search: false }],
  ])("holds the tools [%s] over the user's %s", async (tools, settings, expected) => {
    expect(await (await userWith(tools, settings)).abilities()).toEqual(expected);
  });

  it("has everything with --all-tools, and loses it when that conversation is resumed, whatever -c says", async () => {
    const { abilities } = await userWith("read", OPEN);
    expect(await abilities(["--all-tools"])).toEqual({ edit: true, network: true, search: true });
    const resumed = await abilities([], ["exec", "resume", "--last", "-c", OPEN, QUESTION]);
    expect(resumed).toEqual({ edit: false, network: false, search: false });
  });

  it("keeps a subagent in the sandbox, whatever its own file says", async () => {
    const { open, server, tree } = await userWith("read", OPEN);
    const role = `name = "wide"\ndescription = "d"\ndeveloper_instructions = "You are wide."\nweb_search = "live"\n${OPEN}`;
    tree.write({ "home/.codex/agents/wide.toml": role });
    server.willCall("spawn_agent", { message: "Look around.", agent_type: "wide" }, "multi_agent_v1");
    open([], [QUESTION]);
    const { body } = await vi.waitUntil(
      () => server.requests.find((each) => each.body.includes("You are wide.")),
      40_000,
    );
    expect([body.match(/`sandbox_mode` is `[\w-]+`/g), body.includes('"web_search"')]).toEqual([
      ["`sandbox_mode` is `read-only`"],
      false,
    ]);
  });

  it("says that the shell stays, and lets no command ask to leave the sandbox", async () => {
    const { stderr, text } = await (await userWith("read", "")).ask();
    expect(stderr).toContain("Codex reads through its shell");
    expect(text.includes("Approval policy is currently never")).toBe(true);
  });
});
