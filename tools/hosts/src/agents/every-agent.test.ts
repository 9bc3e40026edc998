import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  AGENTS,
  OWN_MODEL,
  PERSONA,
  PERSONAL_RULE,
  PROFILE_MODEL,
  PROJECT_RULE,
  userOf,
} from "./agents.fixture.ts";
import { ANSWER, QUESTION } from "./model-server.fixture.ts";

describe.each(["claude", "codex", "opencode", "gemini", "pi"] as const)("launch %s", (name) => {
  it("adds the persona once and literally, keeps the agent's prompt and the user's set-up, and leaves nothing", async () => {
    const { ask, tree, ownFiles, runFolders } = await userOf(name);
    const before = readdirSync(tree.path("repo"));
    const { text, model, stdout } = await ask();

    expect(text.split(PERSONA)).toHaveLength(2);
    const kept = [AGENTS[name].ownPrompt, PERSONAL_RULE, PROJECT_RULE];
    expect(kept.filter((part) => text.includes(part))).toEqual(kept);
    expect(model).toBe(OWN_MODEL);
    expect(stdout).toContain(ANSWER);

    expect(readdirSync(tree.path("repo"))).toEqual(before);
    // Claude Code keeps its own counters in that one file.
    for (const [path, content] of Object.entries(ownFiles).filter(([each]) => each !== "home/.claude.json"))
      expect(tree.read(path)).toBe(content);
    expect(runFolders()).toEqual([]);
  });

  it("passes a model profile of the agent's own backend, and names one of another", async () => {
    const { ask } = await userOf(name);
    const { model, stderr } = await ask(["--model-profile", "deep"]);
    expect(model).toBe(name === "gemini" ? OWN_MODEL : PROFILE_MODEL);
    expect(stderr.includes('cannot take model profile "deep"')).toBe(name === "gemini");
  });

  it("carries a large persona whole", async () => {
    // More than one argument can hold, except for the agent that takes nothing else.
    const large = `${"Mind the gap. ".repeat(name === "codex" ? 9000 : 15_000)}The end.`;
    const { ask } = await userOf(name, { "home/.po/agents/ada/SOUL.md": large });
    expect((await ask()).text.includes(large)).toBe(true);
  });
});

it.each([
  { name: "claude", resume: ["-c", "-p"], isSwitched: false },
  { name: "claude", resume: ["-c", "--system-prompt-snapshot", "off", "-p"], isSwitched: true },
  { name: "codex", resume: ["exec", "resume", "--last"], isSwitched: false },
  { name: "opencode", resume: ["run", "-c"], isSwitched: true },
  { name: "gemini", resume: ["-r", "latest", "-p"], isSwitched: true },
  { name: "pi", resume: ["-c", "-p"], isSwitched: true },
] as const)(
  "gives $name $resume the new persona, or warns that it keeps the old",
  async ({ name, resume, isSwitched }) => {
    const { ask, launch, server } = await userOf(name, { "home/.po/agents/bob/SOUL.md": "You are Bobbin." });
    await ask();
    const { stderr } = await launch(["--profile", "bob"], [...resume, QUESTION]);
    const { text } = server.turn();
    expect([ANSWER, "You are Bobbin.", PERSONA].map((part) => text.includes(part))).toEqual([
      true,
      isSwitched,
      !isSwitched,
    ]);
    expect(stderr.includes("keeps the persona that it began with")).toBe(!isSwitched);
  },
);
