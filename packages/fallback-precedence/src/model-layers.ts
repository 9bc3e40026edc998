import { join } from "node:path";
import { openInScope, type Scope, type Workspace } from "@po-profiles/profile-config";
import { BUILT_IN_PROFILES } from "./built-in-profiles.ts";
import { fileContents } from "./file-contents.ts";
import { type Layer, type LayerContents, memoryContents } from "./layer.ts";
import type { ModelDefinition, ModelGrant } from "./model-profile.ts";
import type { ModelOptions, ModelSource } from "./model-source.ts";
import { readFolder, readSource, type SourceFile, sourcePath } from "./read-source.ts";

/** What the model stage is given for one call. */
export interface ModelStage {
  readonly workspace: Workspace;
  /** Highest first. */
  readonly layers: readonly Layer[];
  readonly isApproved: (grant: ModelGrant) => boolean;
}

/** The four layers, none of them read yet. */
export function modelLayers(workspace: Workspace, options: ModelOptions): Layer[] {
  return [
    options.profiles ? memoryLayer("in-memory", options.profiles) : null,
    fileLayer(workspace, "configured", options.configured, workspace.operator),
    fileLayer(workspace, "fallback", options.fallback, workspace.repository?.scopes[0] ?? null),
    memoryLayer("built-in", BUILT_IN_PROFILES),
  ].filter((layer) => layer !== null);
}

function memoryLayer(name: Layer["name"], definitions: readonly ModelDefinition[]): Layer {
  return { name, path: null, isRepository: false, open: () => Promise.resolve(memoryContents(definitions)) };
}

function fileLayer(
  workspace: Workspace,
  name: Layer["name"],
  source: ModelSource | null | undefined,
  scope: Scope | null,
): Layer | null {
  if (source) {
    const path = "files" in source ? null : sourcePath(workspace, source);
    return { name, path, isRepository: false, open: once(() => readSource(workspace, source)) };
  }
  if (source === null || scope === null) return null;
  const path = join(scope.configFolder, "models");
  const read = (): Promise<SourceFile[]> =>
    readFolder(workspace, path, () => openInScope(workspace.disk, scope, path), true);
  return { name, path, isRepository: scope.name === "repository", open: once(read) };
}

function once(read: () => Promise<SourceFile[]>): () => Promise<LayerContents> {
  let contents: Promise<LayerContents> | undefined;
  return () => (contents ??= read().then(fileContents));
}
