import { type Declaration, openCollection, type Opened } from "@po-profiles/persona-collections";
import type { Scope } from "@po-profiles/profile-config";
import { untilSettled } from "@po-profiles/profile-confinement";
import { type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import { type Call, type CollectionOptions, declared, overScopes } from "./collection-call.ts";
import { removeEntry } from "./edit-collections.ts";

export interface ListedCollection {
  readonly name: string;
  readonly scope: Scope["name"];
  /** The `collections.yaml`. */
  readonly file: string;
  /** The URL or the folder, as it is written. */
  readonly source: string;
  readonly ref: string | null;
  /** Null for a folder. */
  readonly commit: string | null;
  /** `changed` is fetched text that was changed on the disk. `not-approved` and `missing` are said of a folder. */
  readonly state: Opened["state"] | "changed";
  /** How many personas it has. Null where it cannot be read. */
  readonly personas: number | null;
  /** Why it is not ready, and the remedy. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface RemovedCollection {
  readonly name: string;
  readonly file: string;
  /** The errors that the user's own personas and defaults have without it. */
  readonly breaks: readonly Diagnostic[];
}

/** The collections of every scope, with their state. It does not use the network. */
export function listCollections(options: CollectionOptions = {}): Promise<ListedCollection[]> {
  return overScopes(options, async (call) => {
    const listed: ListedCollection[] = [];
    for (const declaration of declared(call, options)) {
      const { name, scope, file } = declaration;
      const origin =
        declaration.kind === "git"
          ? { source: declaration.url, ref: declaration.ref, commit: declaration.commit }
          : { source: declaration.folder, ref: null, commit: null };
      listed.push({
        name,
        scope: scope.name,
        file,
        ...origin,
        ...(await untilSettled(() => stateOf(call, declaration))),
      });
    }
    return listed;
  });
}

/** The declared names, for completion. It reads no collection. */
export function collectionNames(): Promise<string[]> {
  return overScopes({}, async (call) => declared(call, {}).map(({ name }) => name));
}

/** Takes a collection out of the nearest scope that has it. Its fetched text stays, since other projects may pin it. */
export function removeCollection(name: string, options: CollectionOptions = {}): Promise<RemovedCollection> {
  return overScopes(options, async (call) => {
    const declaration = declared(call, options, [name]).at(-1) as Declaration;
    const opened = await openCollection(call.workspace, declaration, call.isApproved);
    const { whatBreaks } = await import("./what-breaks.ts");
    const breaks = await whatBreaks(
      call,
      declaration,
      opened.state === "ready" ? opened.collection : null,
      null,
    );
    await removeEntry(call.workspace, declaration);
    return { name, file: declaration.file, breaks };
  });
}

async function stateOf(
  { workspace, isApproved }: Call,
  declaration: Declaration,
): Promise<Pick<ListedCollection, "state" | "personas" | "diagnostics">> {
  const opened = await openCollection(workspace, declaration, isApproved);
  if (opened.state !== "ready")
    return { state: opened.state, personas: null, diagnostics: [warning(opened.code, opened.problem)] };
  const changed = ((await opened.fetched?.changedFiles()) ?? []).map((problem) =>
    warning("collection-changed", problem),
  );
  const { members } = await opened.collection.inventory();
  return {
    state: changed.length > 0 ? "changed" : "ready",
    personas: members.length,
    diagnostics: changed.slice(0, 1),
  };
}
