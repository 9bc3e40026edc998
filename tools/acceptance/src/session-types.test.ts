import { join } from "node:path";
import { BUILT, FOLDER, makeLink, realTree, runProcess } from "@po-profiles/testing";
import { expect, it } from "vitest";

const ROOT = join(BUILT, "..");
const PROGRAM = `
  import { createProfileRuntime } from "po-profiles";

  const none = undefined;
  const runtime = createProfileRuntime({
    prefillRoot: none,
    examples: [
      { files: {}, root: none },
      { definitions: [{ id: "a", userText: "u", assistantText: "a", name: none }] },
      { names: async () => [], load: async () => null },
    ],
    models: {
      builtIn: none,
      configured: none,
      fallback: { dir: ".", fs: none, optional: none },
      profiles: [{ id: "a", backend: "openai", model: "m", endpoint: none }],
    },
  });
  let ready: () => Promise<void>;
  {
    await using session = await runtime.openSession({}, { env: none, startTimeoutMs: none, cleanupTimeoutMs: none });
    ready = () => session.ready();
  }
  console.log(await ready().catch((error) => error.code));`;

it("compiles and runs a strict program that passes undefined for options, and closes its session with await using", async () => {
  const tree = realTree({ "main.mts": PROGRAM, node_modules: FOLDER });
  makeLink(ROOT, tree.path("node_modules/po-profiles"));
  makeLink(join(ROOT, "node_modules/@types"), tree.path("node_modules/@types"));
  const run = (...args) =>
    runProcess([process.execPath, ...args], { cwd: tree.root, env: { HOME: tree.root } });
  const flags = "--strict --exactOptionalPropertyTypes --target es2022 --module nodenext --types node".split(
    " ",
  );
  expect((await run(join(ROOT, "node_modules/.bin/tsc"), ...flags, "main.mts")).stdout).toBe("");
  expect(await run("main.mjs")).toMatchObject({ stdout: "session-closed\n", stderr: "" });
});
