import type { Places } from "@po-profiles/profile-config";
import { attemptRead, Fault } from "@po-profiles/profile-diagnostics";
import type { Labels } from "@po-profiles/profile-discovery";
import { isAgentFileName, type Verdict } from "./agent-file.ts";
import type { Selection } from "./declarations.ts";
import {
  type Candidate,
  type CollectionFiles,
  type Layout,
  layOut,
  type PathCause,
  SKILL_FILE,
  startOf,
} from "./lay-out.ts";
import { type Agent, AgentReader } from "./read-agent.ts";

/** A persona of a collection. Its names lack the collection's own. */
export interface Member {
  /** The shortest name that selects it alone. */
  readonly name: string;
  /** Its whole path. Where two have the same, it is the path of its file. */
  readonly fullName: string;
  readonly candidate: Candidate;
}

/** Why a file is no persona. */
export type LeftCause = PathCause | "no-header" | "empty" | "bad-header" | "link";

export interface Inventory {
  readonly members: readonly Member[];
  /** What is meant as a persona and cannot be read. Each keeps its name, so that no other takes its place. */
  readonly broken: readonly Candidate[];
  /** The paths that are no members, `broken` included. */
  readonly left: ReadonlyMap<string, LeftCause>;
}

const CAUSES: Readonly<Record<Verdict, LeftCause | null>> = {
  agent: null,
  empty: "empty",
  unnamed: "no-header",
  plain: "no-header",
  blank: "no-header",
  "bad-header": "bad-header",
  unreadable: "unreadable",
  link: "link",
};
const FAULTY = new Set<Verdict>(["bad-header", "unreadable", "link"]);

/** The personas among some files, and their names. It reads only what a question needs. */
export class Collection {
  readonly files: CollectionFiles;
  readonly #selection: Selection;
  readonly #places: Pick<Places, "keep" | "pacer">;
  readonly #reader: AgentReader;
  readonly #agents = new Map<Candidate["files"][0], Agent | Fault>();
  #names: Names | undefined;
  #firstAsked: { readonly last: string; readonly names: Names } | undefined;

  constructor(files: CollectionFiles, selection: Selection, places: Pick<Places, "keep" | "pacer">) {
    this.files = files;
    this.#selection = selection;
    this.#places = places;
    this.#reader = new AgentReader(files, selection.include, places.keep);
  }

  /** The personas that a name fits. More than one makes it ambiguous. */
  select(name: string): Member[] {
    const names = this.#namesFor(name);
    return names.select(name).map((candidate) => names.memberOf(candidate));
  }

  read(candidate: Candidate): Agent | Fault {
    const [key] = candidate.files;
    const agent = this.#agents.get(key) ?? attemptRead(() => this.#reader.read(candidate));
    this.#agents.set(key, agent);
    return agent;
  }

  labelsOf(candidate: Candidate): Labels {
    const known = candidate.files.length === 1 ? this.files.labelsOf?.(candidate.files[0]) : undefined;
    const agent = known ? null : this.read(candidate);
    return known ?? (agent && !(agent instanceof Fault) ? agent.header : {});
  }

  async inventory(): Promise<Inventory> {
    const names = this.#allNames();
    const [members, broken, left] = [
      [] as Member[],
      [] as Candidate[],
      new Map<string, LeftCause>(names.layout.left),
    ];
    await this.#places.pacer.each(names.layout.candidates, (candidate) => {
      const cause = this.#causeOf(candidate);
      if (cause === null) return void members.push(names.memberOf(candidate));
      left.set(candidate.files[0], cause);
      if (this.#holdsName(candidate)) broken.push(candidate);
    });
    return { members, broken, left };
  }

  /** The selected paths below which there is no file. */
  unmatchedPaths(): string[] {
    return this.#selection.paths.filter(
      (start) =>
        !this.files.paths.some((path) => startOf(path, { paths: [start], include: [] }) !== undefined),
    );
  }

  /** Most calls ask about one persona. Only paths that hold its last segment can fit, so the rest are not sorted. */
  #namesFor(name: string): Names {
    const last = name.slice(name.lastIndexOf("/") + 1);
    const { paths, topName } = this.files;
    if (this.#names || isAgentFileName(last) || last === topName) return this.#allNames();
    this.#firstAsked ??= {
      last,
      names: this.#namesAmong(paths.filter((path) => path.includes(last) || path.endsWith(SKILL_FILE))),
    };
    return this.#firstAsked.last === last ? this.#firstAsked.names : this.#allNames();
  }

  #allNames(): Names {
    return (this.#names ??= this.#namesAmong(this.files.paths));
  }

  #namesAmong(paths: readonly string[]): Names {
    return new Names(layOut({ ...this.files, paths }, this.#selection), (candidate) =>
      this.#holdsName(candidate),
    );
  }

  #causeOf({ kind, files }: Candidate): LeftCause | null {
    const verdicts = files.map((path) => this.#reader.verdictOn(path));
    const [first = "plain"] = verdicts;
    if (kind === "file" || (kind === "rules" && (first === "plain" || first === "blank")))
      return CAUSES[first];
    if (verdicts.every((verdict) => verdict === "blank")) return "empty";
    return CAUSES[verdicts.find((verdict) => FAULTY.has(verdict)) ?? "agent"];
  }

  /** A link is mostly a second way to a persona that is there anyway, so it takes no name from that one. */
  #holdsName(candidate: Candidate): boolean {
    const cause = this.#causeOf(candidate);
    return cause !== "no-header" && (cause !== "link" || candidate.files.length > 1);
  }
}

/** Which name selects which persona: its file's path, else its whole name, else any tail of that. */
class Names {
  readonly layout: Layout;
  readonly #holdsName: (candidate: Candidate) => boolean;
  readonly #byFile = new Map<string, Candidate>();
  readonly #byTail = new Map<string, Candidate[]>();
  readonly #selected = new Map<string, readonly Candidate[]>();

  constructor(layout: Layout, holdsName: (candidate: Candidate) => boolean) {
    this.layout = layout;
    this.#holdsName = holdsName;
    for (const candidate of layout.candidates) {
      this.#byFile.set(candidate.files[0], candidate);
      for (const tail of tailsOf(candidate))
        if (!this.#byTail.get(tail)?.push(candidate)) this.#byTail.set(tail, [candidate]);
    }
  }

  select(name: string): readonly Candidate[] {
    const known = this.#selected.get(name);
    if (known) return known;
    const file = this.#byFile.get(name);
    if (file && this.#holdsName(file)) return [file];
    const fitting = (this.#byTail.get(name) ?? []).filter(this.#holdsName);
    const whole = fitting.filter(({ segments }) => segments.join("/") === name);
    const selected = whole.length > 0 ? whole : fitting;
    if (this.#byTail.has(name)) this.#selected.set(name, selected);
    return selected;
  }

  memberOf(candidate: Candidate): Member {
    const selectsIt = (name: string): boolean => {
      const selected = this.select(name);
      return selected.length === 1 && selected[0] === candidate;
    };
    const whole = candidate.segments.join("/");
    const fullName = selectsIt(whole) ? whole : candidate.files[0];
    return { name: tailsOf(candidate).find(selectsIt) ?? fullName, fullName, candidate };
  }
}

/** The shortest first. */
function tailsOf({ segments }: Candidate): string[] {
  return segments.map((_, index) => segments.slice(-index - 1).join("/"));
}
