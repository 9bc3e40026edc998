import type { Reported } from "@po-profiles/profile-diagnostics";
import { type CatalogEntry, readCatalog } from "./catalog.ts";
import { misnamedConfigFiles } from "./read-config-file.ts";
import type { Scope } from "./scope.ts";
import { readScopeVoice, type VoiceSettings } from "./settings.ts";
import { withWorkspace, type WorkspaceOptions } from "./workspace.ts";

/** What one `.po` folder declares. */
export interface ScopeConfig {
  readonly scope: Scope["name"];
  /** What its paths start from. */
  readonly base: string;
  readonly roots: readonly string[];
  readonly entries: readonly (Pick<CatalogEntry, "name" | "env" | "integration"> & {
    readonly persona: string;
  })[];
  readonly defaultProfile: string | null;
  readonly voice: VoiceSettings | null;
}

/** The validated `profiles.yaml` and `config.yaml` of each scope, lowest first. Rejects with `ProfileError`. */
export function loadConfig(options: WorkspaceOptions = {}): Promise<Reported<ScopeConfig[]>> {
  return withWorkspace(options, (workspace) =>
    workspace.scopes.map((scope) => {
      workspace.report.add(misnamedConfigFiles(workspace, scope));
      const { roots, entries, defaultProfile } = readCatalog(workspace, scope);
      return {
        scope: scope.name,
        base: scope.base,
        roots: roots.map(({ value }) => value),
        entries: entries.map(({ name, persona, env, integration }) => ({
          name,
          persona: persona.value,
          env,
          integration,
        })),
        defaultProfile: defaultProfile?.value ?? null,
        voice: readScopeVoice(workspace, scope),
      };
    }),
  );
}
