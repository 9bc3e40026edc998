import leven from "leven";

/** The item's name, then any other text to search, such as its description. */
export type Fields = readonly (string | null | undefined)[];

export interface Indexed<T> {
  readonly item: T;
  /** Each field as its words between spaces, so that a search for " word " finds a whole one. */
  readonly name: string;
  readonly rest: string;
}

/** How well a field fits one word of the search. Zero is not at all. */
type Closeness = (text: string) => number;

const WHOLE_WORD = 4;
const MAX_FIELD_LENGTH = 2000;
const MAX_WORDS = 16;
const BETWEEN_WORDS = /[^\p{L}\p{N}+#]+/gu;

/**
 * Gives a search over these items, best match first. Each word must occur, and counts for more in a name and as a
 * whole word. A word that occurs nowhere is taken for a slip, and stands for the words that are close to it.
 */
export function searcher<T>(items: readonly T[], fieldsOf: (item: T) => Fields): (words: string) => T[] {
  return searchOver(items.map((item) => indexItem(item, fieldsOf(item))));
}

export function indexItem<T>(item: T, [name, ...rest]: Fields): Indexed<T> {
  return { item, name: spaced(name ?? ""), rest: spaced(rest.join(" ")) };
}

/** The same for a caller that has indexed its items one by one, so as not to hold the event loop. */
export function searchOver<T>(indexed: readonly Indexed<T>[]): (words: string) => T[] {
  let vocabulary: string[] | undefined;

  function matcherFor(word: string): Closeness {
    if (word.length < 4 || indexed.some(({ name, rest }) => name.includes(word) || rest.includes(word)))
      return (text) => closenessOf(text, word);
    vocabulary ??= [...new Set(indexed.flatMap(({ name, rest }) => `${name}${rest}`.split(" ")))];
    const maxDistance = word.length < 6 ? 1 : 2;
    // Two swapped letters are one slip, and the word may be only begun.
    const swaps = Array.from(
      word.slice(1),
      (next, at) => word.slice(0, at) + next + word[at] + word.slice(at + 2),
    );
    const distances = vocabulary.map((known) =>
      swaps.some((swap) => known.startsWith(swap))
        ? 1
        : Math.min(
            ...[known, known.slice(0, word.length)].map((form) =>
              leven(word, form, { maxDistance: maxDistance + 1 }),
            ),
          ),
    );
    const least = distances.reduce((best, distance) => Math.min(best, distance), maxDistance);
    const meant = new Set(vocabulary.filter((_, index) => distances[index] === least));
    return (text) => (meant.size > 0 && text.split(" ").some((known) => meant.has(known)) ? WHOLE_WORD : 0);
  }

  return (words) => {
    const phrase = spaced(words);
    const wanted = phrase.split(" ").filter(Boolean).slice(0, MAX_WORDS).map(matcherFor);
    if (wanted.length === 0) return indexed.map(({ item }) => item);
    const scored = indexed.flatMap(({ item, name, rest }) => {
      let score = name === phrase ? 200 : name.endsWith(phrase) ? 20 : 0;
      for (const closeness of wanted) {
        const best = Math.max(10 * closeness(name), closeness(rest));
        if (best === 0) return [];
        score += best;
      }
      return { item, score, length: name.length };
    });
    return scored.toSorted((a, b) => b.score - a.score || a.length - b.length).map(({ item }) => item);
  };
}

function closenessOf(text: string, word: string): number {
  if (!text.includes(word)) return 0;
  return text.includes(` ${word} `) ? WHOLE_WORD : text.includes(` ${word}`) ? 3 : 1;
}

function spaced(text: string): string {
  const plain = text.slice(0, MAX_FIELD_LENGTH).normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
  return ` ${plain.replaceAll(BETWEEN_WORDS, " ").trim()} `;
}
