import { checkModelDefinitions, type ModelOptions } from "@po-profiles/fallback-precedence";
import type { ExampleOptions } from "@po-profiles/prefill-library";
import type { WorkspaceOptions } from "@po-profiles/profile-config";
import { indexDefinitions, labelled, type PersonaOptions } from "@po-profiles/profile-discovery";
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
    return { ...applied, ...defined(set), models: { ...applied.models, ...models } };
  }, {});
}

function defined<T extends object>(values: T): T {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as T;
}
