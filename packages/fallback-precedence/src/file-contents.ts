import { parse } from "node:path";
import { decodeText } from "@po-profiles/profile-formats";
import {
  asProfileError,
  didYouMean,
  failAs,
  failure,
  Fault,
  ProfileError,
} from "@po-profiles/profile-diagnostics";
import type { Found, LayerContents } from "./layer.ts";
import { parseModelProfile } from "./parse-model-profile.ts";
import type { SourceFile } from "./read-source.ts";

const lenient = new TextDecoder();
const ID_LINE =
  /(?:^[ \t\ufeff\ufffd-]*|[{,][ \t]*)["']?id["']?[ \t]*[:=]\s*(?:[&!|>]\S*\s+){0,3}["']?([^\s"',}]+)/gim;

/** A readable file, which is parsed only when it may hold the id that is wanted. */
class ProfileFile {
  readonly path: string;
  /** Decoded whatever its encoding, well enough to find an id in. */
  readonly #roughText: string;
  readonly #bytes: Uint8Array;
  #parsed: Found | ProfileError | undefined;

  constructor(path: string, bytes: Uint8Array) {
    this.path = path;
    this.#bytes = bytes;
    this.#roughText = lenient.decode(bytes).replaceAll("\0", "");
  }

  get parsed(): Found | ProfileError {
    try {
      this.#parsed ??= this.#parse();
    } catch (thrown) {
      this.#parsed = asProfileError(thrown);
    }
    return this.#parsed;
  }

  /** A valid file answers to its id; a broken one to its stem and to whatever an `id:` line names. */
  get ids(): string[] {
    const { parsed } = this;
    if (!(parsed instanceof ProfileError)) return [parsed.value.id];
    return [parse(this.path).name, ...[...this.#roughText.matchAll(ID_LINE)].map(([, id]) => id ?? "")];
  }

  /** An id has no space or quote, so YAML can spell it only as it is or with a backslash escape. */
  mayAnswerTo(id: string): boolean {
    return this.#roughText.includes(id) || this.#roughText.includes("\\") || this.path.includes(id);
  }

  #parse(): Found {
    const text = failAs("model-profile-invalid", () => decodeText(this.#bytes, this.path));
    return { ...parseModelProfile(text, this.path), file: this.path };
  }
}

export function fileContents(sourceFiles: readonly SourceFile[]): LayerContents {
  const files = sourceFiles.flatMap(({ path, content }) =>
    content instanceof Fault ? [] : new ProfileFile(path, content),
  );
  const unreadable = sourceFiles.flatMap(({ path, content }) =>
    content instanceof Fault ? failure("model-profile-load", content.about("this path", { file: path })) : [],
  );
  let byId: Map<string, ProfileFile[]> | undefined;

  return {
    find: (id) => {
      // A file that cannot be read could be the override.
      if (unreadable[0]) throw unreadable[0];
      const matches = byId
        ? (byId.get(id) ?? [])
        : files.filter((file) => file.mayAnswerTo(id) && file.ids.includes(id));
      for (const { parsed } of matches) if (parsed instanceof ProfileError) throw parsed;
      const [first, second] = matches.map(({ parsed }) => parsed as Found);
      if (!first || !second) return first ?? null;
      const message = `the same id is defined in ${first.file}`;
      throw failure("model-profile-invalid", {
        ...second.locate(["id"]),
        message,
        hint: "keep one of the two, or change an id",
      });
    },
    nearMiss: (id) => {
      const parsed = files.find((file) => file.path.includes(id) && parse(file.path).name === id)?.parsed;
      return parsed && !(parsed instanceof ProfileError) && didYouMean(parsed.value.id, [id])
        ? parsed
        : undefined;
    },
    ids: () => [...(byId ??= indexById(files)).keys()],
    faults: () => [
      ...unreadable,
      ...files.map(({ parsed }) => parsed).filter((parsed) => parsed instanceof ProfileError),
    ],
  };
}

function indexById(files: readonly ProfileFile[]): Map<string, ProfileFile[]> {
  const byId = new Map<string, ProfileFile[]>();
  for (const file of files) {
    for (const id of new Set(file.ids)) {
      const same = byId.get(id);
      if (same) same.push(file);
      else byId.set(id, [file]);
    }
  }
  return byId;
}
