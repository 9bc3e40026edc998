import { parse } from "node:path";
import type { Places } from "@po-profiles/profile-config";
import {
  asProfileError,
  attempt,
  type Diagnostic,
  didYouMean,
  failAs,
  Fault,
  fold,
  once,
  warning,
} from "@po-profiles/profile-diagnostics";
import { decodeText } from "@po-profiles/profile-formats";
import type { Pacer, TreeFile } from "@po-profiles/profile-confinement";
import type { Found, LayerContents, Offer } from "./layer.ts";
import { parseModelProfile } from "./parse-model-profile.ts";

// A model profile has about this many keys, so a file with more faults is something else altogether.
const MAX_ERRORS = 10;
const LINE_OR_ITEM = String.raw`(?:^[ \t\ufeff\ufffd-]*|[{,][ \t]*)["']?`;
// The ways in which a file that is no model profile may still name one: `id: x`, `name: x`, `x:` and `[profiles.x]`.
const NAMINGS = [
  String.raw`${LINE_OR_ITEM}(?:id|name)["']?[ \t]*[:=]\s*(?:[&!|>]\S{0,64}\s+){0,3}["']?([^\s"',}]+)`,
  String.raw`${LINE_OR_ITEM}([^\s"',{}#-][^\s"',{}]{0,127}?)["']?[ \t]*:(?=[\s{"']|$)`,
  String.raw`^\[(?:\w+\.)?([^\s\]]+)\]`,
].map((pattern) => new RegExp(pattern, "gim"));

const lenient = new TextDecoder();

/** Equal for ids that differ only in letter case, separators, character width or a final full stop. */
const loosely = (id: string): string => fold(id).replace(/\.$/, "");

/** A file that has been read. It is parsed only when it may hold the id that is wanted. */
class ModelFile {
  readonly #path: string;
  readonly #parse: () => Found;
  /** Decoded whatever its encoding, well enough to find an id in. */
  readonly #roughText: string;
  #offer: Offer | undefined;
  #ids: ReadonlySet<string> | undefined;

  constructor(path: string, bytes: Uint8Array, parseIt: () => Found) {
    this.#path = path;
    this.#parse = parseIt;
    this.#roughText = lenient.decode(bytes).replaceAll("\0", "");
  }

  get stem(): string {
    return parse(this.#path).name;
  }

  offer(): Offer {
    try {
      this.#offer ??= { found: this.#parse(), errors: [] };
    } catch (thrown) {
      this.#offer = { found: null, errors: asProfileError(thrown).diagnostics.slice(0, MAX_ERRORS) };
    }
    return this.#offer;
  }

  /** A valid file answers to its id. A broken one answers to its stem, and to whatever it seems to name. */
  ids(): ReadonlySet<string> {
    const { found } = this.offer();
    const named = (pattern: RegExp): string[] =>
      Array.from(this.#roughText.matchAll(pattern), ([, id = ""]) => id);
    return (this.#ids ??= new Set(found ? [found.value.id] : [this.stem, ...NAMINGS.flatMap(named)]));
  }

  /** An id has no space or quote, so YAML can spell it only as it is or with a backslash escape. */
  answersTo(id: string): boolean {
    const text = this.#roughText;
    const isPossible = this.#offer || text.includes(id) || text.includes("\\") || this.#path.includes(id);
    return Boolean(isPossible) && this.ids().has(id);
  }

  /** Whether it may be valid, with an id that is loosely this one. */
  mayResemble(looseId: string): boolean {
    return this.#roughText.includes("\\") || fold(this.#roughText).includes(looseId);
  }
}

/** The files of a source as a layer's contents. Throws a passing fault that one of them met. */
export function fileContents(
  { keep, pacer }: Pick<Places, "keep" | "pacer">,
  read: readonly TreeFile[],
): LayerContents {
  const files: ModelFile[] = [];
  const unreadable: Fault[] = [];
  for (const { path, content } of read) {
    if (content === null) continue;
    if (!(content instanceof Fault)) {
      files.push(new ModelFile(path, content, () => keep(path, () => parseFile(path, content))));
      continue;
    }
    if (content.isPassing) throw content;
    // A snapshot may have a last good value for a file that has grown too large.
    const kept = attempt(() =>
      keep<Found>(path, () => {
        throw content.about("this path", { file: path });
      }),
    );
    if (kept instanceof Fault) unreadable.push(kept);
    else files.push(new ModelFile(path, Buffer.from(kept.value.id), () => kept));
  }

  return { unreadable, warnings: misnamed(read), ...indexOf(files, pacer) };
}

/** One lookup parses only the files that may matter. Once all are parsed, lookups use an index. */
function indexOf(files: readonly ModelFile[], pacer: Pacer): Omit<LayerContents, "unreadable" | "warnings"> {
  const byStem = new Map(files.toReversed().map((file) => [file.stem, file]));
  const [byId, byLooseId] = [new Map<string, ModelFile[]>(), new Map<string, ModelFile[]>()];
  let isIndexed = false;
  const add = (index: typeof byId, key: string, file: ModelFile): unknown =>
    index.get(key)?.push(file) ?? index.set(key, [file]);

  return {
    offersFor(id) {
      const matches = isIndexed ? (byId.get(id) ?? []) : files.filter((file) => file.answersTo(id));
      return matches.map((file) => file.offer());
    },
    nearMisses(id) {
      const key = loosely(id);
      const alike = (isIndexed ? (byLooseId.get(key) ?? []) : files.filter((file) => file.mayResemble(key)))
        .flatMap((file) => file.offer().found ?? [])
        .filter(({ value }) => loosely(value.id) === key);
      const named = byStem.get(id)?.offer().found;
      return named && didYouMean(named.value.id, [id]) ? [named, ...alike] : alike;
    },
    offers: once(async () => {
      await pacer.each(files, (file) => {
        for (const id of file.ids()) add(byId, id, file);
        const { found } = file.offer();
        if (found) add(byLooseId, loosely(found.value.id), file);
      });
      isIndexed = true;
      return files.map((file) => file.offer());
    }),
  };
}

function parseFile(file: string, bytes: Uint8Array): Found {
  const text = failAs("model-profile-invalid", () => decodeText(bytes, file));
  return { ...parseModelProfile(text, file), file };
}

/** An editor on Windows adds ".txt" to a name. The override in that file would silently not apply. */
function misnamed(files: readonly TreeFile[]): Diagnostic[] {
  return files
    .filter(({ path, content }) => content === null && /\.ya?ml\.txt$/i.test(path))
    .map(({ path }) =>
      warning("misnamed-file", {
        file: path,
        message: "this file is not read",
        hint: "end its name in .yaml",
      }),
    );
}
