import { join } from "node:path";
import { loopbackServer, openaiReply, realTree, runProcess, writeEvents } from "@po-profiles/testing";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { FRAMEWORK_MODULES, HOST_NODE } from "../installed.ts";
import { application } from "./application.fixture.ts";

const SOURCES = {
  files: {
    personas: {
      files: { "ada/profile.md": "---\nname: Ada\nmodelProfile: mine\nprefill: terse\n---\nYou are Ada." },
    },
    examples: {
      files: {
        "terse/profile.json":
          '{ "schemaVersion": 1, "id": "terse", "name": "Terse", "description": "Few words" }',
        "terse/user.md": "Why?",
        "terse/assistant.md": "Because.",
      },
    },
  },
  definitions: {
    personas: {
      definitions: [{ name: "ada", text: "You are Ada.", modelProfile: "mine", prefill: "terse" }],
    },
    examples: { definitions: [{ id: "terse", userText: "Why?", assistantText: "Because." }] },
  },
};

// `workerd test` calls the `test` handler, and needs no socket. The worker may reach this machine alone.
const WORKERD_CONFIG = `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (services = [
  (name = "app", worker = (
    modules = [(name = "app.mjs", esModule = embed "app.mjs")],
    compatibilityDate = "2026-01-01", compatibilityFlags = ["nodejs_compat"])),
  (name = "internet", network = (allow = ["local"]))]);`;

const RUNTIMES = [
  {
    runtime: "Node, which may read no other file",
    ending: "await main();",
    command: (app) => [HOST_NODE, "--permission", `--allow-fs-read=${app}`, app],
  },
  {
    runtime: "workerd",
    ending: "export default { test: main };",
    command: () => [join(FRAMEWORK_MODULES, ".bin/workerd"), "test", "config.capnp"],
  },
];

describe.each(RUNTIMES)("a single-file bundle on $runtime", ({ ending, command }) => {
  it.each(Object.keys(SOURCES))("resolves and calls a model from { %s }", async (kind) => {
    const { origin, requests } = await loopbackServer((response) =>
      writeEvents(response, openaiReply(["Hello"])).end(),
    );
    const models = {
      fallback: { files: { "mine.yaml": `{ id: mine, backend: openai, model: m, endpoint: "${origin}" }` } },
    };
    const { tree } = application({
      "main.js": `import { createProfileRuntime } from "po-profiles";
        const runtime = createProfileRuntime(${JSON.stringify({ ...SOURCES[kind], models, home: null })});
        async function main() {
          const { persona, messages, diagnostics } = await runtime.resolve({ profile: "ada" });
          const { text } = await runtime.run({ profile: "ada", prompt: { text: "Now" } });
          console.log(JSON.stringify([persona.text, messages.length, diagnostics, text]));
        }
        ${ending}`,
    });
    const deployed = realTree({ "config.capnp": WORKERD_CONFIG });
    const outfile = deployed.path("app.mjs");
    await build({
      entryPoints: [tree.path("main.js")],
      bundle: true,
      format: "esm",
      platform: "node",
      outfile,
    });

    const { status, stdout, stderr } = await runProcess(command(outfile), { cwd: deployed.root });
    expect([status, stdout + stderr]).toEqual([0, expect.stringContaining('["You are Ada.",2,[],"Hello"]')]);
    expect(requests[0].body).toMatch(/You are Ada.*Why\?.*Because\..*Now/);
  });
});
