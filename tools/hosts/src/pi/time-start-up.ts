// Times Pi from its spawn until its first prompt reaches the model server, so that no work can hide after "ready".
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { HOST_NODE } from "../installed.ts";
import { install, type Place, type Setup, setups } from "./bench-setups.ts";
import { PI } from "./pi-command.ts";

const MAX_ADDED = 0.08;
const WARM_UP_ROUNDS = 2;
const ROUNDS = Number(process.argv[2] ?? 40);

const TYPED = [...PI, "--offline", "Hello"].map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
const MODES = {
  // `script` gives Pi a terminal, and Ctrl+D ends it.
  terminal: {
    command: ["script", "-qec", `stty rows 50 cols 160; exec ${TYPED}`, "/dev/null"],
    quit: "\x04",
  },
  print: { command: [...PI, "--offline", "-p", "Hello"], quit: null },
};
type Mode = (typeof MODES)[keyof typeof MODES];

const server = createServer();

async function timeStart(
  { command: [program = "", ...args], quit }: Mode,
  place: Place,
  setup: Setup,
): Promise<number> {
  const start = performance.now();
  const pi = spawn(program, args, {
    ...place,
    stdio: [quit ? "pipe" : "ignore", "ignore", "ignore"],
    timeout: 60_000,
  });
  const closed = once(pi, "close");
  const arrived = await Promise.race([once(server, "request"), closed.then(() => null)]);
  const elapsed = performance.now() - start;
  if (!arrived) throw new Error(`${setup.title}: Pi ended with no request`);
  const [request, response] = arrived as [IncomingMessage, ServerResponse];
  const body = await text(request);
  response.writeHead(400).end();
  if (quit) pi.stdin?.write(quit);
  await closed;
  if (!setup.sends.every((part) => body.includes(part)))
    throw new Error(`${setup.title}: the request is incomplete`);
  return elapsed;
}

/** The mean of the fastest fifth. Other work on the machine only ever slows a start. */
function undisturbed(times: readonly number[]): number {
  const fastest = times.toSorted((a, b) => a - b).slice(0, Math.ceil(times.length / 5));
  return fastest.reduce((sum, time) => sum + time, 0) / fastest.length;
}

async function compare(mode: Mode, homes: readonly { setup: Setup; place: Place }[]): Promise<void> {
  const runs = homes.map((home) => ({ ...home, times: [] as number[] }));
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round += 1) {
    for (const { place, setup, times } of round % 2 === 0 ? runs : runs.toReversed()) {
      const elapsed = await timeStart(mode, place, setup);
      if (round >= 0) times.push(elapsed);
    }
  }
  for (const { setup, times } of runs) {
    const added = undisturbed(times) / undisturbed(runs[0]?.times ?? []) - 1;
    const isOver = setup.hasPackage && !(added <= MAX_ADDED);
    const figures = `${undisturbed(times).toFixed(0).padStart(5)} ms ${(added * 100).toFixed(1).padStart(5)}% added`;
    console.log(`  ${setup.title.padEnd(22)}${figures}${isOver ? ", over the limit" : ""}`);
    if (isOver) process.exitCode = 1;
  }
}

const root = mkdtempSync(join(tmpdir(), "po-bench-pi-"));
try {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const homes = setups(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`).map(
    (setup, index) => ({
      setup,
      place: install(join(root, String(index)), setup),
    }),
  );
  const node = execFileSync(HOST_NODE, ["--version"], { encoding: "utf8" }).trim();
  console.log(
    `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${node}, fastest fifth of ${ROUNDS} rounds`,
  );
  for (const [name, mode] of Object.entries(MODES)) {
    console.log(name);
    await compare(mode, homes);
  }
} finally {
  server.close();
  rmSync(root, { recursive: true, force: true });
}
