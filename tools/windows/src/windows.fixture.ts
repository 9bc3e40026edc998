import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { BUILT, FOLDER, realTree } from "@po-profiles/testing";
import { expect } from "vitest";
import { IS_WINDOWS, WINDOWS_NODE } from "./wine.ts";

/** A path as a Windows program spells it. Wine shows the whole disk as Z:. */
export const onWindows = (path) => (IS_WINDOWS ? path : `Z:${path.replaceAll("/", "\\")}`);
const urlOf = (file) => JSON.stringify(`file:///${onWindows(join(BUILT, file))}`);

export const REPO = "repo/.po/profiles.yaml";
export const PERSONAL = "home/.po/profiles.yaml";
export const ROOTS = "profiles: { roots: [agents] }";

/** A tree with a `home/`, a git repository `repo/`, and a `bin/` that is in PATH, with ways to run Windows programs in it. */
export function windowsTree(spec = {}) {
  const tree = realTree({ home: FOLDER, "repo/.git": FOLDER, temp: FOLDER, ...spec });
  const at = (relative) => onWindows(tree.path(relative));

  async function node(args, { env = {}, cwd = "repo", input = "" } = {}) {
    const usual = {
      USERPROFILE: at("home"),
      TEMP: at("temp"),
      Path: `${at("bin")};${onWindows(dirname(WINDOWS_NODE))}`,
    };
    tree.write({ "request.json": JSON.stringify({ args, input, cwd: at(cwd), env: { ...usual, ...env } }) });
    const relay = [
      WINDOWS_NODE,
      onWindows(join(import.meta.dirname, "relay.mjs")),
      at("request.json"),
      at("result.json"),
    ];
    const [program, ...rest] = IS_WINDOWS ? relay : ["wine", ...relay];
    expect(await once(spawn(program, rest, { stdio: "ignore" }), "exit")).toEqual([0, null]);
    return JSON.parse(tree.read("result.json"));
  }

  const command = (args, options) => node([onWindows(join(BUILT, "po-profiles.js")), ...args], options);
  const outputOf = ({ status, stdout, stderr }) => {
    if (status !== 0) throw new Error(`it ended with ${status}: ${stderr}`);
    return stdout;
  };

  return {
    ...tree,
    at,
    has: (relative) => tree.fs.existsSync(tree.path(relative)),
    /** Runs the built command, however it ends. */
    command,
    /** Runs the built command, which must succeed, and gives its output. */
    po: async (args, options) => outputOf(await command(args, options)),
    /** Runs the body of an async function that has the built package as `po`, and gives what it returns. */
    async evaluate(body, options) {
      const imports = `import fs from "node:fs"; import * as po from ${urlOf("index.js")};`;
      tree.write({
        "program.mjs": `${imports}\nconsole.log(JSON.stringify(await (async () => {${body}})()));`,
      });
      return JSON.parse(outputOf(await node([at("program.mjs")], options)));
    },
  };
}
