import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** A repository that is past one limit, or just under it. */
export interface LimitCase {
  readonly name: string;
  /** What the refusal says. Null for input that must work. */
  readonly refusal: string | null;
  /** A number is the size of a sparse file. */
  readonly files: () => Readonly<Record<string, string | number>>;
}

const CATALOG = ".po/profiles.yaml";
const PROFILE = "agents/a/profile.md";
const MODEL = ".po/models/m.yaml";
const [KIB, MIB, GB] = [1024, 1024 * 1024, 1e9];

const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const entries = (count: number, entry: string): string =>
  `profiles:\n  entries:\n${lines(count, (index) => `    p${index}:\n${entry}`)}`;
const ENTRY = "      persona: agents/a\n      env:\n        A: a";
const BOMB = `a0: &a0 [x, x, x, x, x, x, x, x, x]\n${lines(12, (n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`)}`;
const header = (yaml: string): string => `---\nname: A\n${yaml}\n---\ntext`;
const nested = (depth: number): string => `a: ${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}`;
const padded = (yaml: string, size: number): string => `${yaml}\n#`.padEnd(size, "#");
const children = (count: number): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count - 1 }, (_, index) => [`agents/${index}`, ""]));

const refuses = (name: string, refusal: string, files: LimitCase["files"]): LimitCase => ({
  name: `refuses ${name}`,
  refusal,
  files,
});
const takes = (name: string, files: LimitCase["files"]): LimitCase => ({
  name: `takes ${name}`,
  refusal: null,
  files,
});

export const LIMIT_CASES: readonly LimitCase[] = [
  takes("a profiles.yaml of 2 MiB", () => ({ [CATALOG]: padded("profiles:", 2 * MIB) })),
  refuses("a profiles.yaml over 2 MiB", "2 MiB", () => ({ [CATALOG]: padded("profiles:", 2 * MIB + 1) })),
  takes("14,000 entries, just under 300,000 tokens", () => ({ [CATALOG]: entries(14_000, ENTRY) })),
  takes("a list of just under 300,000 tokens", () => ({ ".po/config.yaml": `a: [${"a,".repeat(149_000)}]` })),
  refuses("a flood of tokens", "300,000 tokens", () => ({ [CATALOG]: `[${"a,".repeat(MIB - 1)}]` })),
  refuses("a flood of syntax errors", "invalid YAML", () => ({ [CATALOG]: `[${",".repeat(290_000)}]` })),
  refuses("a flood of schema errors", "must be a mapping", () => ({
    [CATALOG]: `profiles:\n${lines(40_000, (index) => `  p${index}: 1`)}`,
  })),
  refuses("a flood of merges", "merges only", () => ({
    [CATALOG]: `profiles: {<<: [${"1,".repeat(140_000)}]}`,
  })),
  refuses("an alias bomb", "aliases", () => ({ [CATALOG]: BOMB })),
  refuses("an alias bomb in front matter", "aliases", () => ({ [PROFILE]: header(BOMB) })),
  refuses("an alias bomb of invalid entries", "must be a string", () => ({
    [CATALOG]: `profiles:\n  p: &p\n    persona: agents/a\n    env:\n${lines(450, (index) => `      A${index}: 1`)}${lines(1000, (index) => `  p${index}: *p`)}`,
  })),
  takes("1,000 entries that share a block", () => ({
    [CATALOG]: `${entries(1, `      persona: agents/a\n      env: &env\n${lines(50, (index) => `        A${index}: a`)}`)}${lines(1000, (index) => `    q${index}: { persona: agents/a, env: *env }`)}`,
  })),
  takes("32 levels of nesting", () => ({ [PROFILE]: header(nested(32)) })),
  refuses("deep nesting", "32 levels", () => ({ [CATALOG]: nested(500_000) })),
  takes("a persona file of 1 MiB", () => ({ [PROFILE]: "x".repeat(MIB) })),
  refuses("a sparse 10 GB SOUL.md", "1 MiB", () => ({ "agents/a/SOUL.md": 10 * GB })),
  refuses("a sparse 10 GB icon", "256 KiB", () => ({
    [PROFILE]: header("icon: i.png"),
    "agents/a/i.png": 10 * GB,
  })),
  takes("front matter of 64 KiB", () => ({
    [PROFILE]: `---\n${padded("name: A", 64 * KIB - 1)}\n---\ntext`,
  })),
  refuses("front matter over 64 KiB", "64 KiB", () => ({
    [PROFILE]: `---\n${padded("name: A", 64 * KIB)}\n---\ntext`,
  })),
  takes("a model profile of 64 KiB", () => ({
    [MODEL]: padded("{ id: m, backend: openai, model: m }", 64 * KIB),
  })),
  refuses("a sparse 10 GB model profile", "64 KiB", () => ({ [MODEL]: 10 * GB })),
  takes("a root of 100,000 children", () => children(100_000)),
  refuses("a root of more than 100,000 children", "100,000 children", () => children(100_001)),
  takes("1,000 entries on one persona of 1 MiB", () => ({
    [CATALOG]: entries(1000, "      persona: agents/a"),
    [PROFILE]: "x".repeat(MIB),
  })),
];

/** Writes a case over a small valid repository. */
export function plantLimitCase(root: string, { files }: LimitCase): void {
  for (const [path, content] of Object.entries({
    [CATALOG]: "profiles: { roots: [agents] }",
    [PROFILE]: "text",
    ...files(),
  })) {
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "number" ? "" : content);
    if (typeof content === "number") truncateSync(file, content);
  }
}
