import { basename } from "node:path";
import { listPersonaFolder, readPersonaFolder } from "@po-profiles/persona-identity";
import { Folder, untilSettled } from "@po-profiles/profile-confinement";
import { asProfileError, attempt, Fault, orNull, warning } from "@po-profiles/profile-diagnostics";
import { type Finished, PersonaWriter } from "../persona-writer.ts";
import { type Call, type CollectionOptions, inTarget } from "./collection-call.ts";
import { droppedKeys, filesOf, namesFor, numbered, relationOf } from "./copy-agent.ts";
import { byCause, type Left } from "./count-left.ts";
import { findAgents, type FoundAgent } from "./find-agents.ts";

export interface ImportOptions extends CollectionOptions {
  /** Gives the same result, and writes nothing. */
  readonly dryRun?: boolean | undefined;
}

export interface ImportedAgent {
  readonly name: string;
  readonly from: string;
  /** `unchanged` and `differs` are said of a copy that is there already, and is not touched. */
  readonly outcome: "imported" | "unchanged" | "differs";
  /** The persona's folder. Null where a dry run would create it. */
  readonly path: string | null;
  /** The name that it would have had, where another persona has that. */
  readonly clashedWith: string | null;
  /** The keys of its header that mean nothing to a persona. */
  readonly droppedKeys: readonly string[];
}

export interface ImportResult extends Finished {
  readonly agents: readonly ImportedAgent[];
  readonly left: readonly Left[];
}

type Placed = Pick<ImportedAgent, "name" | "outcome" | "path">;

/** Copies other tools' agents into persona folders. No body is changed, and no file is overwritten. */
export function importAgents(paths: readonly string[], options: ImportOptions = {}): Promise<ImportResult> {
  return inTarget(options, async (call) => {
    const { report, pacer } = call.workspace;
    const writer = await PersonaWriter.open(call);
    // Every path is read before anything is written, so that a mistyped one changes nothing.
    const { agents: found, left, warnings } = await untilSettled(() => findAgents(call.workspace, paths));
    report.add(warnings);
    for (const from of found.keys())
      if (writer.folderOf(basename(from)) === from && found.delete(from)) left.set(from, "own");

    const names = new FreeNames(call, writer);
    const place = async (agent: FoundAgent): Promise<Placed | Fault> => {
      const placed = names.claim(agent);
      const files = attempt(() => filesOf(agent, placed.name));
      if (files instanceof Fault) return files;
      if (placed.outcome !== "imported" || options.dryRun) return placed;
      const path = await writer.write(placed.name, files).catch(asProfileError);
      if (typeof path === "string") return { ...placed, path };
      // A folder that is no declared persona has the name.
      if (path.code === "already-exists") return place(agent);
      throw path;
    };

    const agents: ImportedAgent[] = [];
    try {
      await pacer.eachAsync(found.values(), async (agent) => {
        await pacer.pause();
        call.onProgress(`Importing ${agents.length + 1} of ${found.size}`);
        const placed = await place(agent);
        if (placed instanceof Fault) {
          left.set(agent.from, "unreadable");
          return report.add([warning("import-skipped", placed)]);
        }
        const [own = ""] = namesFor(agent);
        const clashedWith = placed.name === own ? null : own;
        agents.push({ ...placed, from: agent.from, clashedWith, droppedKeys: droppedKeys(agent.agent) });
      });
    } catch (thrown) {
      // What was written stays, and is declared, so that the same import completes it.
      await writer.finish();
      throw thrown;
    }
    return { agents, left: byCause(left), ...(await writer.finish()) };
  });
}

/** Gives each agent the name of its earlier copy, or else a name that no persona has. */
class FreeNames {
  readonly #call: Call;
  readonly #writer: PersonaWriter;
  /** In lower case, since two names that differ only in case are one folder on Windows and macOS. */
  readonly #claimed = new Set<string>();
  readonly #lastNumber = new Map<string, number>();

  constructor(call: Call, writer: PersonaWriter) {
    this.#call = call;
    this.#writer = writer;
  }

  claim(agent: FoundAgent): Placed {
    const names = namesFor(agent);
    const [own = ""] = names;
    for (;;) {
      const name = names.shift() ?? this.#nextNumbered(own);
      const placed = this.#claimed.has(name.toLowerCase()) ? null : this.#tryName(name, agent);
      if (!placed) continue;
      this.#claimed.add(name.toLowerCase());
      return placed;
    }
  }

  #nextNumbered(name: string): string {
    const number = (this.#lastNumber.get(name) ?? 1) + 1;
    this.#lastNumber.set(name, number);
    return numbered(name, number);
  }

  #tryName(name: string, agent: FoundAgent): Placed | null {
    const path = this.#writer.folderOf(name);
    if (path === undefined) return { name, outcome: "imported", path: null };
    const listed = orNull(() => listPersonaFolder(Folder.open(this.#call.workspace.disk, path), path));
    const content = listed && orNull(() => readPersonaFolder(listed, false));
    const outcome = content && relationOf(agent, content);
    return outcome ? { name, outcome, path } : null;
  }
}
