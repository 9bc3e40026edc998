import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  adaWith,
  AGENTS,
  EVERY_AGENT,
  OWN_MODEL,
  PERSONA,
  PERSONAL_RULE,
  PROFILE_MODEL,
  PROJECT_RULE,
  userOf,
} from "./agents.fixture.ts";
import { ANSWER, QUESTION } from "./model-server.fixture.ts";

describe.each(EVERY_AGENT)("launch %s", (name) => {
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

  it("carries a persona that is larger than an argument can be", async () => {
    const large = `${"Mind the gap. ".repeat(15_000)}The end.`;
    const { ask } = await userOf(name, { "home/.po/agents/ada/SOUL.md": large });
    expect((await ask()).text.includes(large)).toBe(true);
  });
});

describe("a model profile without an endpoint", () => {
  it.each([
    { name: "claude", backend: "anthropic", sent: { output_config: { effort: "low" }, max_tokens: 9000 } },
    { name: "codex", backend: "openai", sent: { reasoning: { effort: "low" } } },
    { name: "opencode", backend: "anthropic", sent: { output_config: { effort: "low" }, max_tokens: 9000 } },
    { name: "pi", backend: "anthropic", sent: { output_config: { effort: "low" }, max_tokens: 9000 } },
  ] as const)(
    "gives $name its model and settings, on the user's own login",
    async ({ name, backend, sent }) => {
      const profile = {
        id: "deep",
        backend,
        model: PROFILE_MODEL,
        reasoning_effort: "low",
        max_tokens: 9000,
      };
      const { ask } = await userOf(name, { "home/.po/models/deep.yaml": JSON.stringify(profile) });
      expect((await ask(["--model-profile", "deep"])).body).toMatchObject({ model: PROFILE_MODEL, ...sent });
    },
  );

  it("may name a model that OpenCode's catalogue lacks", async () => {
    const { ask } = await userOf("opencode", {
      "home/.po/models/deep.yaml": "{ id: deep, backend: anthropic, model: claude-of-next-year }",
    });
    expect((await ask(["--model-profile", "deep"])).model).toBe("claude-of-next-year");
  });

  it("is a notice in Gemini CLI where the persona names it, and is refused where the user does", async () => {
    const { ask, launch } = await userOf("gemini", adaWith("modelProfile: deep"));
    const notice = 'warning host-unsupported: Gemini CLI cannot take model profile "deep"';
    expect(await ask()).toMatchObject({ model: OWN_MODEL, stderr: expect.stringContaining(notice) });
    expect((await launch(["--model-profile", "deep"])).stderr).toContain("error host-unsupported");
  });
});

describe("a resumed conversation", () => {
  const BOB = { "home/.po/agents/bob/SOUL.md": "You are Bobbin." };
  const partsOf = ({ text }: { text: string }) =>
    [ANSWER, "You are Bobbin.", PERSONA].filter((part) => text.includes(part));

  it.each([
    { name: "claude", resume: ["--continue", "-p"] },
    { name: "claude", resume: ["-pc"] },
    { name: "opencode", resume: ["run", "-c"] },
    { name: "gemini", resume: ["-r", "latest", "-p"] },
    { name: "pi", resume: ["-c", "-p"] },
  ] as const)("gets the persona that was named, in $name $resume", async ({ name, resume }) => {
    const { ask, launch, server } = await userOf(name, BOB);
    await ask();
    await launch(["bob"], [...resume, QUESTION]);
    expect(partsOf(server.turn())).toEqual([ANSWER, "You are Bobbin."]);
  });

  it("loses its persona in Claude Code with --no-profile", async () => {
    const { ask } = await userOf("claude");
    await ask();
    expect(partsOf(await ask(["--no-profile"], ["-c"]))).toEqual([ANSWER]);
  });

  it("keeps its persona in Codex, with a notice, and naming one is refused", async () => {
    const { ask, launch, server } = await userOf("codex", BOB);
    const resume = ["exec", "resume", "--last", QUESTION];
    await ask(["bob"]);
    const sent = server.requests.length;
    expect(await launch(["ada"], resume)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('cannot take "ada"'),
    });
    expect(server.requests).toHaveLength(sent);
    expect((await launch([], resume)).stderr).toContain("keeps the persona that it began with");
    expect(partsOf(server.turn())).toEqual([ANSWER, "You are Bobbin."]);
  });

  it("may be resumed in Codex as the persona that it began as, by its id or as the last one", async () => {
    const { ask, launch, server } = await userOf("codex", BOB);
    const id = /session id: (\S+)/.exec((await ask(["bob"])).stderr)?.[1] ?? "";
    await ask(["ada"]);
    const statusOf = async (persona: string, which: string) =>
      (await launch([persona], ["exec", "resume", which, QUESTION])).status;
    expect([await statusOf("bob", "--last"), await statusOf("ada", id)]).toEqual([1, 1]);
    expect([await statusOf("bob", id), await statusOf("bob", "--last")]).toEqual([0, 0]);
    expect(partsOf(server.turn())).toEqual([ANSWER, "You are Bobbin."]);
  });
});
