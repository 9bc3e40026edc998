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
  await terminal.waitFor(/ada \(Ada Lovelace\)\s+→ bob \[current\]\s+No persona/);
  terminal.press("Up", "Enter");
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

it("edits an example in the menu, keeps the white space around its text, and says at once what follows", async () => {
  const pi = await installPi({ ...example(LIBRARY, "brief"), [`${LIBRARY}/brief/user.md`]: "  Why?\n\n" });
  const terminal = pi.tui(["--prefill", "brief", "Hello"]);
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
  await terminal.waitFor(/Saved brief\..*example is no longer sent/s);
  expect(pi.tree.read(`${LIBRARY}/brief/user.md`)).toBe("  Why? And how?\n\n");
});

it("finds one of 1,000 personas by a misspelt word, previews it, and opens on the current one", async () => {
  const persona = (name: string, header: string) => [
    `home/.po/agents/${name}/profile.md`,
    `---\nname: ${name}\n${header}\n---\nYou are PERSONA-${name}`,
  ];
  const pi = await installPi({
    "home/.po/profiles.yaml": "profiles: { roots: [agents] }",
    ...Object.fromEntries([
      ...Array.from({ length: 998 }, (_, index) =>
        persona(`p${100 + index}`, `description: Does job ${index}`),
      ),
      persona("guard", "description: Audits Kubernetes clusters\ntools: Read, WebFetch"),
      persona("wide", `description: ${"猫 👩‍💻 é ❤️ ".repeat(100)}`),
    ]),
  });
  const terminal = pi.tui(["--profile", "p700", "One"]);
  await terminal.waitFor("Reply 1.");
  await submit(terminal, "/profile");
  await terminal.waitFor(/p699\s+→ p700 \[current\]\s+p701.*Does job 600\s+Tools: all.*of 1001/s);
  terminal.type("wide");
  await terminal.waitFor(/→ wide.*猫.*…/s);
  terminal.press("C-u");
  terminal.type("kuberntes");
  await terminal.waitFor(/→ guard\s+Audits Kubernetes clusters\s+Tools: no edit, no shell\s+1 of 1\./);
  terminal.press("Enter");
  await terminal.waitFor(/Reloaded.*^guard/ms);
  await submit(terminal, "Two");
  await terminal.waitFor("Reply 2.");
  expect(pi.lastSent()).toMatchObject({ personas: ["guard"], tools: "find grep ls read" });
});

it("opens the example picker on the current example, and narrows it as the user types", async () => {
  const pi = await installPi({
    ...example(LIBRARY, "brief"),
    ...example(LIBRARY, "long"),
    ...example(LIBRARY, "formal"),
  });
  const terminal = pi.tui(["--prefill", "long", "/prefill use"]);
  await terminal.waitFor("→ long (Name of long) [current]");
  terminal.type("fromal");
  await terminal.waitFor(/→ formal.*1 of 1\./s);
  terminal.press("Enter");
  await terminal.waitFor("formal (your choice)");
  await submit(terminal, "Hello");
  await terminal.waitFor("Reply 1.");
  expect(pi.lastSent()?.turns[0]).toBe("user: Question of formal");
});
