import { realTree } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { COMMAND } from "../installed.ts";
import { openTerminal } from "../terminal.ts";

// At SIGUSR2 it gives a stray signal a moment to arrive, then exits with its count.
const COUNTER = `
let count = 0;
for (const signal of ["SIGINT", "SIGQUIT"]) process.on(signal, () => console.log(" got " + ++count));
process.on("SIGUSR2", () => setTimeout(() => process.exit(count), 300));
console.log("started by " + process.ppid + " .");
setInterval(() => {}, 1000);`;

it("lets each Ctrl-C and Ctrl-\\ reach the child once, and still passes on a kill -INT", async () => {
  const { root } = realTree();
  const command = [process.execPath, COMMAND, "exec", "--", process.execPath, "-e", COUNTER];
  // The terminal's own shell must outlive the Ctrl-\, so job control gives the command a process group of its own.
  const terminal = openTerminal(["sh", "-mc", '"$@"; exit $?', "sh", ...command], {
    cwd: root,
    env: { HOME: root },
  });
  const pid = Number(/started by (\d+) \./.exec(await terminal.waitFor(/started by \d+ \./))?.[1]);

  for (const [index, key] of ["C-c", "C-c", "C-\\"].entries()) {
    terminal.press(key);
    await terminal.waitFor(`got ${index + 1}`);
  }
  process.kill(pid, "SIGINT");
  await terminal.waitFor("got 4");
  process.kill(pid, "SIGUSR2");
  expect(await terminal.waitFor("[exit ")).toContain("[exit 4]");
});
