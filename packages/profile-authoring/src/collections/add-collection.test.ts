import { codeOf, failureOf, link, loopbackServer, PNG, skipOnWindows, spyOn } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import { agent, FILE, readerAt, stored, STORES, withUpstream } from "./collections.fixture.ts";
import { addCollection, listCollections, removeCollection } from "./index.ts";

const ONE = { "a.md": agent("A.") };

it("pins a repository's commit, and counts what it leaves by cause", async () => {
  const { tree, upstream, commit, options, texts } = withUpstream({
    "cat/a.md": agent("A."),
    "cat/b/SOUL.md": "B.",
    "cat/b/IDENTITY.md": "Me.",
    "cat/README.md": "",
    "cat/notes.md": "",
    "cat/big.md": agent("x".repeat(1024 * 1024)),
    "other.md": agent("Other."),
  });
  expect(
    await addCollection(upstream.url, { ...options, paths: ["cat"], include: ["IDENTITY.md"] }),
  ).toMatchObject({
    name: "team",
    commit,
    personas: ["team/a", "team/b"],
    left: [
      { cause: "unreadable", paths: ["cat/big.md"] },
      { cause: "no-header", paths: ["cat/notes.md"] },
      { cause: "readme", paths: ["cat/README.md"] },
    ],
  });
  expect(await texts()).toEqual({ "team/a": "A.", "team/b": "B.\n\nMe." });
  expect(JSON.parse(tree.read("repo/.po/collections.schema.json")).title).toBe("CollectionsDocument");

  tree.write({ [FILE]: tree.read(FILE).replace("[cat]", "[other.md]") });
  expect(await texts()).toEqual({ "team/other": "Other." });
});

it("reads no other persona's file, and lists no folder of the collection, to select one", async () => {
  const { tree, upstream, options } = withUpstream({
    "x/a.md": agent("A."),
    "y/a.md": agent("Y."),
    "x/b.md": agent("B."),
  });
  await addCollection(upstream.url, options);
  const touched = [];
  const fs = spyOn(
    tree.fs,
    (call, path) => /readdir|open/.test(call) && path.includes(STORES) && touched.push(path),
  );
  expect((await readerAt({ ...options, fs }).select("team/x/a")).text).toBe("A.");
  expect(touched.map((path) => path.split(/[0-9a-f]{40}\//)[1])).toEqual(["@index.json", "x/a.md"]);
});

it("fetches a persona's icon", async () => {
  const { upstream, options, select } = withUpstream({
    "a/profile.md": agent("A.", "icon: img/a.png"),
    "a/img/a.png": PNG,
  });
  await addCollection(upstream.url, options);
  expect((await select("team/a")).icon).toMatch(/^data:image\/png/);
});

it("takes OWNER/REPOSITORY for GitHub, through the user's own git settings", async () => {
  const { tree, upstream, options } = withUpstream(ONE);
  tree.write({ "home/.gitconfig": `[url "${upstream.url}"]\ninsteadOf = https://github.com/acme/agents\n` });
  await addCollection("acme/agents", { ...options, personal: true });
  expect(await listCollections(options)).toMatchObject([
    {
      name: "agents",
      scope: "personal",
      source: "https://github.com/acme/agents",
      state: "ready",
      personas: 1,
    },
  ]);
});

it.each([
  ["repo/vendor/x", "vendor/x", "vendor/x"],
  ["home/.claude/agents", "~/.claude/agents", "~/.claude/agents"],
  ["home/x", "../home/x", "~/x"],
])("adds the folder %s, which then needs no approval", async (folder, source, written) => {
  const { tree, options, texts } = withUpstream({}, { [`${folder}/a.md`]: agent("A.") });
  await addCollection(source, { ...options, as: "c" });
  expect([await texts(), tree.read(FILE)]).toEqual([
    { "c/a": "A." },
    expect.stringContaining(`folder: ${written}\n`),
  ]);
});

describe("a fetched repository", () => {
  it("has no hook or filter run, no link written, and no line end changed", async () => {
    const { tree, upstream, options, texts, select } = withUpstream({
      "cat/a.md": agent("A."),
      "a.md": link("cat/a.md"),
      "secret.md": link("/private.md"),
      ".gitattributes": "* filter=mark",
    });
    skipOnWindows("the hook needs sh, and paths without backslashes");
    const mark = `touch ${tree.path("ran")}`;
    tree.write({
      "private.md": agent("Secret."),
      "home/.gitconfig": `[core]\nhooksPath = ${tree.path("hooks")}\nautocrlf = true\n[filter "mark"]\nsmudge = ${mark}\n`,
      "hooks/reference-transaction": `#!/bin/sh\n${mark}`,
    });
    tree.fs.chmodSync(tree.path("hooks/reference-transaction"), 0o755);
    expect((await addCollection(upstream.url, options)).left).toMatchObject([
      { cause: "link", paths: ["a.md", "secret.md"] },
    ]);
    expect([await texts(), tree.fs.existsSync(tree.path("ran"))]).toEqual([{ "team/a": "A." }, false]);
    expect(tree.fs.readFileSync((await select("team/a")).source.path, "utf8")).toBe(agent("A."));
    expect(
      stored(tree).filter((path) => tree.fs.lstatSync(tree.path(`${STORES}/${path}`)).isSymbolicLink()),
    ).toEqual([]);
  });

  it("keeps personas whose paths some systems cannot hold, under other file names", async () => {
    const names = ["x\\..\\..\\up", "aux", "a:b", "@index.json/x", "new\nline"];
    const { tree, upstream, options, select } = withUpstream(
      Object.fromEntries(names.map((name) => [`${name}.md`, agent(name)])),
    );
    await addCollection(upstream.url, options);
    for (const name of names) expect((await select(`team/${name}`)).text).toBe(name);
    expect(stored(tree).filter((path) => path.endsWith(".md") && !/@renamed\/\d\.md$/.test(path))).toEqual(
      [],
    );
  });

  it("is fetched into our own repository, even from a git hook", async () => {
    const { tree, upstream, options } = withUpstream(ONE);
    const env = {
      ...options.env,
      GIT_DIR: tree.path("repo/.git"),
      GIT_OBJECT_DIRECTORY: tree.path("repo/.git"),
    };
    await addCollection(upstream.url, { ...options, env });
    expect(tree.fs.readdirSync(tree.path("repo/.git"))).toEqual([]);
  });

  it("is not fetched over plain HTTP, whatever git's settings make of its URL", async () => {
    const { tree, options } = withUpstream(ONE);
    const server = await loopbackServer((response) => response.writeHead(404).end());
    tree.write({
      "home/.gitconfig": `[protocol]\nallow = always\n[url "${server.origin}/"]\ninsteadOf = file:///moved/\n`,
    });
    const { message } = await failureOf(addCollection("file:///moved/team", options));
    expect([message, server.requests]).toEqual([expect.stringContaining("'http' not allowed"), []]);
  });

  it.each([
    ["depth", 33, 1, 1, "more than 32 deep"],
    ["files", 3, 60, 1, "more than 200,000 files"],
    ["bytes", 1, 300, 1_000_000, "more than 256 MiB"],
  ])("is refused past the limit of %s", async (_, depth, width, size, words) => {
    const { tree, upstream, options } = withUpstream(ONE);
    let id = upstream.git(
      ["mktree"],
      `100644 blob ${upstream.git(["hash-object", "-w", "--stdin"], "x".repeat(size))}\ta.md\n`,
    );
    for (let level = 0; level < depth; level += 1)
      id = upstream.git(
        ["mktree"],
        Array.from({ length: width }, (__, n) => `040000 tree ${id}\t${n}\n`).join(""),
      );
    upstream.git(["update-ref", "HEAD", upstream.git(["commit-tree", id, "-m", "large"])]);
    expect([(await failureOf(addCollection(upstream.url, options))).message, stored(tree)]).toEqual([
      expect.stringContaining(words),
      [],
    ]);
  });
});

describe("a failure", () => {
  it.each([
    ["an unknown ref", { ref: "nope" }, "fetch-failed", 'has no branch, tag or commit "nope"'],
    ["a ref that reads as an option", { ref: "--upload-pack=true" }, "invalid-option", "a branch or a tag"],
    ["a path that matches nothing", { paths: ["nope"] }, "collection-missing", 'at "nope"'],
    ["a path with no persona", { paths: ["README.md"] }, "collection-missing", "holds no persona"],
    ["a bad name", { as: "a/b" }, "invalid-option", "letters, digits"],
    ["no git", { env: { PATH: "/nonexistent" } }, "fetch-failed", "install git"],
  ])("for %s is clear, and leaves nothing", async (_, more, code, words) => {
    const { tree, upstream, options } = withUpstream({ ...ONE, "README.md": "" });
    expect(await failureOf(addCollection(upstream.url, { ...options, ...more }))).toMatchObject({
      code,
      message: expect.stringContaining(words),
    });
    expect([stored(tree), tree.fs.existsSync(tree.path(FILE))]).toEqual([[], false]);
  });

  it("to reach the host says what git said", async () => {
    const { options } = withUpstream(ONE);
    // It does not speak TLS.
    const { origin } = await loopbackServer(() => undefined);
    expect((await failureOf(addCollection(`${origin.replace("http", "https")}/a`, options))).message).toMatch(
      /was not fetched: git says: unable to access/,
    );
  });

  /** Options under which `git` is a script that says this, and then waits. */
  function withStalledGit(said) {
    skipOnWindows("the script needs sh");
    const { tree, options } = withUpstream(ONE, {
      "bin/git": `#!/bin/sh\nprintf '${said}' >&2\nexec sleep 60`,
    });
    tree.fs.chmodSync(tree.path("bin/git"), 0o755);
    return { ...options, env: { PATH: `${tree.path("bin")}:${process.env.PATH}` } };
  }

  it("ends a download that passes the limit", async () => {
    const options = withStalledGit("Receiving objects:  40%% (4/10), 1.01 GiB | 90.00 MiB/s\\r");
    expect((await failureOf(addCollection("file:///large", options))).message).toContain("more than 1 GiB");
  });

  it("ends a download that has stalled, after showing how far it got", async () => {
    const options = withStalledGit("Receiving objects:  40%% (4/10), 2.00 MiB | 1.00 MiB/s\\r");
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const onProgress = (doing) =>
      doing === "Downloading 40% (4/10), 2.00 MiB" && vi.advanceTimersByTime(120_000);
    const failed = await failureOf(addCollection("file:///slow", { ...options, onProgress })).finally(() =>
      vi.useRealTimers(),
    );
    expect(failed.message).toContain("no answer for 2 minutes");
  });

  it("for a name that is taken comes before any fetch", async () => {
    const { options } = withUpstream(ONE, { [FILE]: "collections: { team: { folder: x } }" });
    expect(await codeOf(addCollection("file:///nonexistent/team.git", options))).toBe("already-exists");
  });
});

describe("collections.yaml", () => {
  const folders = { "repo/x/a.md": agent("A.") };

  it.each([
    [
      "# Ours\ncollections:\n    a: # first\n        folder: x # here\n# The end\n",
      "# Ours\ncollections:\n    a: # first\n        folder: x # here\n    x:\n        folder: x\n# The end\n",
    ],
    [
      "\ufeffcollections:\r\n  a:\r\n    folder: x\r\n    paths:\r\n      - .\r\n",
      "\ufeffcollections:\r\n  a:\r\n    folder: x\r\n    paths:\r\n      - .\r\n  x:\r\n    folder: x\r\n",
    ],
    ["collections: # none yet\n", "collections: # none yet\n  x:\n    folder: x\n"],
    ["collections: { a: { folder: x } }\n", "collections: { x: { folder: x }, a: { folder: x } }\n"],
  ])("changes only in the lines that must, for %j", async (before, after) => {
    const { tree, options } = withUpstream({}, { ...folders, [FILE]: before });
    await addCollection("x", options);
    expect(tree.read(FILE)).toBe(after);
    await removeCollection("x", options);
    expect(tree.read(FILE)).toBe(before);
  });

  it("keeps the comments round a collection that is removed", async () => {
    const { tree, options } = withUpstream(
      {},
      { ...folders, [FILE]: "collections:\n  a:\n    folder: x\n\n  # About b\n  b:\n    folder: x" },
    );
    await removeCollection("a", options);
    expect(tree.read(FILE)).toBe("collections:\n\n  # About b\n  b:\n    folder: x");
  });

  it("gets every one of several that are added at once", async () => {
    const { tree, upstream, options, texts } = withUpstream(ONE);
    await Promise.all(["p", "q", "r"].map((as) => addCollection(upstream.url, { ...options, as })));
    expect(await texts()).toEqual({ "p/a": "A.", "q/a": "A.", "r/a": "A." });
    const alone = withUpstream(ONE);
    await addCollection(alone.upstream.url, alone.options);
    expect(stored(tree)).toHaveLength(stored(alone.tree).length);
  });
});

it("refuses a mistyped option, and adds nothing", async () => {
  const { upstream, options } = withUpstream(ONE);
  expect(await codeOf(addCollection(upstream.url, { ...options, personnal: true }))).toBe("invalid-option");
  expect(await listCollections(options)).toEqual([]);
});
