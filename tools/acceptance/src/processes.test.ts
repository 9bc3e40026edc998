import { BUILT, example, FOLDER, link, realTree, runCommand, runProcess } from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";
import { REPO, ROOTS, runProgram } from "./program.fixture.ts";

const LIBRARY = "home/.po/prefills";

it("refuses 6,000 links to one model profile within a 256 MB heap", async () => {
  const links = Array.from({ length: 6000 }, (_, index) => [
    `repo/.po/models/${index}.yaml`,
    link("../large"),
  ]);
  const large = `{ id: a, backend: openai, model: m } #${"x".repeat(60_000)}`;
  const tree = realTree({ "repo/.git": FOLDER, "repo/.po/large": large, ...Object.fromEntries(links) });
  const env = { NODE_OPTIONS: "--max-old-space-size=256" };
  const { status, stdout, stderr } = await runCommand(tree, ["check"], { env });
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("limit of 4 MiB")]);
});

describe("writers in several processes", () => {
  it("all succeed as 20 bind commands, each of which reads beside the others' writes", async () => {
    const tree = realTree(example(LIBRARY, "a"));
    const ended = await Promise.all(
      Array.from({ length: 20 }, (_, index) =>
        runCommand(tree, ["prefill", "bind", "a", "--provider", `p${index}`]),
      ),
    );
    expect(ended.map(({ status, stderr }) => [status, stderr])).toEqual(
      Array.from({ length: 20 }, () => [0, ""]),
    );
    expect(JSON.parse(tree.read(`${LIBRARY}/config.json`)).bindings).toHaveLength(20);
  });

  it("all succeed, and all 20 bindings are in the file", async () => {
    const tree = realTree();
    // Each waits for the same signal, so that they truly collide.
    const add = (index) => `
      process.once("SIGUSR2", async () => process.exit((await prefill.addProfileBinding("../${LIBRARY}", { profileId: "a", provider: "p${index}", model: null })).status === "saved" ? 0 : 1));
      setInterval(() => {}, 1000);
      console.log("waiting");`;
    const writers = Array.from({ length: 20 }, (_, index) => runProgram(tree, add(index)));
    await vi.waitUntil(() => writers.every(({ output }) => output.stdout), { timeout: 50_000 });
    for (const { child } of writers) child.kill("SIGUSR2");

    expect((await Promise.all(writers)).map(({ status }) => status)).toEqual(Array(20).fill(0));
    expect(
      new Set(JSON.parse(tree.read(`${LIBRARY}/config.json`)).bindings.map(({ provider }) => provider)).size,
    ).toBe(20);
    expect(tree.fs.readdirSync(tree.path(LIBRARY))).toEqual(["config.json"]);
  });

  it.each([
    ["adding a binding", 'addProfileBinding(root, { profileId: "a", provider: "p", model: null }'],
    [
      "creating an example",
      'writeProfile(root, { kind: "create", profile: { id: "b", name: "B", description: "D", userText: "u", assistantText: "a" } }',
    ],
  ])(
    "leave the old or the new state when killed at any step of %s, and the next write succeeds",
    { timeout: 180_000 },
    async (_, call) => {
      const states = new Set();
      for (let step = 1, isKilled = true; isKilled; step += 1) {
        const tree = realTree({
          ...example(LIBRARY, "a"),
          [`${LIBRARY}/config.json`]: '{"schemaVersion":1,"defaultProfileId":"a"}',
        });
        const root = `const root = "../${LIBRARY}";`;
        const killed = await runProgram(
          tree,
          `${root} let steps = 0;
        const dying = { ...fs };
        for (const name of ["mkdirSync", "openSync", "writeFileSync", "fsyncSync", "renameSync", "rmSync"]) {
          dying[name] = (...given) => (++steps === ${step} ? process.kill(process.pid, "SIGKILL") : fs[name](...given));
        }
        await prefill.${call}, { fs: dying });`,
        );
        isKilled = killed.signal === "SIGKILL";
        const after = await runProgram(
          tree,
          `${root} const [{ profiles, diagnostics }, { defaultProfileId, bindings }] = [await prefill.loadProfileCatalog(root), await prefill.loadProfileConfig(root)];
        const { status } = await prefill.setDefaultProfile(root, null);
        console.log(JSON.stringify([profiles.length + bindings.length, diagnostics, defaultProfileId, status, fs.readdirSync(root).filter((name) => name.endsWith(".lock"))]));`,
        );
        states.add(after.stdout.trim());
      }
      expect([...states]).toEqual(['[1,[],"a","saved",[]]', '[2,[],"a","saved",[]]']);
    },
  );
});

it.runIf(process.platform === "linux").each([
  ["a persona's folder", "agents/ada", "/out/ada"],
  ["a parent folder", "agents", "/out"],
  ["a file", "agents/ada/SOUL.md", "/out/ada/SOUL.md"],
])(
  "never returns the canary in 10,000 reads while another process swaps %s for a link to it",
  { timeout: 180_000 },
  async (_, path, target) => {
    const tree = realTree({
      [REPO]: ROOTS,
      "repo/agents/ada/SOUL.md": "inside",
      "out/ada/SOUL.md": "canary",
      "repo/trap": link(target),
    });
    const swapper = runProgram(
      tree,
      `console.log("swapping");
    for (const end = Date.now() + 170_000; Date.now() < end; ) {
      fs.renameSync("${path}", "kept"); fs.renameSync("trap", "${path}"); fs.renameSync("${path}", "trap"); fs.renameSync("kept", "${path}");
      for (const until = performance.now() + Math.random() * 0.3; performance.now() < until; );
    }`,
    );
    await vi.waitUntil(() => swapper.output.stdout, { timeout: 30_000 });
    const { stdout, stderr } = await runProgram(
      tree,
      `const seen = { inside: 0, canary: 0, refused: 0 };
    for (let read = 0; read < 10_000; read += 1) {
      const outcome = await po.createProfileRuntime().inspectPersona({ profile: "ada" }).catch((thrown) => { if (!(thrown instanceof po.ProfileError)) throw thrown; });
      seen[outcome?.persona.text ?? "refused"] += 1;
    }
    console.log(JSON.stringify(seen));`,
    );
    swapper.child.kill("SIGKILL");
    await swapper;
    expect(stderr).toBe("");
    const { inside, canary, refused } = JSON.parse(stdout);
    expect([canary, inside > 0, refused > 0]).toEqual([0, true, true]);
  },
);

describe("sessions in a process", () => {
  const WORKSPACE = { [REPO]: ROOTS, "repo/agents/ada/SOUL.md": "ada", tmp: FOLDER };

  it("leave no file, listener or handle after 1,000 are opened and closed", async () => {
    const integration = {
      provider: "p",
      organizationId: "o",
      mailboxId: "m",
      credentialRef: "c",
      secrets: {},
    };
    const tree = realTree({
      ...WORKSPACE,
      [REPO]: JSON.stringify({ profiles: { ada: { persona: "agents/ada", integration } } }),
    });
    const { stdout } = await runProgram(
      tree,
      `const runtime = po.createProfileRuntime({ trustRepository: true });
      const { signal } = new AbortController();
      const cycle = async (count) => {
        const sessions = await Promise.all(Array.from({ length: count }, () => runtime.openSession({ profile: "ada", signal })));
        for (const session of sessions) session.attachProvider("p", () => ({ resolveSecret: () => "", dispose() {} }));
        await Promise.all(sessions.map((session) => session.ready().then(() => session.close())));
        await new Promise((resume) => setTimeout(resume, 20));
      };
      const census = () => JSON.stringify([process.eventNames().map((name) => [name, process.listenerCount(name)]), process.getActiveResourcesInfo(), fs.readdirSync("/dev/fd").length, fs.readdirSync("../tmp")]);
      await runtime.explain({ profile: "ada" });
      await cycle(0);
      const before = census();
      for (let round = 0; round < 10; round += 1) await cycle(100);
      const after = census();
      console.log(before + "\\n" + after);`,
      { TMPDIR: tree.path("tmp") },
    );
    const [before, after] = stdout.trim().split("\n");
    expect([JSON.parse(after), tree.fs.readdirSync(tree.path("tmp"))]).toEqual([JSON.parse(before), []]);
  });

  it.each([
    ["runs out of work", "", null],
    ["calls exit", "process.exit(3);", null],
    ["throws", "throw new Error();", null],
    ["is terminated", 'process.kill(process.pid, "SIGTERM"); setTimeout(() => {}, 30_000);', "SIGTERM"],
  ])("lose their persona file when it %s", async (_, ending, signal) => {
    const tree = realTree(WORKSPACE);
    const program = `console.log(fs.readFileSync((await po.createProfileRuntime().openSession({ profile: "ada" })).personaFile, "utf8")); ${ending}`;
    expect(await runProgram(tree, program, { TMPDIR: tree.path("tmp") })).toMatchObject({
      stdout: "ada\n",
      signal,
    });
    expect(tree.fs.readdirSync(tree.path("tmp"))).toEqual([]);
  });
});

it("tells a user who may not read a file so, for each kind of file", async () => {
  const closed = [
    "repo/agents/a/SOUL.md",
    "repo/agents/b",
    "repo/.po/config.yaml",
    "home/.po/profiles.yaml",
    "home/.po/models/m.yaml",
    `${LIBRARY}/a/user.md`,
    `${LIBRARY}/config.json`,
  ];
  const tree = realTree({
    [REPO]: ROOTS,
    ...example(LIBRARY, "a"),
    ...Object.fromEntries(closed.map((path) => [path, path.includes(".", 9) ? "" : FOLDER])),
  });
  tree.fs.chmodSync(tree.root, 0o755);
  for (const path of closed) tree.fs.chmodSync(tree.path(path), 0);
  // Root may read anything, so it runs a copy of the command as nobody.
  tree.fs.cpSync(BUILT, tree.path("dist"), { recursive: true });
  tree.write({ "package.json": '{ "type": "module" }' });
  const { stdout } = await runProcess(
    [process.execPath, tree.path("dist/po-profiles.js"), "check", "--json"],
    {
      cwd: tree.path("repo"),
      env: { HOME: tree.path("home") },
      uid: process.getuid() === 0 ? 65_534 : undefined,
    },
  );
  for (const path of closed) tree.fs.chmodSync(tree.path(path), 0o700);
  const denied = JSON.parse(stdout).filter(({ message }) => /permission/.test(message));
  expect(denied.map(({ file }) => file).toSorted()).toEqual(closed.map(tree.path).toSorted());
  expect((await runCommand(tree, ["check"])).stderr).not.toContain("permission");
});
