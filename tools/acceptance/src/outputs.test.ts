import { existsSync } from "node:fs";
import { join } from "node:path";
import { BUILT, example, FOLDER, realTree, runCommand, runProcess } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { REPO, ROOTS } from "./program.fixture.ts";

const entryWith = (value) => ({
  [REPO]: `profiles: { writer: { persona: agents/writer, env: { BRAND: "${value}" } } }`,
  "repo/agents/writer/SOUL.md": "You write.",
});

/** Runs a shell line in which `po` is the command. */
function inShell(tree, line) {
  const script = `po() { "$NODE" "$PO" "$@"; }; ${line}`;
  return runProcess(["sh", "-c", script], {
    cwd: tree.path("repo"),
    env: { HOME: tree.path("home"), NODE: process.execPath, PO: join(BUILT, "po-profiles.js") },
  });
}

describe("a reader that has gone", () => {
  it("leaves exec's child its persona file and its exit status", async () => {
    const tree = realTree({
      [REPO]: ROOTS,
      "repo/agents/a/profile.md": "---\nname: A\nicon: absent.png\n---\ntext",
    });
    const child = 'sleep 0.3; test -f "$PO_PERSONA_FILE" && exit 7';
    const running = runCommand(tree, ["exec", "--profile", "a", "--", "sh", "-c", child]);
    running.child.stderr.destroy();
    expect((await running).status).toBe(7);
  });

  it("is no failure for list, with warnings on the same pipe", async () => {
    const personas = Array.from({ length: 1500 }, (_, index) => [
      `repo/agents/p${index}/profile.md`,
      "---\nname: A\nicon: absent.png\ndescription: Use for: this\n---\ntext",
    ]);
    const tree = realTree({ [REPO]: ROOTS, ...Object.fromEntries(personas) });
    const { stderr } = await inShell(tree, '{ po list 2>&1; echo "exit $?" >&2; } | head -1');
    expect(stderr).toBe("exit 0\n");
  });
});

describe.each([[[]], [["--json"]]])("trust --yes %j", (flags) => {
  const pending = async (tree) => JSON.parse((await runCommand(tree, ["trust", "--json"])).stdout).length;

  it("prints what it approves, with a look-alike letter spelled out", async () => {
    const tree = realTree(entryWith("\u0430cme"));
    const { stdout } = await runCommand(tree, ["trust", "--yes", ...flags]);
    expect([stdout, await pending(tree)]).toEqual([expect.stringContaining('"\\u0430cme"'), 0]);
    expect(flags.length === 0 || JSON.parse(stdout).length === 1).toBe(true);
  });

  it("approves nothing where its output is closed", async () => {
    const tree = realTree(entryWith("acme"));
    const running = runCommand(tree, ["trust", "--yes", ...flags]);
    running.child.stdout.destroy();
    expect(await running).toMatchObject({ status: 1, stderr: expect.stringContaining("not approved") });
    expect(await pending(tree)).toBe(1);
  });

  it.runIf(existsSync("/dev/full"))("approves nothing where its output is full", async () => {
    const tree = realTree(entryWith("acme"));
    const { status } = await inShell(tree, `po trust --yes ${flags.join(" ")} >/dev/full`);
    expect([status, await pending(tree)]).toEqual([1, 1]);
  });

  it("does not approve what is too long to review", async () => {
    const tree = realTree(entryWith("ab".repeat(10_000)));
    const { status } = await runCommand(tree, ["trust", "--yes", ...flags]);
    expect([status, await pending(tree)]).toEqual([1, 1]);
  });
});

it("lists 300 personas that extend a 1 MB parent as JSON, within a heap of 256 MB", async () => {
  const children = Array.from({ length: 300 }, (_, index) => [
    `repo/agents/p${index}/profile.md`,
    "---\nextends: base\n---\nown",
  ]);
  const tree = realTree({
    [REPO]: ROOTS,
    "repo/agents/base/SOUL.md": "x".repeat(1_000_000),
    ...Object.fromEntries(children),
  });
  const line = `export NODE_OPTIONS=--max-old-space-size=256; po list --json | grep -c 'nown",$'`;
  expect(await inShell(tree, line)).toMatchObject({ stdout: "300\n", stderr: "" });
});

it.each([["list"], ["check"], ["explain", "writer"]])(
  "gives the command's hints in %s --json",
  async (...args) => {
    const { stdout } = await runCommand(realTree(entryWith("acme")), [...args, "--json"]);
    expect(stdout).toContain("po-profiles trust");
    expect(stdout).not.toContain("pendingGrants");
  },
);

it("names --repository where the example to edit is the repository's", async () => {
  const tree = realTree({ "repo/.git": FOLDER, ...example("repo/.po/prefills", "team") });
  expect(await runCommand(tree, ["prefill", "edit", "team", "--name", "Team"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("add --repository"),
  });
});
