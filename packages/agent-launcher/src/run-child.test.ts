import { readdirSync } from "node:fs";
import { realTree } from "@po-profiles/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { askChild } from "./run-child.ts";

const ask = (script) => askChild({ program: process.execPath, args: ["-e", script], env: process.env }, ".");

it("gets the whole answer of a program that ends without waiting for its output to be read", async () => {
  const answer = await ask('process.stdout.write("x".repeat(5e6)); process.exit();');
  expect(answer).toHaveLength(5e6);
});

it("gets no answer from a program that fails, and leaves no file", async () => {
  const { root } = realTree({});
  for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, root);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await ask('console.log("{}"); process.exit(1);')).toBeNull();
  expect(readdirSync(root)).toEqual([]);
});
