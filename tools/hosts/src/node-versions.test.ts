import { readdirSync } from "node:fs";
import { join } from "node:path";
import { loopbackServer, openaiReply, realTree, runProcess, writeEvents } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { COMMAND, NODES, PACKAGE } from "./installed.ts";

describe.each(NODES)("Node $major", ({ program }) => {
  it("prints no warning for any file of the package", async () => {
    const files = readdirSync(join(PACKAGE, "dist"), { recursive: true })
      .map((file) => join(PACKAGE, "dist", file))
      .filter((file) => file.endsWith(".js") && file !== COMMAND);
    const loadAll = `for (const file of ${JSON.stringify(files)}) await import(file);`;
    expect(files.length).toBeGreaterThan(10);
    expect(await runProcess([program, "--input-type=module", "-e", loadAll])).toMatchObject({
      status: 0,
      stderr: "",
    });
  });

  it("runs the commands with nothing on stderr, and a model call with and without a proxy", async () => {
    const { origin } = await loopbackServer((response) => writeEvents(response, openaiReply(["Hi"])).end());
    const tree = realTree({
      ".po/profiles.yaml": "profiles: { defaultProfile: ada, roots: [agents] }",
      ".po/agents/ada/SOUL.md": "You are Ada.",
      ".po/models/near.yaml": `{ id: near, backend: openai, model: m, endpoint: "${origin}" }`,
      ".po/models/far.yaml": '{ id: far, backend: openai, model: m, endpoint: "http://models.test" }',
    });
    const place = { cwd: tree.root, env: { HOME: tree.root, HTTP_PROXY: origin } };
    const commands = [
      "list",
      "prompt",
      "check",
      "exec -- true",
      "run Hi --model-profile near",
      "run Hi --model-profile far",
    ];
    for (const args of commands) {
      const { status, stderr } = await runProcess([program, COMMAND, ...args.split(" ")], place);
      expect({ args, status, stderr }).toEqual({ args, status: 0, stderr: "" });
    }
  });
});
