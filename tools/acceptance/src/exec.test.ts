import { readdirSync } from "node:fs";
import { BUILT, FOLDER, realTree, runCommand, type TreeSpec } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";

const CATALOG = `
profiles:
  defaultProfile: ada
  entries:
    ada: { persona: agents/ada, env: { TONE: warm, ONLY_ADA: "$(id)" } }
    bob: { persona: agents/bob, env: { TONE: dry } }
    bound:
      persona: agents/bob
      integration: { provider: vault, organizationId: o, mailboxId: m, credentialRef: c, secrets: {} }
`;
const PRINT_ENV = [process.execPath, "-p", "JSON.stringify(process.env)"];

function user(more: TreeSpec = {}) {
  const tree = realTree({
    "home/.po/profiles.yaml": CATALOG,
    "home/.po/agents/ada/SOUL.md": "You are Ada.",
    "home/.po/agents/bob/SOUL.md": "You are Bob.",
    tmp: FOLDER,
    ...more,
  });
  const run = (args: string[], env = {}, input = "") =>
    runCommand(tree, args, { env: { TMPDIR: tree.path("tmp"), ...env }, input });
  const envOf = async (args: string[], env = {}) =>
    JSON.parse((await run([...args, ...PRINT_ENV], env)).stdout);
  return { tree, run, envOf, leftovers: () => readdirSync(tree.path("tmp")) };
}

describe("the command's surroundings", () => {
  it("has the persona's env as written, under the caller's own", async () => {
    expect(await user().envOf(["exec", "--"], { TONE: "mine" })).toMatchObject({
      TONE: "mine",
      ONLY_ADA: "$(id)",
      PO_PROFILE: "ada",
    });
  });

  it("has the persona file while it runs, and not afterwards", async () => {
    const { run, leftovers } = user();
    expect((await run(["exec", "--", "sh", "-c", 'cat "$PO_PERSONA_FILE"'])).stdout).toBe("You are Ada.");
    expect(leftovers()).toEqual([]);
  });

  it("gets its arguments with no shell, and its own flags with no --", async () => {
    const args = ["$TONE", "a b; c", "*", "", "--profile", "--", "--explain"];
    expect((await user().run(["exec", "printf", "[%s]", ...args])).stdout).toBe(
      args.map((arg) => `[${arg}]`).join(""),
    );
  });

  it("reads the caller's input", async () => {
    expect(await user().run(["exec", "--", "cat"], {}, "piped")).toMatchObject({
      stdout: "piped",
      stderr: "",
    });
  });

  it("replaces an outer run's persona", async () => {
    const inner = [process.execPath, `${BUILT}/po-profiles.js`, "exec", "--profile", "bob", "--"];
    const env = await user().envOf(["exec", "--", ...inner]);
    expect([env.PO_PROFILE, env.TONE, env.ONLY_ADA]).toEqual(["bob", "dry", undefined]);
  });

  it("has a PWD that follows -C", async () => {
    const { tree, envOf } = user();
    expect((await envOf(["-C", "../tmp", "exec", "--"], { PWD: tree.path("repo") })).PWD).toBe(
      tree.path("tmp"),
    );
  });
});

describe("what stops it", () => {
  it("is not a broken model profile or example, which it does not use", async () => {
    const { run } = user({
      "home/.po/agents/ada/profile.md": "---\nname: Ada\nmodelProfile: gone\nprefill: gone\n---\n",
    });
    expect((await run(["explain"])).status).toBe(1);
    expect(await run(["exec", "true"])).toMatchObject({ status: 0, stderr: "" });
    expect((await run(["exec", "--model-profile", "gone", "true"])).stderr).toContain(
      "passes on no model profile",
    );
  });

  it("is a persona with an integration, whose provider it names", async () => {
    const { run, leftovers } = user();
    const stderr = expect.stringMatching(/secret-provider-missing.*"vault"/);
    expect(await run(["exec", "--profile", "bound", "echo", "ran"])).toMatchObject({
      status: 1,
      stdout: "",
      stderr,
    });
    expect(leftovers()).toEqual([]);
  });

  it("is a repository's env, until it is trusted", async () => {
    const { run, envOf } = user({
      "repo/.po/profiles.yaml":
        "profiles: { defaultProfile: team, entries: { team: { persona: agents/team, env: { TONE: team } } } }",
      "repo/agents/team/SOUL.md": "Team.",
    });
    expect(await run(["exec", "echo", "ran"])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("approval-required"),
    });
    expect((await envOf(["exec", "--trust", "--"])).TONE).toBe("team");
  });

  it.each([
    ["no-such-program", "add its folder to PATH"],
    ["ls -l", "no shell is used"],
    ["", "no such program"],
    ["./plain.txt", "permission denied"],
  ])("is a program that cannot start: %j", async (program, said) => {
    const { run, leftovers } = user({ "repo/plain.txt": "" });
    const { status, stderr } = await run(["exec", "--", program]);
    expect(status).toBe(1);
    expect(stderr).toMatch(new RegExp(`^error launch-failed: [^]*${said}`));
    expect(leftovers()).toEqual([]);
  });

  it("is a missing command, as wrong usage", async () => {
    expect((await user().run(["exec", "--"])).status).toBe(2);
  });
});

describe("its end", () => {
  it.each([
    ["exit 42", { status: 42 }],
    ["kill -TERM $$", { signal: "SIGTERM" }],
    ["kill -INT $$", { signal: "SIGINT" }],
    ["kill -KILL $$", { signal: "SIGKILL" }],
    ["kill -PIPE $$", { status: 141 }],
  ])("is the command's after `%s`", async (script, ending) => {
    const { run, leftovers } = user();
    expect(await run(["exec", "--", "sh", "-c", script])).toMatchObject({ ...ending, stderr: "" });
    expect(leftovers()).toEqual([]);
  });

  it.each(["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"] as const)(
    "waits for a command that handles %s, and keeps the persona file for it",
    async (signal) => {
      const { run, leftovers } = user();
      const script = `
        process.on("${signal}", () => {
          console.log(fs.readFileSync(process.env.PO_PERSONA_FILE, "utf8"));
          process.exit(7);
        });
        console.log("ready");
        setTimeout(() => {}, 60_000);`;
      const running = run(["exec", "--", process.execPath, "-e", script]);
      await vi.waitFor(() => expect(running.output.stdout).toBe("ready\n"), 30_000);
      running.child.kill(signal);
      expect(await running).toMatchObject({ status: 7, stdout: "ready\nYou are Ada.\n" });
      expect(leftovers()).toEqual([]);
    },
  );
});
