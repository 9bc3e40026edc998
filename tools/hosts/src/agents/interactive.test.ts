import { expect, it } from "vitest";
import { PERSONA, userOf } from "./agents.fixture.ts";
import { ANSWER, QUESTION } from "./model-server.fixture.ts";

it.each([
  { name: "claude", args: [QUESTION] },
  { name: "codex", args: [QUESTION] },
  { name: "opencode", args: ["--prompt", QUESTION] },
  { name: "pi", args: [QUESTION] },
] as const)("gives $name the persona in a terminal", async ({ name, args }) => {
  const { open, server } = await userOf(name);
  await open([], [...args]).waitFor(ANSWER);
  await expect.poll(() => server.turn().text.includes(PERSONA), { timeout: 30_000 }).toBe(true);
});

it("gives gemini the persona in a terminal, even if the user does not trust the persona's folder", async () => {
  const { open, server, tree } = await userOf("gemini");
  const terminal = open();
  await terminal.waitFor("Do you trust the following folders");
  terminal.press("Escape");
  await terminal.waitFor("Type your message");
  terminal.type(QUESTION);
  await terminal.waitFor(QUESTION);
  // An Enter that comes right after other keys counts as part of a paste.
  await expect
    .poll(() => (terminal.press("Enter"), terminal.screen()), { timeout: 30_000, interval: 500 })
    .toContain(ANSWER);
  expect(server.turn().text.includes(PERSONA)).toBe(true);
  expect(tree.read("home/.gemini/trustedFolders.json")).not.toContain("po-run-");
});

it("hands the terminal back with the agent's status, and removes the persona file", async () => {
  const { open, runFolders } = await userOf("pi");
  const terminal = open([], [QUESTION]);
  await terminal.waitFor(ANSWER);
  expect(runFolders()).not.toEqual([]);
  terminal.press("C-d");
  await terminal.waitFor("[exit 0]");
  expect(runFolders()).toEqual([]);
});
