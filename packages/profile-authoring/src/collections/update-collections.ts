import {
  Collection,
  type GitDeclaration,
  isAccepted,
  notInstalled,
  openFetched,
} from "@po-profiles/persona-collections";
import { asProfileError, type Diagnostic, failure, HINTS } from "@po-profiles/profile-diagnostics";
import { type Call, type CollectionOptions, declared, overScopes, tryEach } from "./collection-call.ts";
import type { PersonaChange } from "./compare-collections.ts";
import { setCommit } from "./edit-collections.ts";
import { isIntact, latestCommit, withFetched } from "./fetch-commit.ts";
import { type PinnedCollection, pinOf } from "./install-collections.ts";

/** `commit` is the pin that was found, and `latest` what its ref stands for now. */
export interface CollectionUpdate extends PinnedCollection {
  readonly latest: string;
  readonly changes: readonly PersonaChange[];
  /** False where the pinned commit can no longer be had, so that every persona counts as added. */
  readonly isCompared: boolean;
  /** The errors that the user's own personas and defaults would have afterwards, and do not have now. */
  readonly breaks: readonly Diagnostic[];
}

export interface UpdatedCollection extends CollectionUpdate {
  readonly outcome: "current" | "updated" | "available";
}

export interface UpdateOptions extends CollectionOptions {
  /** Whether to make this update. Without it, none is made. */
  readonly confirm?: ((update: CollectionUpdate) => boolean | Promise<boolean>) | undefined;
  /** Told of each collection as it is done, also where a later one fails. */
  readonly onEach?: ((collection: UpdatedCollection) => void) | undefined;
}

/** Moves the pins of these git collections, or of all, to where their refs are. It tries them all before it throws. */
export function updateCollections(
  names: readonly string[] = [],
  options: UpdateOptions = {},
): Promise<UpdatedCollection[]> {
  return overScopes(options, async (call) => {
    const pinned = declared(call, options, names).filter((declaration) => declaration.kind === "git");
    const updates: UpdatedCollection[] = [];
    await tryEach(call, pinned, async (declaration) => {
      const result = await update(call, declaration, options);
      updates.push(result);
      options.onEach?.(result);
    });
    return updates;
  });
}

async function update(
  call: Call,
  declaration: GitDeclaration,
  { confirm }: UpdateOptions,
): Promise<UpdatedCollection> {
  const { workspace } = call;
  // A clone's URL is contacted only once the user has seen it.
  if (!isAccepted(declaration, call.isApproved))
    throw failure("collection-missing", notInstalled(declaration));
  const latest = await latestCommit(call, declaration);
  const unchanged = { ...pinOf(declaration), latest, changes: [], isCompared: true, breaks: [] };
  if (latest === declaration.commit) return { ...unchanged, outcome: "current" };

  const { compareCollections } = await import("./compare-collections.ts");
  const { whatBreaks } = await import("./what-breaks.ts");
  return withFetched(call, { ...declaration, ref: latest }, latest, async ({ commit, files, keep }) => {
    const after = new Collection(files, declaration, workspace);
    const found = await withPinned(call, declaration, async (before): Promise<CollectionUpdate> => {
      call.onProgress(`Comparing ${declaration.name}`);
      const changes = await compareCollections(before, after, declaration.name, workspace.pacer);
      const breaks = await whatBreaks(call, declaration, before, after);
      return { ...unchanged, latest: commit, changes, isCompared: before !== null, breaks };
    });
    if (!(await confirm?.(found))) return { ...found, outcome: "available" };
    await workspace.pacer.pause();
    await keep();
    await setCommit(workspace, declaration, commit);
    return { ...found, outcome: "updated" };
  });
}

/** Gives `work` the pinned text as it was fetched, or null where neither the store nor the repository has it. */
async function withPinned<T>(
  call: Call,
  declaration: GitDeclaration,
  work: (pinned: Collection | null) => Promise<T>,
): Promise<T> {
  const { workspace } = call;
  const { url, commit } = declaration;
  const stored = (await isIntact(call, url, commit)) && openFetched(workspace, url, commit);
  if (stored) return work(new Collection(stored, declaration, workspace));
  try {
    return await withFetched(call, declaration, commit, ({ files }) =>
      work(new Collection(files, declaration, workspace)),
    );
  } catch (thrown) {
    if (asProfileError(thrown).diagnostics[0]?.hint !== HINTS.update) throw thrown;
    return work(null);
  }
}
