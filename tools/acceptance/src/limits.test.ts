import { realTree, runCommand } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { LIMIT_CASES, plantLimitCase } from "@po-profiles/testing/limit-cases";

// How long each refusal takes is measured by the benchmark.
const SMALL_HEAP = { env: { NODE_OPTIONS: "--max-old-space-size=256" } };

describe("under a 256 MB heap", () => {
  it.each(LIMIT_CASES.map((limitCase) => [limitCase.name, limitCase]))("%s", async (_, limitCase) => {
    const tree = realTree();
    plantLimitCase(tree.path("repo"), limitCase);
    const { status, stderr } = await runCommand(tree, ["check", "--strict", "--trust"], SMALL_HEAP);
    expect(stderr).toMatch(limitCase.refusal ?? /^$/);
    expect(status).toBe(limitCase.refusal ? 1 : 0);
  });
});
