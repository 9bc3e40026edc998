// Each route to an agent's prompt is one that the user may be using too.
import { describe, expect, it } from "vitest";
import { OWN_MODEL, PERSONA, PERSONAL_RULE, PROJECT_RULE, userOf } from "./agents.fixture.ts";

const MORE = "One more rule is patience.";
const json = JSON.stringify;
const found = ({ text }: { text: string }) =>
  Object.entries({ PERSONAL_RULE, MORE, PERSONA }).flatMap(([name, rule]) =>
    text.includes(rule) ? [name] : [],
  );

describe("Claude Code", () => {
  it.each([
    ["--append-system-prompt", MORE],
    ["--append-system-prompt-file", "more.md"],
  ])("keeps the user's %s", async (...args) => {
    const { ask } = await userOf("claude", { "repo/more.md": MORE });
    expect(json((await ask([], args)).body.system)).toContain(json(`${MORE}\n\n${PERSONA}`).slice(1, -1));
  });

  it("gets the profile's effort, and the user's own model in place of the profile's", async () => {
    const { ask } = await userOf("claude", {
      "home/.po/agents/ada/profile.md": "---\nname: Ada\nmodelProfile: deep\n---\n",
    });
    expect((await ask()).body.output_config.effort).toBe("low");
    expect((await ask([], ["--model", OWN_MODEL])).model).toBe(OWN_MODEL);
  });
});

describe("Codex", () => {
  const instructions = `developer_instructions = ${json(MORE)}`;

  it.each([
    ["a profile", { "home/.codex/work.config.toml": instructions }, ["-p", "work"]],
    ["a trusted project", { "repo/.codex/config.toml": instructions }, []],
    ["an argument", {}, ["-c", instructions]],
    ["an argument with no quotes", {}, [`--config=developer_instructions=${MORE}`]],
  ])("keeps the developer_instructions that win: those of %s", async (_, files, args) => {
    const { ask } = await userOf("codex", files);
    expect(found(await ask([], args))).toEqual(["MORE", "PERSONA"]);
  });

  it("does not bring in those of a project that it does not trust", async () => {
    const { ask, tree } = await userOf("codex", { "repo/.codex/config.toml": instructions });
    tree.write({
      "home/.codex/config.toml": tree.read("home/.codex/config.toml").replace(/^projects.*/m, ""),
    });
    const turn = await ask();
    expect(found(turn)).toEqual(["PERSONAL_RULE", "PERSONA"]);
    expect(turn.stderr).toContain(".codex/config.toml warning host-unsupported");
  });

  it("gets the profile's effort", async () => {
    const { ask } = await userOf("codex");
    expect((await ask(["--model-profile", "deep"])).body.reasoning.effort).toBe("low");
  });
});

describe("OpenCode", () => {
  it("keeps the user's inline settings, with their own substitutions", async () => {
    const { ask } = await userOf("opencode", { "home/more.md": MORE });
    const turn = await ask([], [], {
      OPENCODE_CONFIG_CONTENT: json({ instructions: ["{env:HOME}/more.md"] }),
    });
    expect(found(turn)).toEqual(["PERSONAL_RULE", "MORE", "PERSONA"]);
  });
});

describe("Gemini CLI", () => {
  it("gets a persona with no import unfenced, whatever the user calls context files", async () => {
    const { ask, tree } = await userOf("gemini", {
      "home/.po/agents/ada/SOUL.md": MORE,
      "repo/AGENTS.md": PROJECT_RULE,
    });
    const settings = JSON.parse(tree.read("home/.gemini/settings.json"));
    tree.write({ "home/.gemini/settings.json": json({ ...settings, context: { fileName: "AGENTS.md" } }) });
    expect((await ask()).text.includes(`GEMINI.md ---\n${MORE}\n---`)).toBe(true);
  });
});

describe("Pi", () => {
  it("keeps the user's --append-system-prompt, which replaces their file as it always does", async () => {
    const { ask } = await userOf("pi");
    expect(found(await ask([], ["--append-system-prompt", MORE]))).toEqual(["MORE", "PERSONA"]);
  });

  it("keeps a project's APPEND_SYSTEM.md only if it trusts the project", async () => {
    const { ask, tree } = await userOf("pi", { "repo/.pi/APPEND_SYSTEM.md": MORE });
    const undecided = await ask();
    expect(found(undecided)).toEqual(["PERSONAL_RULE", "PERSONA"]);
    expect(undecided.stderr).toContain(".pi/APPEND_SYSTEM.md warning host-unsupported");
    expect(found(await ask([], ["--approve"]))).toEqual(["MORE", "PERSONA"]);
    tree.write({ "home/.pi/agent/trust.json": json({ [tree.root]: true }) });
    expect(found(await ask())).toEqual(["MORE", "PERSONA"]);
    expect(found(await ask([], ["--no-approve"]))).toEqual(["PERSONAL_RULE", "PERSONA"]);
  });
});
