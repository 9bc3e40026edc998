import leven from "leven";

const MAX_EDITS = 2;

/** The known name that `typed` is most likely a slip for. */
function closestName(typed: string, known: Iterable<string>): string | undefined {
  const wanted = fold(typed);
  let best: string | undefined;
  let limit = Math.min(MAX_EDITS, Math.floor(wanted.length / 2)) + 1;
  for (const name of known) {
    const distance = leven(wanted, fold(name), { maxDistance: limit });
    if (distance < limit && name !== typed) [best, limit] = [name, distance];
  }
  return best;
}

export function didYouMean(typed: string, known: Iterable<string>): string | undefined {
  const name = closestName(typed, known);
  return name === undefined ? undefined : `did you mean "${name}"?`;
}

/** A name without what people vary by habit: letter case, separators and Unicode form. */
export function fold(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll(/[-_\s]/g, "");
}
