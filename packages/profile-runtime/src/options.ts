import { checkModelDefinitions, type ModelOptions } from "@po-profiles/fallback-precedence";
import type { ExampleOptions } from "@po-profiles/prefill-library";
import type { WorkspaceOptions } from "@po-profiles/profile-config";
import { indexDefinitions, labelled, type PersonaOptions } from "@po-profiles/profile-discovery";
import type { FileSystem } from "@po-profiles/profile-confinement";
import { assertArgument } from "@po-profiles/profile-formats";
import { isOptionSet } from "../generated/options.js";

export interface RuntimeOptions extends WorkspaceOptions, PersonaOptions, ExampleOptions {
  /** Grants the repository all that it asks for. For a host that owns the files or has its own gate. */
  readonly trustRepository?: boolean | undefined;
  readonly models?: ModelOptions | undefined;
}

/** Validates each set as it is applied. A later value replaces an earlier one, key by key, inside `models` too. */
export function applyOptions(sets: readonly (RuntimeOptions | undefined)[]): RuntimeOptions {
  return sets.reduce<RuntimeOptions>((applied, set = {}) => {
    assertArgument(isOptionSet, set, "the options object");
    for (const [given, label] of labelled(set))
      if ("definitions" in given) indexDefinitions(given.definitions, label);
    const { profiles, configured, fallback, builtIn } = set.models ?? {};
    const models = defined({
      profiles: profiles && checkModelDefinitions(profiles),
      configured: configured && defined(configured),
      fallback: fallback && defined(fallback),
      builtIn,
    });
    // A tenant that turns out to have no source must not get the operator's own files in its place.
    const named = { ...("personas" in set && { personas: [] }), ...("examples" in set && { examples: [] }) };
    return { ...named, ...applied, ...defined(set), models: { ...applied.models, ...models } };
  }, {});
}

function defined<T extends object>(values: T): T {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as T;
}

/** The options with each of their file systems watched. */
export function throughWatch(
  options: RuntimeOptions,
  watched: (fs: FileSystem | undefined) => FileSystem,
): RuntimeOptions {
  const watching = <T>(source: T): T => {
    if (Array.isArray(source)) return source.map(watching) as T;
    const { fs, load } = (source ?? {}) as { readonly fs?: FileSystem; readonly load?: unknown };
    return fs && !load ? { ...source, fs: watched(fs) } : source;
  };
  const { personas, examples, models } = options;
  return {
    ...options,
    fs: watched(undefined),
    personas: watching(personas),
    examples: watching(examples),
    models: { ...models, configured: watching(models?.configured), fallback: watching(models?.fallback) },
  };
}
