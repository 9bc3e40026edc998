import { example } from "@po-profiles/testing";
import { expect, it } from "vitest";
import type { Terminal } from "../terminal.ts";
import { installPi, LIBRARY, PERSONAS, UNAPPROVED } from "./pi.fixture.ts";

async function submit(terminal: Terminal, text: string) {
  terminal.type(text);
  await terminal.waitFor(text);
  terminal.press("Enter");
}

it("shows the persona, completes its name, switches by name and by the picker, and cleans up", async () => {
  const pi = await installPi(PERSONAS);
  const terminal = pi.tui(["--profile", "ada", "One"]);
  await terminal.waitFor(/Reply 1\..*^ada \(Ada Lovelace\)/ms);

  terminal.type("/profile b");
  await terminal.waitFor("→ bob");
  terminal.press("Tab");
  await terminal.waitFor("/profile bob");
  terminal.press("Enter");
  await terminal.waitFor(/Reloaded.*^bob/ms);
  await submit(terminal, "Two");
  await terminal.waitFor("Reply 2.");

  await submit(terminal, "/profile");
  await terminal.waitFor(/→ ada \(Ada Lovelace\)\s+bob \[current\]\s+No persona/);
  terminal.press("Enter");
  await terminal.waitFor(/Reply 2\..*Reloaded.*^ada \(Ada Lovelace\)/ms);
  await submit(terminal, "Three");
  await terminal.waitFor("Reply 3.");
  expect(pi.sent().map(({ personas }) => personas)).toEqual([["ada"], ["bob"], ["ada"]]);

  terminal.press("C-d");
  await terminal.waitFor("[exit 0]");
  expect(pi.runFolders()).toEqual([]);
});

it("takes only a yes for approval, and not a prompt that was typed ahead", async () => {
  const pi = await installPi(UNAPPROVED);
  const declining = pi.tui(["One"]);
  await declining.waitFor('env.TONE = "warm"');
  await submit(declining, "fix the json");
  await declining.waitFor(/starts with no persona.*Reply 1\./s);

  const approving = pi.tui(["Two"]);
  await approving.waitFor("Type yes");
  await submit(approving, "yes");
  await approving.waitFor("Reply 2.");
  expect(pi.sent().map(({ personas }) => personas)).toEqual([[], ["house"]]);
});

it("says that a resumed persona has changed", async () => {
  const pi = await installPi(PERSONAS);
  await pi.run(["--profile", "bob", "-p", "One"]);
  pi.tree.write({ "home/.po/agents/bob/SOUL.md": "You are PERSONA-robert" });
  expect(await pi.tui(["--continue", "Two"]).waitFor("Reply 2.")).toContain('"bob" has changed');
  expect(pi.lastSent()?.personas).toEqual(["robert"]);
});

it("gives a refused prompt back to the editor", async () => {
  const pi = await installPi({ [`${LIBRARY}/config.json`]: "{" });
  const terminal = pi.tui(["Keep these words"]);
  await terminal.waitFor(/prefill-failed.*Keep these words/s);
  pi.tree.fs.rmSync(pi.tree.path(LIBRARY), { recursive: true });
  terminal.press("Enter");
  await terminal.waitFor("Reply 1.");
  expect(pi.sent()).toMatchObject([{ turns: ["user: Keep these words"] }]);
});

it("edits an example in the menu, and keeps the white space around its text", async () => {
  const pi = await installPi({ ...example(LIBRARY, "brief"), [`${LIBRARY}/brief/user.md`]: "  Why?\n\n" });
  const terminal = pi.tui(["Hello"]);
  await terminal.waitFor("Reply 1.");
  await submit(terminal, "/prefill");
  await terminal.waitFor("Manage bindings");
  terminal.press("Down", "Down", "Enter");
  await terminal.waitFor(/→ brief/);
  terminal.press("Enter");
  await terminal.waitFor("Edit which part?");
  terminal.press("Enter");
  await terminal.waitFor("Why?");
  await submit(terminal, " And how?");
  await terminal.waitFor("Saved brief.");
  expect(pi.tree.read(`${LIBRARY}/brief/user.md`)).toBe("  Why? And how?\n\n");
});
