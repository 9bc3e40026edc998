#!/usr/bin/env node
import { main } from "./main.ts";

// A reader that has seen enough, such as `head`, is not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.stderr.write(`error: cannot write the output (${error.code})\n`);
  process.exit(error.code === "EPIPE" ? (process.exitCode ?? 0) : 1);
});

await main(process.argv.slice(2));
