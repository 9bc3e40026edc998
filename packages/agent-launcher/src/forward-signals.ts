import { spawn } from "node:child_process";

const KEYBOARD: readonly NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];
const OTHERS: readonly NodeJS.Signals[] = ["SIGHUP", "SIGTERM", "SIGALRM", "SIGUSR1", "SIGUSR2"];

/**
 * Passes on the signals that this process gets, until the result is called. While it listens, the session's exit
 * hook stands back, so the persona file lasts as long as the child.
 */
export function forwardSignals(send: (signal: NodeJS.Signals) => void): () => void {
  // A Windows console tells every process of Ctrl-C, and sending a signal there can only kill.
  const witness = process.platform === "win32" ? null : new GroupWitness();
  const signals = witness ? [...KEYBOARD, ...OTHERS] : (["SIGINT", "SIGBREAK"] as const);
  const listener = (signal: NodeJS.Signals): void => {
    if (OTHERS.includes(signal)) send(signal);
    else witness?.ifSentToUsAlone(() => send(signal));
  };
  for (const signal of signals) process.on(signal, listener);
  return () => {
    for (const signal of signals) process.off(signal, listener);
    witness?.dismiss();
  };
}

// Answers each line with whether a keyboard signal has come since the last. A signal may interrupt `read`.
const WITNESS = `trap 'seen=y; woken=y' INT QUIT
while woken=; do if read -r _; then echo "\${seen:-n}"; seen=; elif [ -z "$woken" ]; then exit; fi; done`;

/**
 * Ctrl-C goes to the whole process group, so the child has it already, and agents quit at a second one. But
 * `kill -INT` reaches us alone, and Node does not say who sent a signal. An idle process in our group can tell.
 */
class GroupWitness {
  readonly #process = spawn("/bin/sh", ["-c", WITNESS], { env: {}, stdio: ["pipe", "pipe", "ignore"] });
  readonly #waiting: (() => void)[] = [];
  #isGone = false;

  constructor() {
    // With no witness, a signal twice is better than none.
    const leave = (): void => {
      this.#isGone = true;
      for (const act of this.#waiting.splice(0)) act();
    };
    this.#process.on("error", leave).on("close", leave);
    this.#process.stdin.on("error", leave);
    this.#process.stdout.setEncoding("utf8").on("data", (answers: string) => {
      for (const answer of answers.replaceAll("\n", "")) {
        const act = this.#waiting.shift();
        if (answer === "n") act?.();
      }
    });
  }

  ifSentToUsAlone(act: () => void): void {
    if (this.#isGone) return act();
    this.#waiting.push(act);
    this.#process.stdin.write("\n");
  }

  dismiss(): void {
    this.#process.stdin.end();
  }
}
