import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  anthropicReply,
  BUILT,
  example,
  loopbackServer,
  openaiReply,
  realTree,
  runCommand,
  runProcess,
  writeEvents,
} from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";

const reply =
  (chunks, reason) =>
  (response, { url }) =>
    writeEvents(response, (url.endsWith("/messages") ? anthropicReply : openaiReply)(chunks, reason)).end();

async function setUp(respond = reply(["Hel", "lo"])) {
  const { origin, requests } = await loopbackServer(respond);
  const profile = (id, backend, more = "") =>
    `id: ${id}\nbackend: ${backend}\nmodel: ${id}-model\nendpoint: ${origin}\n${more}`;
  const tree = realTree({
    "home/.po/profiles.yaml": "profiles: { defaultProfile: ada, roots: [agents] }",
    "home/.po/agents/ada/profile.md":
      "---\nname: Ada\nmodelProfile: light\nprefill: terse\n---\nYou are Ada.",
    "home/.po/models/light.yaml": profile("light", "openai"),
    "home/.po/models/deep.yaml": profile("deep", "anthropic"),
    "home/.po/models/keyed.yaml": profile("keyed", "openai", "api_key_env: TEAM_KEY"),
    "repo/ask.md": "---\ndefault_profile: deep\n---\nFrom the file",
    ...example("home/.po/prefills", "terse"),
  });
  const sent = () => requests.map(({ body }) => JSON.parse(body));
  return { tree, sent, run: (args, options) => runCommand(tree, ["run", ...args], options) };
}

describe("po-profiles run", () => {
  it("sends the persona, the example and the text, and prints the reply", async () => {
    const { run, sent } = await setUp();
    expect(await run(["Now"])).toMatchObject({ status: 0, stdout: "Hello\n", stderr: "" });
    expect(sent()[0].messages.map(({ content }) => content)).toEqual([
      "You are Ada.",
      "Question of terse",
      "Answer of terse",
      "Now",
    ]);
  });

  it.each([
    [[], "light-model", "From stdin ✓\n"],
    [["Review"], "light-model", "Review\n\nFrom stdin ✓\n"],
    [["Review", "--no-stdin"], "light-model", "Review"],
    [["-"], "light-model", "From stdin ✓\n"],
    [["--prompt-file", "ask.md"], "deep-model", "From the file\n\nFrom stdin ✓\n"],
    [
      ["--prompt-file", "ask.md", "--model-profile", "light"],
      "light-model",
      "From the file\n\nFrom stdin ✓\n",
    ],
  ])("with %j, asks %s about %j", async (args, model, text) => {
    const { run, sent } = await setUp();
    expect(await run(args, { input: "From stdin ✓\n" })).toMatchObject({ status: 0, stdout: "Hello\n" });
    expect([sent()[0].model, sent()[0].messages.at(-1).content]).toEqual([model, text]);
  });

  it("prints the prepared request for --dry-run, with no key and no call", async () => {
    const { run, sent } = await setUp();
    const { stdout } = await run(["Now", "--dry-run", "--no-prefill", "--model-profile", "keyed"]);
    expect(JSON.parse(stdout)).toMatchObject({
      model: { id: "keyed", apiKeyEnv: "TEAM_KEY" },
      system: "You are Ada.",
      messages: [{ role: "user", content: "Now" }],
    });
    expect(sent()).toEqual([]);
  });

  it("prints only the result for --json", async () => {
    const { run } = await setUp();
    expect(JSON.parse((await run(["Now", "--json"])).stdout)).toEqual({
      text: "Hello",
      usage: { inputTokens: 11, outputTokens: 7 },
      finishReason: "stop",
    });
  });

  it.each([
    [["So"], "length", "stopped by the token limit"],
    [[], "content_filter", "declined"],
    [[], "stop", "the reply is empty"],
  ])("prints the reply %j that ends by %s, and exits with 3", async (chunks, reason, words) => {
    const { run } = await setUp(reply(chunks, reason));
    expect(await run(["Now"])).toMatchObject({
      status: 3,
      stdout: chunks.map((chunk) => `${chunk}\n`).join(""),
      stderr: expect.stringContaining(words),
    });
  });

  it("keeps the text of a stream that is cut off, and fails", async () => {
    const { run } = await setUp((response) => writeEvents(response, openaiReply(["Hel"]).slice(0, 1)).end());
    expect(await run(["Now"])).toMatchObject({
      status: 1,
      stdout: "Hel\n",
      stderr: expect.stringContaining("error reply-incomplete"),
    });
  });

  it.each(
    [
      [["Now", "--prompt-file", "ask.md"], "", 2, "given twice"],
      [["--prompt-file", "none.md"], "", 2, "does not exist"],
      [[], "", 2, "the prompt is empty"],
      [["--no-stdin"], "Hi", 2, "there is no prompt"],
      [[], Buffer.from([0xff, 0xfe]), 2, "not UTF-8"],
      [[], "a".repeat(17 * 1024 * 1024), 2, "limit of 16 MiB"],
      [["Now", "--no-profile"], "", 1, "nothing names a model profile"],
      [["Now", "--model-profile", "keyed"], "", 1, "TEAM_KEY is not set"],
    ].map(([args, input, status, words]) => ({ args, input, status, words })),
  )("sends nothing, and says $words", async ({ args, input, status, words }) => {
    const { run, sent } = await setUp();
    expect(await run(args, { input })).toMatchObject({
      status,
      stdout: "",
      stderr: expect.stringContaining(words),
    });
    expect(sent()).toEqual([]);
  });

  it("prints text as it arrives, and is cancelled by Ctrl-C", async () => {
    const { run } = await setUp((response) => writeEvents(response, openaiReply(["Hel"]).slice(0, 1)));
    const running = run(["Now"]);
    await vi.waitFor(() => expect(running.output.stdout).toBe("Hel"), 30_000);
    running.child.kill("SIGINT");
    expect(await running).toMatchObject({
      status: 130,
      stdout: "Hel\n",
      stderr: expect.stringContaining("cancelled"),
    });
  });
});

describe("standard input beside an instruction", () => {
  const lastSent = (sent) => sent().map(({ messages }) => messages.at(-1).content);
  const inShell = (tree, script) =>
    runProcess(["sh", "-c", `run() { "$NODE" "$COMMAND" run "$@"; }; ${script}`], {
      cwd: tree.path("repo"),
      env: { HOME: tree.path("home"), NODE: process.execPath, COMMAND: join(BUILT, "po-profiles.js") },
      input: null,
    });

  it("is waited for if it is a pipe, with a notice", async () => {
    const { tree, sent } = await setUp();
    const running = inShell(tree, "cat | run Review");
    await vi.waitFor(() => expect(running.output.stderr).toContain("Waiting for standard input"), 30_000);
    running.child.stdin.end("late");
    expect([(await running).status, lastSent(sent)]).toEqual([0, ["Review\n\nlate"]]);
  });

  it("is left, with a warning, if it is a socket that stays silent", async () => {
    const { run, sent } = await setUp();
    const ended = await run(["Review"], { input: null });
    expect(ended).toMatchObject({ status: 0, stderr: expect.stringContaining("warning input-skipped") });
    expect(lastSent(sent)).toEqual(["Review"]);
  });

  it("is read to its end if it is a socket that has begun to speak", async () => {
    const { run, sent } = await setUp();
    const running = run(["Review"], { input: null });
    running.child.stdin.write("early, ");
    await vi.waitFor(() => expect(running.output.stderr).toContain("Waiting for standard input"), 30_000);
    running.child.stdin.end("late");
    await running;
    expect(lastSent(sent)).toEqual(["Review\n\nearly, late"]);
  });

  it("is read if it is a file, and left to a loop by --no-stdin", async () => {
    const { tree, sent } = await setUp();
    tree.write({ "repo/lines": "a\nb\n" });
    await inShell(tree, 'run All < lines; while read line; do run --no-stdin "$line"; done < lines');
    expect(lastSent(sent)).toEqual(["All\n\na\nb\n", "a", "b"]);
  });
});

describe("po-profiles models default", () => {
  it("sets, shows and clears the model profile that run uses as a last resort", async () => {
    const { tree, run, sent } = await setUp();
    const models = (...args) => runCommand(tree, ["models", "default", ...args]);
    expect((await run(["Now", "--no-profile"])).stderr).toContain("models default ID");
    await models("deep");
    expect((await models()).stdout).toBe("deep\n");
    await run(["Now", "--no-profile"]);
    await run(["Now"]);
    expect(sent().map(({ model }) => model)).toEqual(["deep-model", "light-model"]);
    expect(await models("--clear")).toMatchObject({ status: 0, stdout: "" });
    expect((await run(["Now", "--no-profile"])).status).toBe(1);
  });

  it("refuses an id that does not exist, and run says where a stale one stands", async () => {
    const { tree, run } = await setUp();
    const refused = await runCommand(tree, ["models", "default", "depe"]);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('did you mean "deep"') });
    tree.write({ "home/.po/config.yaml": "run: { modelProfile: gone }" });
    expect((await run(["Now", "--no-profile"])).stderr).toMatch(
      /\.po[\\/]config\.yaml error model-profile-not-found: run\.modelProfile names.*\n.*models default ID/,
    );
  });
});

describe("start-up", () => {
  const MARKS = {
    client: "anthropic-version",
    watcher: "max_user_watches",
    prompts: "setRawMode",
    proxy: "when HTTP Tunneling",
  };

  /** The parts whose code a process loaded, from V8's own record of its scripts. */
  async function loadedBy(tree, start) {
    expect((await start({ env: { NODE_V8_COVERAGE: tree.path("coverage") } })).status).toBe(0);
    const [record] = tree.fs.readdirSync(tree.path("coverage"));
    const code = JSON.parse(tree.read(`coverage/${record}`))
      .result.filter(({ url }) => url.startsWith("file:"))
      .map(({ url }) => readFileSync(new URL(url), "utf8"))
      .join();
    return Object.keys(MARKS).filter((part) => code.includes(MARKS[part]));
  }

  it.each(["index.js", "ai-sdk.js"])(
    "loads no prompt, watcher or model code for an import of %s",
    async (entry) => {
      const start = (options) => runProcess([process.execPath, join(BUILT, entry)], options);
      expect(await loadedBy(realTree(), start)).toEqual([]);
    },
  );

  it("loads Node's crypto module only once a digest is read", async () => {
    const script = `const { createProfileRuntime } = await import(${JSON.stringify(pathToFileURL(join(BUILT, "index.js")))});
      const isLoaded = () => process.moduleLoadList.includes("NativeModule crypto");
      const personas = { definitions: [{ name: "ada", text: "Ada" }] };
      const { persona } = await createProfileRuntime({ home: null, personas }).resolve({ profile: "ada" });
      console.log(isLoaded(), structuredClone(persona).digest.length, isLoaded());`;
    const tree = realTree({ "host.mjs": script });
    expect((await runProcess([process.execPath, tree.path("host.mjs")])).stdout).toBe("false 64 true\n");
  });

  it("holds the version of yaml that the packages are tested with", () => {
    const { dependencies } = JSON.parse(
      readFileSync(join(BUILT, "../packages/profile-formats/package.json"), "utf8"),
    );
    const bundled = readFileSync(join(BUILT, "THIRD-PARTY-NOTICES.txt"), "utf8").match(/^yaml \S+/gm);
    expect(bundled).toEqual([`yaml ${dependencies.yaml}`]);
  });

  it("looks for marks that the package really holds", () => {
    const files = readdirSync(join(BUILT, "chunks"));
    const code = files.map((file) => readFileSync(join(BUILT, "chunks", file), "utf8")).join();
    expect(Object.values(MARKS).filter((mark) => !code.includes(mark))).toEqual([]);
  });

  it("loads for run the model client, without the code for proxies", async () => {
    const { tree, run } = await setUp();
    expect(await loadedBy(tree, (options) => run(["Now"], options))).toEqual(["client"]);
  });
});
