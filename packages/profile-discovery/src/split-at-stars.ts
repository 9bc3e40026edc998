import { sep } from "node:path";

const SEPARATORS = sep === "/" ? "/" : /[\\/]/;

/** The literal stretches before, between and after the whole segments that are `*`. */
export function splitAtStars(pattern: string): string[] {
  const stretches: string[][] = [[]];
  for (const segment of pattern.split(SEPARATORS)) {
    if (segment === "*") stretches.push(["."]);
    else stretches.at(-1)?.push(segment);
  }
  return stretches.map((segments) => [...segments, "."].join(sep));
}
