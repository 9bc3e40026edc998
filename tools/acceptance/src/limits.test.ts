import { BUILT, PNG, realTree, runCommand, runProcess } from "@po-profiles/testing";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { LIMIT_CASES, plantLimitCase } from "@po-profiles/testing/limit-cases";

// How long each refusal takes is measured by the benchmark.
const SMALL_HEAP = { env: { NODE_OPTIONS: "--max-old-space-size=256" } };

describe("under a 256 MB heap", () => {
  it.each(LIMIT_CASES.map((limitCase) => [limitCase.name, limitCase]))("%s", async (_, limitCase) => {
    const tree = realTree();
    plantLimitCase(tree.path("repo"), limitCase);
    const { status, stderr } = await runCommand(tree, ["check", "--trust"], SMALL_HEAP);
    // A text of a megabyte is within the limits, and still draws advice.
    expect(stderr.replace(/.* KB, all of which is sent.*\n.*\n/g, "")).toMatch(limitCase.refusal ?? /^$/);
    // An icon never fails its persona.
    expect(status).toBe(limitCase.refusal && !limitCase.name.endsWith("icon") ? 1 : 0);
  });

  const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));

  it.each([
    [
      "300 personas that extend a parent of 1 MB",
      301,
      () => ({
        ".po/profiles.yaml": "profiles: { roots: [agents] }",
        "agents/base/SOUL.md": "x".repeat(1_000_000),
        ...many(300, (index) => [`agents/p${index}/profile.md`, "---\nextends: base\n---\nchild"]),
      }),
    ],
    [
      "2,000 entries that share an icon",
      2000,
      () => ({
        ".po/profiles.yaml": JSON.stringify({
          profiles: many(2000, (index) => [`p${index}`, { persona: "agents/a" }]),
        }),
        "agents/a/profile.md": "---\nicon: i.png\n---\na",
        "agents/a/i.png": Buffer.concat([PNG], 190_000),
      }),
    ],
  ])("the library lists, checks and holds %s", async (_, count, files) => {
    const host = `const { createProfileRuntime } = await import("${pathToFileURL(join(BUILT, "index.js"))}");
      const runtime = createProfileRuntime({ home: null, repoRoot: "." });
      const [listed, , snapshot] = [await runtime.list(), await runtime.check(), await runtime.snapshot()];
      console.log(listed.personas.length, (await snapshot.list()).personas.length);`;
    const ended = await runProcess([process.execPath, "--input-type=module", "-e", host], {
      cwd: realTree(files()).root,
      ...SMALL_HEAP,
    });
    expect(ended).toMatchObject({ stdout: `${count} ${count}\n`, status: 0 });
  });
});
