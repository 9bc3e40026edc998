import { readdirSync } from "node:fs";
import { join } from "node:path";
import { realTree, runProcess } from "@po-profiles/testing";
import { FRAMEWORK_MODULES, HOST_NODE, PACKAGE } from "../installed.ts";

/** The packages that stand for `ai` and its providers, in each major version. */
export const AI_VERSIONS = [
  {
    version: 6,
    aliases: { ai: "ai-6", "@ai-sdk/openai": "ai-6-openai", "@ai-sdk/anthropic": "ai-6-anthropic" },
  },
  { version: 7, aliases: {} },
];

/** A project that has the packed po-profiles and the pinned frameworks installed. */
export function application(files = {}, aliases = {}) {
  const tree = realTree({ "package.json": '{ "type": "module" }', "node_modules/.keep": "", ...files });
  const names = readdirSync(FRAMEWORK_MODULES).flatMap((name) =>
    name.startsWith("@")
      ? readdirSync(join(FRAMEWORK_MODULES, name)).map((inner) => `${name}/${inner}`)
      : [name],
  );
  for (const name of names) {
    tree.fs.mkdirSync(join(tree.path(`node_modules/${name}`), ".."), { recursive: true });
    tree.fs.symlinkSync(join(FRAMEWORK_MODULES, aliases[name] ?? name), tree.path(`node_modules/${name}`));
  }
  // A copy, so that its declarations find this project's `ai`.
  tree.fs.cpSync(PACKAGE, tree.path("node_modules/po-profiles"), { recursive: true });

  /** Runs a program, and gives what it printed. */
  async function run(program, env = {}) {
    const command = [HOST_NODE, "--input-type=module", "-e", program];
    const { status, stdout, stderr } = await runProcess(command, {
      cwd: tree.root,
      env: { HOME: tree.path("home"), ...env },
    });
    if (status !== 0) throw new Error(`the program failed:\n${stdout}${stderr}`);
    return stdout;
  }
  return { tree, run };
}
