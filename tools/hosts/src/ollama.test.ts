import { realTree, runProcess } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { COMMAND } from "./installed.ts";
import { OLLAMA_MODEL, OLLAMA_PORT, startOllama, TINY_REPLY } from "./ollama.fixture.ts";

/** A user with a persona that names no model, and one model profile of their own. */
function userWith(fields = {}) {
  const { root } = realTree({
    ".po/profiles.yaml": "profiles: { defaultProfile: ada, roots: [agents] }",
    ".po/agents/ada/SOUL.md": "You are Ada.",
    ".po/models/mine.yaml": JSON.stringify({ id: "mine", backend: "openai", model: OLLAMA_MODEL, ...fields }),
  });
  return (args, input = "") =>
    runProcess([process.execPath, COMMAND, ...args], { cwd: root, env: { HOME: root }, input });
}

it("answers a persona through the built-in model profile local, once that is the default", async () => {
  const { requests } = await startOllama({ port: OLLAMA_PORT });
  const command = userWith();
  await command(["models", "default", "local"]);
  const { status, stdout, stderr } = await command(["run", "Hi"]);
  expect({ status, stdout: stdout.trim(), stderr }).toEqual({ status: 0, stdout: TINY_REPLY, stderr: "" });
  expect(JSON.parse(requests[0].body).messages[0]).toEqual({ role: "system", content: "You are Ada." });
});

describe.each([
  { backend: "openai", base: "/v1", wrongBase: "" },
  { backend: "anthropic", base: "", wrongBase: "/v1" },
])("a real Ollama, through the $backend backend,", ({ backend, base, wrongBase }) => {
  async function setUp(fields = {}, path = base) {
    const { origin } = await startOllama();
    const command = userWith({ backend, endpoint: origin + path, ...fields });
    return (input = "Hi") => command(["run", "--json", "--model-profile", "mine"], input);
  }

  it("takes a temperature, and gives the whole reply with its token counts", async () => {
    const { status, stdout, stderr } = await (await setUp({ temperature: 0, top_p: 0.5 }))();
    const { text, usage, finishReason } = JSON.parse(stdout);
    expect([status, stderr, text.trim(), finishReason, usage.outputTokens]).toEqual([
      0,
      "",
      TINY_REPLY,
      "stop",
      41,
    ]);
  });

  it("keeps to max_tokens", async () => {
    const { status, stdout } = await (await setUp({ max_tokens: 5 }))();
    const { text, finishReason } = JSON.parse(stdout);
    expect([status, text.trim(), finishReason]).toEqual([3, "w1 w2 w3 w4 w5", "length"]);
  });

  it("is reported where it cuts a long request, and not where it has one cached", async () => {
    const run = await setUp();
    expect((await run("a ".repeat(7500))).stderr).toContain("warning prompt-truncated");
    for (const _ of [1, 2]) expect((await run("a ".repeat(800))).stderr).toBe("");
  });

  it("gets a hint about the path where the endpoint is wrong", async () => {
    const { status, stderr } = await (await setUp({}, wrongBase))();
    expect([status, stderr]).toEqual([1, expect.stringMatching(/answered 404.*is added to the endpoint/s)]);
  });

  it("gives its reason for a model that it does not have", async () => {
    expect((await (await setUp({ model: "absent" }))()).stderr).toMatch(
      /'absent' not found.*profile's model/s,
    );
  });
});
