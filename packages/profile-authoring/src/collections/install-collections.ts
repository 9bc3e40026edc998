import { acceptanceOf, type GitDeclaration, isAccepted, openFetched } from "@po-profiles/persona-collections";
import { failure, HINTS } from "@po-profiles/profile-diagnostics";
import { approveGrants } from "@po-profiles/profile-trust";
import { type Call, type CollectionOptions, declared, overScopes, tryEach } from "./collection-call.ts";
import { isIntact, withFetched } from "./fetch-commit.ts";

export interface PinnedCollection {
  readonly name: string;
  /** The `collections.yaml`. */
  readonly file: string;
  readonly url: string;
  readonly commit: string;
}

export interface InstalledCollection extends PinnedCollection {
  /** `repaired` was there, but had been changed on the disk. */
  readonly outcome: "fetched" | "repaired" | "present";
}

export interface InstallOptions extends CollectionOptions {
  /** Whether the repository may use these URLs, which are new here. No host is contacted before it says yes. */
  readonly confirm?: ((collections: readonly PinnedCollection[]) => boolean | Promise<boolean>) | undefined;
  /** Told of each collection as it is done, also where a later one fails. */
  readonly onEach?: ((collection: InstalledCollection) => void) | undefined;
}

/** Fetches the pinned commits that are missing or damaged. It tries them all before it throws for any. */
export function installCollections(options: InstallOptions = {}): Promise<InstalledCollection[]> {
  return overScopes(options, async (call) => {
    const pinned = declared(call, options).filter((declaration) => declaration.kind === "git");
    const unaccepted = new Set(pinned.filter((declaration) => !isAccepted(declaration, call.isApproved)));
    if (unaccepted.size > 0 && (await options.confirm?.([...unaccepted].map(pinOf)))) {
      await approveGrants(
        call.workspace,
        [...unaccepted].flatMap((declaration) => acceptanceOf(declaration) ?? []),
      );
      unaccepted.clear();
    }

    const installed: InstalledCollection[] = [];
    await tryEach(call, pinned, async (declaration) => {
      if (unaccepted.has(declaration)) {
        const message = `the collection "${declaration.name}" is not installed, since its URL is not accepted here`;
        throw failure("approval-required", { ...declaration.place("git"), message, hint: HINTS.acceptUrl });
      }
      const result = { ...pinOf(declaration), outcome: await install(call, declaration) };
      installed.push(result);
      options.onEach?.(result);
    });
    return installed;
  });
}

export function pinOf({ name, file, url, commit }: GitDeclaration): PinnedCollection {
  return { name, file, url, commit };
}

async function install(call: Call, declaration: GitDeclaration): Promise<InstalledCollection["outcome"]> {
  const { url, commit } = declaration;
  if (await isIntact(call, url, commit)) return "present";
  const outcome = openFetched(call.workspace, url, commit) ? "repaired" : "fetched";
  await withFetched(call, declaration, commit, (staged) => {
    if (staged.commit === commit) return staged.keep();
    const hint = `write the id of the commit that it stands for, ${staged.commit}`;
    throw failure("fetch-failed", {
      ...declaration.place("commit"),
      message: "the id is a tag's, not a commit's",
      hint,
    });
  });
  return outcome;
}
