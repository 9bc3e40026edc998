import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BUILT, DATA, FOLDER, realTree, runCommand, upstreamIn } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import { runProgram } from "./program.fixture.ts";

// An archive of five public, MIT-licensed collections, which CONTRIBUTING.md names.
const ARCHIVE = process.env.PO_PROFILES_COLLECTIONS;
const FILE = "repo/.po/collections.yaml";
const STORES = `${DATA}/collections`;
const agent = (text, ...keys) => `---\n${["description: Reviews code", ...keys].join("\n")}\n---\n${text}`;
const personasIn = async (tree, options) =>
  JSON.parse((await runCommand(tree, ["list", "--json"], options)).stdout).personas;

it("runs the manual's first example, and reads its collections.yaml", async () => {
  const page = readFileSync(join(BUILT, "../docs/collections.md"), "utf8");
  const blockOf = (language) => new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "m").exec(page)[1];
  const tree = realTree({ "repo/.git": FOLDER, "bin/claude": '#!/bin/sh\ncat "$PO_PERSONA_FILE"' });
  const upstream = upstreamIn(tree, "volt");
  upstream.publish({ "categories/quality/code-reviewer.md": agent("You review.") });
  tree.write({
    "home/.gitconfig": `[url "${upstream.url}"]\ninsteadOf = https://github.com/VoltAgent/awesome-claude-code-subagents`,
  });
  tree.fs.chmodSync(tree.path("bin/claude"), 0o755);

  const printed = [];
  for (const line of blockOf("sh").trim().split("\n"))
    printed.push(
      (
        await runCommand(tree, line.split(" ").slice(1), {
          env: { PATH: `${tree.path("bin")}:${process.env.PATH}` },
        })
      ).stdout,
    );
  expect(printed).toEqual([
    expect.stringContaining("1 persona"),
    expect.stringContaining("volt/code-reviewer"),
    expect.stringContaining("You review."),
  ]);

  tree.write({ [FILE]: blockOf("yaml") });
  expect((await runCommand(tree, ["collections"])).stdout).toMatch(
    /^volt +repository +not installed +main at c9e51ec.*\nmine +repository +missing/,
  );
});

it("asks for --yes where there is no terminal, and shows the update either way", async () => {
  const tree = realTree({ "repo/.git": FOLDER });
  const upstream = upstreamIn(tree, "team");
  const run = (...args) => runCommand(tree, args);
  upstream.publish({ "a.md": agent("Old.", "tools: Read") });
  await run("add", upstream.url);
  await run("trust", "--revoke");
  expect(await run("prompt", "team/a")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('run "po-profiles install"'),
  });
  expect(await run("install")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(upstream.url),
    stderr: expect.stringContaining("--yes"),
  });
  expect([(await run("install", "--yes")).status, (await run("update", "--check")).status]).toEqual([0, 0]);

  upstream.publish({ "a.md": agent("New\x1b[2J.", "tools: Read, Bash") });
  const shown = expect.stringMatching(
    /-Old\.\n\+New<U\+001B>[^]*1 changed[^]*it gains shell\n.*hidden characters: U\+001B/,
  );
  expect(await run("update", "--check")).toMatchObject({ status: 1, stdout: shown, stderr: "" });
  expect(await run("update")).toMatchObject({
    status: 1,
    stdout: shown,
    stderr: expect.stringContaining("--yes"),
  });
  expect((await run("prompt", "team/a")).stdout).toBe("Old.\n");
  expect(await run("update", "--yes")).toMatchObject({ status: 0, stdout: shown });
  expect([(await run("remove", "team")).status, await personasIn(tree)]).toEqual([0, []]);
});

it.each(["SIGINT", "SIGKILL"])(
  "keeps the old pin and text after %s during a fetch, and leaves no scratch for long",
  async (signal) => {
    // In place of ssh: it serves the repository, but stalls a download for as long as the file `stall` is there.
    const ssh = `cd "$HOME"; if [ -e stall ] && ls -d "../${STORES}"/.fetching* >/dev/null 2>&1; then touch stalled; while [ -e "$HOME/stall" ]; do sleep 0.05; done; exit 1; fi; exec git upload-pack ../team`;
    const tree = realTree({ "repo/.git": FOLDER, ssh });
    const upstream = upstreamIn(tree, "team");
    const run = (...args) =>
      runCommand(tree, args, {
        env: { GIT_SSH_COMMAND: `env -u GIT_DIR sh ${tree.path("ssh")}`, GIT_SSH_VARIANT: "ssh" },
      });
    const scratch = () => tree.fs.readdirSync(tree.path(STORES)).filter((name) => name.startsWith("."));
    upstream.publish({ "a.md": agent("Old.") });
    await run("add", "git@localhost:team.git");
    upstream.publish({ "a.md": agent("New.") });

    tree.write({ "home/stall": "" });
    const updating = run("update", "--yes");
    await vi.waitFor(() => tree.read("home/stalled"), 60_000);
    updating.child.kill(signal);
    const { stderr } = await updating;
    tree.fs.rmSync(tree.path("home/stall"));
    expect([stderr.includes("cancelled"), scratch().length]).toEqual(
      signal === "SIGINT" ? [true, 0] : [false, 1],
    );
    expect((await run("prompt", "team/a")).stdout).toBe("Old.\n");

    await run("update", "--yes");
    expect([(await run("prompt", "team/a")).stdout, scratch()]).toEqual(["New.\n", []]);
  },
);

it.each(["SIGINT", "SIGKILL"])(
  "completes an import that %s cut short, and lists nothing else",
  async (signal) => {
    const names = Array.from({ length: 300 }, (_, index) => `a${1000 + index}`);
    const tree = realTree({
      "repo/.git": FOLDER,
      ...Object.fromEntries(names.map((name) => [`in/${name}.md`, agent(name)])),
    });
    const importing = runCommand(tree, ["import", "../in"]);
    await vi.waitFor(() => tree.read("repo/agents/a1000/profile.md"), { timeout: 60_000, interval: 1 });
    importing.child.kill(signal);
    await importing;
    expect((await runCommand(tree, ["import", "../in"])).status).toBe(0);
    expect((await personasIn(tree)).map(({ name, text }) => [name, text])).toEqual(
      names.map((name) => [name, name]),
    );
  },
);

describe.runIf(ARCHIVE)("public collections", () => {
  function unpacked(folder) {
    const tree = realTree({ "repo/.git": FOLDER });
    execFileSync("tar", ["-xzf", ARCHIVE, "-C", tree.root]);
    const { url, git } = upstreamIn(tree, folder);
    const commit = () => [git(["add", "--all"]), git(["commit", "--quiet", "--message=all"])];
    commit();
    return { tree, url, git, commit };
  }

  /** The body of a persona's file, cut out without the product's parsers. */
  function bodyAt(path) {
    const text = readFileSync(
      /\.(?:md|toml)$/.test(path) ? path : join(path, "system.md"),
      "utf8",
    ).replaceAll("\r\n", "\n");
    if (path.endsWith(".toml"))
      return /developer_instructions = """([^]*?)"""/
        .exec(text)[1]
        .replaceAll(/\\(["\\])/g, "$1")
        .trim();
    return (path.endsWith(".md") ? text.slice(text.indexOf("\n---\n") + 5) : text).trim();
  }

  it.each([
    ["volt", ["--path", "categories"], 158],
    ["wshobson", [], 202],
    ["codex", [], 172],
    ["fabric", [], 225],
    ["agency", [], 185],
  ])("finds the personas of %s with every body intact, and imports them all", async (name, flags, count) => {
    const { tree, url } = unpacked(name);
    expect((await runCommand(tree, ["add", url, ...flags])).stdout).toContain(`: ${count} personas.`);
    const personas = await personasIn(tree);
    expect(personas).toHaveLength(count);
    expect(
      personas.filter(({ text, source }) => text !== bodyAt(source.path)).map((persona) => persona.name),
    ).toEqual([]);
    const readOnly = personas.filter(({ meta }) => meta.sandbox_mode === "read-only");
    expect(readOnly.map(({ allows }) => allows.edit)).toEqual(Array(name === "codex" ? 98 : 0).fill(false));

    await runCommand(tree, ["import", join("..", name, flags[1] ?? "")]);
    const summary = (list) => list.map(({ digest, allows }) => JSON.stringify([digest, allows])).toSorted();
    expect(summary((await personasIn(tree)).filter(({ source }) => source.kind !== "collection"))).toEqual(
      summary(personas),
    );
  });

  it("updates volt from 128 personas to 158", async () => {
    const { tree, url, git, commit } = unpacked("volt-old");
    expect((await runCommand(tree, ["add", url, "--as", "volt", "--path", "categories"])).stdout).toContain(
      "128 personas",
    );
    git(["rm", "-r", "--quiet", "."]);
    tree.fs.cpSync(tree.path("volt"), tree.path("volt-old"), { recursive: true });
    commit();
    expect((await runCommand(tree, ["update", "--yes"])).stdout).toContain("30 added, 128 changed");
    const personas = await personasIn(tree);
    expect(personas).toHaveLength(158);
    expect(personas.find(({ name }) => name === "volt/security-auditor").allows).toEqual({
      edit: false,
      shell: false,
      web: false,
    });
  });
});

it("serves a fetched collection from a snapshot with no file access, and follows an update", async () => {
  const tree = realTree({ "repo/.git": FOLDER });
  const upstream = upstreamIn(tree, "team");
  upstream.publish({ "x/a.md": agent("Old."), "broken.md": agent("", "tools: [") });
  await runCommand(tree, ["add", upstream.url]);
  upstream.publish({ "x/a.md": agent("New.") });
  const { stdout, stderr } = await runProgram(
    tree,
    `const { updateCollections } = await import(${JSON.stringify(pathToFileURL(join(BUILT, "authoring.js")))});
    let calls = 0, changed;
    const counted = new Proxy(fs, { get: (_, name) => ((calls += 1), fs[name]) });
    const live = await po.createProfileRuntime({ fs: counted }).snapshot({ watch: true, onChange: () => changed?.() });
    const text = (profile) => live.resolve({ profile }).then(({ persona }) => persona.text, ({ code }) => code);
    calls = 0;
    console.log(await text("team/a"), await text("team/x/a"), await text("team/broken"), await text("team/no"), calls);
    await updateCollections([], { confirm: () => true });
    while ((await text("team/a")) === "Old.") await new Promise((resume) => (changed = resume));
    console.log(await text("team/a"));
    await live.close();`,
  );
  expect(stdout + stderr).toBe("Old. Old. invalid-persona profile-not-found 0\nNew.\n");
});
