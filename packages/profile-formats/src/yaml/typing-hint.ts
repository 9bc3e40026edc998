import type { Problem } from "@po-profiles/profile-diagnostics";

// What pasting from a page or typing in another script leaves in a file. On screen it looks right, so a
// general remedy would puzzle.
const LOOK_ALIKES: readonly (readonly [RegExp, string])[] = [
  [/^\s*```/, "remove the lines of ``` that were pasted with it"],
  [
    /[\u00a0\u2000-\u200b\u202f\u3000]/,
    "this line has a no-break, wide or invisible space: type a plain one in its place",
  ],
  [/^[^:]*\uff1a/, 'this line has a full-width colon: type ": " in its place'],
];

// Markdown's habits. A "*" starts an alias in YAML, so these count only where the line does not parse.
const STARS: typeof LOOK_ALIKES = [
  [/^\s*\* /, 'start each item of a list with "- ", not with "* "'],
  [/(?:: +|^\s*- +|[[,] *)\*/, 'a value that starts with "*" must be in quotes'],
];

/** Names the likely cause of a problem where its line holds a look-alike of YAML's own punctuation. */
export function withTypingHint<T extends Problem>(problem: T, lines: readonly string[], firstLine = 1): T {
  const isSyntax = problem.message.startsWith("invalid YAML");
  // The parser may stumble some lines away from the mark.
  if (isSyntax && lines.some((line) => line.startsWith("<<<<<<< ")))
    return { ...problem, hint: "the file has a merge conflict: resolve it" };
  const line = lines[(problem.line ?? firstLine) - firstLine] ?? "";
  const slips = isSyntax ? [...LOOK_ALIKES, ...STARS] : LOOK_ALIKES;
  const hint = slips.find(([pattern]) => pattern.test(line))?.[1];
  return hint === undefined ? problem : { ...problem, hint };
}
