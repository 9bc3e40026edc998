import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";

export interface Terminal {
  /** Types text as it is. */
  readonly type: (text: string) => void;
  /** Presses keys by their tmux names, such as `Enter`, `Down` or `C-c`. */
  readonly press: (...keys: string[]) => void;
  /** What is on the screen and has scrolled off it. */
  readonly screen: (options?: { readonly colour?: boolean }) => string;
  /** Waits until the screen shows this, and gives the screen. A command that has ended shows `[exit N]`. */
  readonly waitFor: (wanted: string | RegExp) => Promise<string>;
}

/** Runs a command in a real terminal, on a tmux server of its own that ends with the test. */
export function openTerminal(
  command: readonly string[],
  options: { readonly cwd: string; readonly env: NodeJS.ProcessEnv },
): Terminal {
  const socket = join(tmpdir(), `po-tmux-${randomUUID()}`);
  const env = { PATH: process.env["PATH"], LANG: "C.UTF-8", ...options.env };
  const tmux = (...args: string[]): string =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...args], { env, encoding: "utf8" });
  const script = 'trap : INT; "$@"; echo "[exit $?]"; exec sleep 600';
  tmux("new-session", "-d", "-x", "160", "-y", "50", "-c", options.cwd, "sh", "-c", script, "sh", ...command);
  onTestFinished(() => {
    spawnSync("tmux", ["-S", socket, "kill-server"]);
    rmSync(socket, { force: true });
  });

  const screen: Terminal["screen"] = ({ colour } = {}) =>
    tmux("capture-pane", "-p", "-J", "-S", "-", ...(colour ? ["-e"] : []));
  return {
    type: (text) => void tmux("send-keys", "-l", "--", text),
    press: (...keys) => void tmux("send-keys", ...keys),
    screen,
    waitFor: (wanted) =>
      vi.waitFor(
        () => {
          const shown = screen();
          if (typeof wanted === "string" ? shown.includes(wanted) : wanted.test(shown)) return shown;
          throw new Error(`the screen does not show ${String(wanted)}:\n${shown.trimEnd()}`);
        },
        { timeout: 40_000, interval: 50 },
      ),
  };
}
