// Two agents need a file in their own home folder.
import { readdirSync } from "node:fs";
import { runProcess } from "@po-profiles/testing";
import { expect, it, vi } from "vitest";
import { adaWith, PERSONA, userOf } from "./agents.fixture.ts";
import { QUESTION } from "./model-server.fixture.ts";

const oursIn = (folder: string) => readdirSync(folder).filter((name) => name.startsWith("po-launch-"));

it("keeps the text out of Codex's arguments, and removes its file", async () => {
  const { ask, server, tree } = await userOf("codex", { "home/.po/agents/ada/SOUL.md": "You are Ada." });
  server.willCall("exec_command", { cmd: "tr '\\0' ' ' < /proc/$PPID/cmdline", login: false });
  const { body } = await ask([], ["--sandbox", "danger-full-access"]);
  const { output } = body.input.find(({ type }) => type === "function_call_output");
  expect(output).toContain(QUESTION);
  expect(output).not.toContain("You are Ada.");
  expect(oursIn(tree.path("home/.codex"))).toEqual([]);
});

it("moves what Codex saves during a run into the user's settings, which keep their comments", async () => {
  const { launch, tree } = await userOf("codex");
  const before = `# Mine.\n${tree.read("home/.codex/config.toml").replace(/^projects.*/m, "")}`;
  tree.write({ "home/.codex/config.toml": before });
  await launch([], ["exec", "--trust", QUESTION]);
  const after = tree.read("home/.codex/config.toml");
  expect(after).toContain(before.trim());
  expect(after).not.toContain("You are Ada");
  expect((await launch(["--no-profile"])).stderr).toContain("sandbox: workspace-write");
});

it(
  "gives a background session of Claude Code the persona, its limits and its variables, for as long as it is listed",
  { timeout: 180_000 },
  async () => {
    const { launch, server, tree, options, runFolders } = await userOf("claude", adaWith("tools: Read"));
    const claude = (...args: string[]) => runProcess(["claude", ...args], options);
    const start = async () =>
      /backgrounded · (\w+)/.exec((await launch(["ada"], ["--bg", QUESTION])).stdout)?.[1] ?? "";
    const kept = () => oursIn(tree.path("home/.claude/po-profiles"));
    try {
      const first = await start();
      const { text, tools } = await vi.waitFor(server.turn, 60_000);
      expect([text.includes(PERSONA), tools.includes("Bash"), runFolders()]).toEqual([true, false, []]);

      const [firstFile] = kept();
      // The service is running by now, with the first launch's environment.
      tree.write({
        "home/.po/profiles.yaml":
          "profiles: { entries: { ada: { persona: agents/ada, env: { TONE: warm } } } }",
      });
      server.willCall("Bash", { command: 'echo "$TONE $(head -c 11 "$PO_PERSONA_FILE")"' });
      await launch(
        ["ada", "--all-tools"],
        ["--settings", '{"permissions":{"defaultMode":"dontAsk","allow":["Bash"]}}', "--bg", QUESTION],
      );
      await vi.waitUntil(() => server.requests.some(({ body }) => body.includes("warm You are Ada")), 60_000);
      expect(kept()).toContain(firstFile);
      await claude("stop", first);
      await claude("rm", first);
      await start();
      expect(kept()).not.toContain(firstFile);
    } finally {
      await claude("daemon", "stop", "--any");
    }
  },
);
