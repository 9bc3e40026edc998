import { realTree, runProcess } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { COMMAND } from "./installed.ts";
import { OLLAMA_PORT, startOllama, TINY_REPLY } from "./ollama.fixture.ts";

function run(files, ...args) {
  const { root } = realTree(files);
  return runProcess([process.execPath, COMMAND, "run", ...args], { cwd: root, env: { HOME: root } });
}

describe("a real Ollama", () => {
  it("answers through the built-in model profile local", async () => {
    await startOllama({ port: OLLAMA_PORT });
    const { status, stdout, stderr } = await run({}, "--model-profile", "local", "Hi");
    expect({ status, stdout: stdout.trim(), stderr }).toEqual({ status: 0, stdout: TINY_REPLY, stderr: "" });
  });
});
