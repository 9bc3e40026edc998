import { join, resolve } from "node:path";
import { openInScope, type ScopeName, type Workspace } from "@po-profiles/profile-config";
import { Folder } from "@po-profiles/profile-confinement";
import { failure, type Selector } from "@po-profiles/profile-diagnostics";
import { ExampleFault, orFault } from "./fault.ts";
import { type Library, openLibrary } from "./library.ts";
import type { HostModel, PrefillResolution, ProfileChoice } from "./resolution.ts";
import { type ExampleRequest, resolveExample } from "./resolve-example.ts";

export const LIBRARY_FOLDER = "prefills";

/** What the prefill stage is given for one call. */
export interface PrefillStage {
  readonly workspace: Workspace;
  /** The personal library. Null means none; the default is `~/.po/prefills`. */
  readonly prefillRoot?: string | null;
}

/** The example that a persona names, which is looked for in the library of the persona's own scope. */
export interface PersonaExample {
  readonly scope: ScopeName;
  readonly prefill: Selector;
}

export interface PrefillRequest {
  readonly choice?: ProfileChoice;
  readonly persona?: PersonaExample;
  /** Bindings match the host's own model, else the model profile's backend and model. */
  readonly hostModel?: HostModel | null;
  readonly modelProfile?: { readonly backend: string; readonly model: string } | null;
}

/** Throws `prefill-failed`. */
export function selectPrefill(
  stage: PrefillStage,
  { choice, persona, hostModel, modelProfile }: PrefillRequest,
): PrefillResolution {
  const { env, report } = stage.workspace;
  const request = {
    environment: env,
    choice: choice ?? { kind: "unset" },
    model: hostModel ?? (modelProfile ? { provider: modelProfile.backend, id: modelProfile.model } : null),
    library: () => openScopeLibrary(stage, "personal"),
    persona: persona && { selector: persona.prefill, library: () => openScopeLibrary(stage, persona.scope) },
  } satisfies ExampleRequest;
  const resolution = orFault(() => resolveExample(request, report));
  if (resolution instanceof ExampleFault) throw failure("prefill-failed", resolution.problem);
  return resolution;
}

/** Where a scope's library is, whether or not it exists. Null where the scope has none. */
export function libraryPath({ workspace, prefillRoot }: PrefillStage, name: ScopeName): string | null {
  if (name === "personal" && prefillRoot !== undefined)
    return prefillRoot && resolve(workspace.cwd, prefillRoot);
  const scope = name === "personal" ? workspace.personal : workspace.repository?.scopes[0];
  return scope ? join(scope.configFolder, LIBRARY_FOLDER) : null;
}

/** Throws `ExampleFault`. */
export function openScopeLibrary(stage: PrefillStage, name: ScopeName): Library {
  const { disk } = stage.workspace;
  const repository = stage.workspace.repository?.scopes[0];
  const path = libraryPath(stage, name);
  if (path === null) return { path: "", folder: null };
  return openLibrary(path, () =>
    name === "repository" && repository ? openInScope(disk, repository, path) : Folder.open(disk, path),
  );
}
