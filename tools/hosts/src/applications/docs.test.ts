import { readFileSync } from "node:fs";
import { join } from "node:path";
import { blocksIn, example, runProcess } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { COMMAND, ROOT } from "../installed.ts";
import { OLLAMA_MODEL, OLLAMA_PORT, startOllama, TINY_REPLY } from "../ollama.fixture.ts";
import { application } from "./application.fixture.ts";

const SECRETS = "OPENAI_API_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN";
const ENV = Object.fromEntries(SECRETS.split(" ").map((name) => [name, "the-vendors-own"]));

/** Runs a page's `ollama` blocks beside its files, and gives each block's output and its requests. */
async function follow(page, prepare = () => undefined) {
  const { requests } = await startOllama({ port: OLLAMA_PORT });
  const { tree, run } = application({ "bin/.keep": "" });
  tree.fs.symlinkSync(COMMAND, tree.path("bin/po-profiles"));
  const shell = {
    cwd: tree.root,
    env: { ...ENV, HOME: tree.path("home"), PATH: `${tree.path("bin")}:${process.env.PATH}` },
  };
  const blocks = blocksIn(readFileSync(join(ROOT, "docs", page), "utf8"));
  for (const { info, text } of blocks) {
    const file = / file=(\S+)/.exec(info)?.[1];
    if (file) tree.write({ [file.replace("~", "home")]: text });
  }
  prepare(tree);

  const results = [];
  for (const { info, text } of blocks.filter((block) => block.info.endsWith(" ollama"))) {
    const before = requests.length;
    const printed = info.startsWith("js")
      ? await run(text, ENV)
      : (await runProcess(["sh", "-ec", text], shell)).stdout;
    results.push({ printed, sent: requests.slice(before) });
  }
  expect(JSON.stringify(requests)).not.toContain("the-vendors-own");
  return results;
}

it("gets a reply as the persona from each example of running-prompts.md", async () => {
  const results = await follow("running-prompts.md");
  expect(results.map(({ sent }) => sent.length)).toEqual([2, 1, 1, 1, 1]);
  for (const { printed, sent } of results) {
    expect(printed).toContain(TINY_REPLY);
    for (const { body } of sent) expect(body).toContain("You write short, plain release notes.");
  }
}, 180_000);

it("sends the persona, the example and the settings through each SDK of servers.md", async () => {
  const settings = { temperature: 0.25, top_p: 0.5, max_tokens: 99, reasoning_effort: "none" };
  const endpoint = `http://127.0.0.1:${OLLAMA_PORT}/v1`;
  const results = await follow("servers.md", (tree) =>
    tree.write({
      "home/.po/models/local.yaml": JSON.stringify({
        id: "local",
        backend: "openai",
        model: OLLAMA_MODEL,
        endpoint,
        ...settings,
      }),
      "personas/guide/profile.md": "---\nprefill: terse\n---\n",
      "guide.mjs": tree
        .read("guide.mjs")
        .replace("personas: {", 'examples: { dir: "examples" }, personas: {'),
      ...example("examples", "terse"),
    }),
  );
  expect(results).toHaveLength(4);
  for (const { printed, sent } of results) {
    const [{ url, body }] = sent;
    expect(printed).toContain(TINY_REPLY);
    expect(body).toMatch(/about the product.*Question of terse.*Answer of terse.*How heavy/);
    expect(JSON.parse(body)).toMatchObject(url === "/v1/messages" ? { max_tokens: 4096 } : settings);
  }
}, 180_000);
