import { FOLDER, realTree, runCommand, upstreamIn } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { COMMAND } from "./installed.ts";
import { openTerminal } from "./terminal.ts";

const agent = (text) => `---\nname: a\n---\n${text}`;

async function withTeam() {
  const tree = realTree({ "repo/.git": FOLDER, home: FOLDER });
  const upstream = upstreamIn(tree, "team");
  upstream.publish({ "a.md": agent("Old.") });
  await runCommand(tree, ["add", upstream.url]);
  const open = (args, env = {}) =>
    openTerminal([COMMAND, ...args], { cwd: tree.path("repo"), env: { HOME: tree.path("home"), ...env } });
  const answer = async (command, question, reply) => {
    const terminal = open([command]);
    await terminal.waitFor(question);
    terminal.type(reply);
    terminal.press("Enter");
    return terminal.waitFor("[exit");
  };
  return {
    tree,
    upstream,
    open,
    answer,
    text: async () => (await runCommand(tree, ["prompt", "team/a"])).stdout,
  };
}

it("install shows the URL, and only a yes accepts it", async () => {
  const { tree, upstream, answer, text } = await withTeam();
  await runCommand(tree, ["trust", "--revoke"]);
  expect(await answer("install", "[y/N]", "")).toMatch(new RegExp(`team +${upstream.url}[^]*exit 1`));
  expect(await text()).toBe("");
  expect([await answer("install", "[y/N]", "y"), await text()]).toEqual([
    expect.stringContaining("[exit 0]"),
    "Old.\n",
  ]);
});

it("update shows the diff, and only a yes moves the pin", async () => {
  const { upstream, answer, text } = await withTeam();
  upstream.publish({ "a.md": agent("New.") });
  expect([await answer("update", "Update team? [y/N]", "n"), await text()]).toEqual([
    expect.stringMatching(/^team\/a\n[^]*-Old\.\n\+New\./),
    "Old.\n",
  ]);
  expect([await answer("update", "Update team? [y/N]", "y"), await text()]).toEqual([
    expect.stringContaining("[exit 0]"),
    "New.\n",
  ]);
});

it("a slow fetch shows what it is doing, and Ctrl-C ends it cleanly", async () => {
  const { tree, open } = await withTeam();
  const terminal = open(["add", "git@localhost:slow.git"], {
    GIT_SSH_COMMAND: "sleep 60 #",
    GIT_SSH_VARIANT: "ssh",
  });
  await terminal.waitFor("Fetching git@localhost:slow.git…");
  terminal.press("C-c");
  expect(await terminal.waitFor("[exit")).toMatch(/^error cancelled/);
  expect(tree.fs.readdirSync(tree.path("home/.local/share/po/collections"))).toEqual([
    expect.stringMatching(/^team-/),
  ]);
});
