import { type ProcessOptions, runProcess } from "./run-process.ts";
import type { Tree } from "./tree.ts";

export interface Block {
  /** What follows the opening fence. */
  readonly info: string;
  readonly text: string;
}

export function blocksIn(markdown: string): Block[] {
  return [...markdown.matchAll(/^```(.*)\n([^]*?)^```$/gm)].map(([, info = "", text = ""]) => ({
    info,
    text,
  }));
}

export function isRunnable({ info }: Block): boolean {
  return info === "console" || info === "js run";
}

/** Follows a page from top to bottom in a tree's `repo/`. Gives what each block printed, and what the page says it does. */
export async function followBlocks(
  tree: Tree,
  blocks: readonly Block[],
  env: ProcessOptions["env"],
): Promise<{ printed: string[]; promised: string[] }> {
  const options = { cwd: tree.path("repo"), env: { HOME: tree.path("home"), ...env } };
  const [printed, promised]: [string[], string[]] = [[], []];
  for (const { info, text } of blocks) {
    const file = / file=(\S+)/.exec(info)?.[1];
    if (file) tree.write({ [file.startsWith("~") ? file.replace("~", "home") : `repo/${file}`]: text });
    for (const [, command, output = ""] of info === "console"
      ? text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)
      : []) {
      printed.push((await runProcess(["sh", "-c", `${command} 2>&1`], options)).stdout);
      promised.push(output);
    }
    if (info !== "js run") continue;
    const { stdout, stderr } = await runProcess(
      [process.execPath, "--input-type=module", "-e", text],
      options,
    );
    printed.push(stdout + stderr);
    promised.push([...text.matchAll(/console\.log.*; \/\/ (.*\n)/g)].map(([, line]) => line).join(""));
  }
  return { printed, promised };
}
