// Each route to an agent's prompt is one that the user may be using too.
import { runProcess } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { OWN_MODEL, PERSONA, PERSONAL_RULE, PROJECT_RULE, userOf } from "./agents.fixture.ts";
import { QUESTION } from "./model-server.fixture.ts";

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

  it("gets the persona beside one of its own agents", async () => {
    const { ask } = await userOf("claude", {
      "repo/.claude/agents/own.md": `---\nname: own\ndescription: d\n---\n${MORE}`,
    });
    expect(found(await ask([], ["--agent", "own"]))).toEqual(["PERSONAL_RULE", "MORE", "PERSONA"]);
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

  it("keeps those of a worktree of a trusted repository", async () => {
    const { ask, tree, options } = await userOf("codex");
    const git = (...args: string[]) =>
      runProcess(["git", "-c", "user.name=t", "-c", "user.email=t@t", ...args], options);
    await git("commit", "--allow-empty", "-m", "start");
    await git("worktree", "add", tree.path("side"));
    tree.write({ "side/.codex/config.toml": instructions });
    expect(found(await ask([], ["--cd", tree.path("side")]))).toEqual(["MORE", "PERSONA"]);
  });

  it("keeps those of a project that exec --trust trusts, or whose root has a marker of the user's", async () => {
    const { launch, server, tree } = await userOf("codex", {
      "other/.marker": "",
      "other/.codex/config.toml": instructions,
      "other/below/file": "",
    });
    tree.write({
      "home/.codex/config.toml": `project_root_markers = [".marker"]\n${tree.read("home/.codex/config.toml")}`,
    });
    await launch([], ["exec", "--trust", "--skip-git-repo-check", "-C", tree.path("other/below"), QUESTION]);
    expect(found(server.turn())).toEqual(["MORE", "PERSONA"]);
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
  it("is refused in a folder that it does not trust, and the remedy works", async () => {
    const { ask, launch, tree } = await userOf("gemini");
    const rules = { [tree.root]: "TRUST_FOLDER", [tree.path("repo")]: "DO_NOT_TRUST" };
    tree.write({ "home/.gemini/trustedFolders.json": json(rules) });
    expect(await launch([])).toMatchObject({ status: 1, stderr: expect.stringContaining("-- --skip-trust") });
    expect(found(await ask([], ["--skip-trust"]))).toContain("PERSONA");
  });

  it("gets the persona wherever its own rules give trust", async () => {
    const { ask, configure, tree } = await userOf("gemini");
    tree.write({
      "home/.gemini/trustedFolders.json": `// mine\n${json({ [tree.path("home")]: "TRUST_PARENT" })}`,
    });
    expect(found(await ask())).toContain("PERSONA");
    tree.write({ "home/.gemini/trustedFolders.json": "{}" });
    configure("home/.gemini/settings.json", {
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
    });
    expect(found(await ask())).toContain("PERSONA");
  });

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
    expect(found(await ask())).toEqual(["PERSONAL_RULE", "PERSONA"]);
    expect(found(await ask([], ["--approve"]))).toEqual(["MORE", "PERSONA"]);
    tree.write({ "home/.pi/agent/trust.json": json({ [tree.root]: true }) });
    expect(found(await ask())).toEqual(["MORE", "PERSONA"]);
    expect(found(await ask([], ["--no-approve"]))).toEqual(["PERSONAL_RULE", "PERSONA"]);
  });
});
