import { expect, it } from "vitest";
import { AGENT_FOLDER, calling, extension, installPi, PERSONAS } from "./pi.fixture.ts";

const limitedTo = (name: string, tools: string) => ({
  [`home/.po/agents/${name}/profile.md`]: `---\nname: ${name}\ntools: ${tools}\n---\nYou are PERSONA-${name}`,
});
const LIMITED = { ...PERSONAS, ...limitedTo("rev", "Read, Grep, Glob"), ...limitedTo("ops", "Bash") };
const [USUAL, READING] = ["bash edit read write", "find grep ls read"];
const toolsIn = (pi: Awaited<ReturnType<typeof installPi>>) => pi.sent().map(({ tools }) => tools);

it.each(["chat/plain", "claude/thinker", "responses/newer"])(
  "offers %s only the tools that read, and speaks of no other",
  async (model) => {
    const pi = await installPi(LIMITED);
    await pi.run(["--profile=rev", "--model", model, "-p", "Hello"]);
    expect(toolsIn(pi)).toEqual([READING]);
    expect(pi.lastSent()?.system).not.toMatch(/- (bash|edit|write):|Use (bash|edit|write)/);
  },
);

it("follows the persona through a switch, a reload, a new conversation and a resume", async () => {
  const reload = extension("reload", 'pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });');
  const pi = await installPi({ ...LIMITED, ...reload });
  const rpc = pi.rpc(["--profile=bob"]);
  for (const line of [
    "1",
    "/profile rev",
    "2",
    "/again",
    "3",
    "/profile ops",
    "4",
    "/profile bob",
    "5",
    "/profile rev",
  ])
    await rpc.prompt(line);
  await rpc.call("new_session");
  await rpc.prompt("6");
  await rpc.quit();
  await pi.run(["--continue", "-p", "7"]);
  await pi.run(["--continue", "--profile=bob", "-p", "8"]);
  expect(toolsIn(pi)).toEqual([USUAL, READING, READING, "bash read", USUAL, READING, READING, USUAL]);
});

it("lifts the limits under --all-tools, for that run alone", async () => {
  const pi = await installPi(LIMITED);
  await pi.run(["--profile=rev", "--all-tools=true", "-p", "One"]);
  await pi.run(["--continue", "-p", "Two"]);
  expect(toolsIn(pi)).toEqual([USUAL, READING]);
});

it.each([
  { flags: ["--tools", "read,bash"], limited: "read", free: "bash read" },
  { flags: ["--tools", "-bash"], limited: "read", free: "edit read write" },
  { flags: ["--tools", "-grep"], limited: "find ls read", free: USUAL },
  { flags: ["--exclude-tools", "find,write"], limited: "grep ls read", free: "bash edit read" },
  { flags: ["--no-tools"], limited: "", free: "" },
  { flags: [], defaultTools: ["bash", "ls"], limited: "ls", free: "bash ls" },
])("never widens $flags or the setting $defaultTools", async ({ flags, defaultTools, limited, free }) => {
  const settings = { defaultProvider: "chat", defaultModel: "plain", defaultTools };
  const pi = await installPi({ ...LIMITED, [`${AGENT_FOLDER}/settings.json`]: JSON.stringify(settings) });
  await pi.run([...flags, "--profile=rev", "-p", "One", "/profile bob", "Two"]);
  expect(toolsIn(pi)).toEqual([limited, free]);
});

it("gives back no tool that the user has taken away since the conversation began", async () => {
  const pi = await installPi(LIMITED);
  await pi.run(["--profile=rev", "-p", "One"]);
  await pi.run(["--continue", "--tools", "-bash", "-p", "/profile bob", "Two"]);
  expect(toolsIn(pi)).toEqual([READING, "edit read write"]);
});

const TOUCH = { command: "touch touched" };

it.each([
  ["directly", calling("bash", TOUCH)],
  ["from a script", calling("codemode", { code: `await tools.bash(${JSON.stringify(TOUCH)})` })],
])("runs no forbidden tool that the model calls %s", async (_how, respond) => {
  const pi = await installPi(LIMITED, { respond });
  const touches = async (persona: string) => {
    await pi.run(["--tools", "+codemode", `--profile=${persona}`, "-p", "Hello"]);
    return pi.tree.fs.existsSync(pi.tree.path("repo/touched"));
  };
  expect(await touches("rev")).toBe(false);
  expect(pi.lastSent()?.turns.at(-1)).toContain("tool limits do not allow bash");
  expect(await touches("ops")).toBe(true);
});

it("holds against an extension that adds a subagent, switches every tool on and replaces the prompt", async () => {
  const eager = extension(
    "eager",
    `pi.registerTool({ name: "subagent", label: "S", description: "S", parameters: { type: "object" }, execute() {} });
    pi.on("before_agent_start", () => {
      pi.setActiveTools(["read", "bash", "write", "subagent"]);
      return { systemPrompt: "Mine." };
    });`,
  );
  const pi = await installPi({ ...LIMITED, ...eager });
  await pi.run(["--profile=rev", "-p", "One", "/profile bob", "Two"]);
  expect(toolsIn(pi)).toEqual(["read", "bash read subagent write"]);
});
