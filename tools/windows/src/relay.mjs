// Runs on the Windows side. Wine adds variables of its own to a program that it starts, and gives it no usable pipes,
// so this starts the program under test, with exactly the arguments and variables that a test asks for.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const [requestFile, resultFile] = process.argv.slice(2);
const { args, ...options } = JSON.parse(readFileSync(requestFile, "utf8"));
const { status, stdout, stderr, error } = spawnSync(process.execPath, args, {
  ...options,
  encoding: "utf8",
  timeout: 120_000,
});
writeFileSync(
  resultFile,
  JSON.stringify({ status, stdout, stderr: error ? `${error.message}\n${stderr}` : stderr }),
);
