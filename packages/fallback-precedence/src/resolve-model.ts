import {
  select,
  type Selector,
  type StageOptions,
  withStage,
  type Workspace,
} from "@po-profiles/profile-config";
import { failure, type Reported } from "@po-profiles/profile-diagnostics";
import type { ModelStage } from "./layer.ts";
import { lookUpModel } from "./look-up-model.ts";
import { modelLayers } from "./model-layers.ts";
import type { ModelGrant, ModelOptions, ModelProfile } from "./model-profile.ts";
import { checkModelDefinitions } from "./parse-model-profile.ts";

export interface ResolveModelOptions extends StageOptions<ModelStage> {
  /** Null chooses none. Without it, the first of `defaults` that is set names the id. */
  readonly id?: string | null | undefined;
  readonly defaults?: readonly (Selector | undefined)[] | undefined;
  /** Asked only where nothing else is set, since it may read a file. */
  readonly lastResort?: (() => Selector) | undefined;
  readonly models?: ModelOptions | undefined;
  /** Asked before a repository's model profile is used. By default none is. */
  readonly isApproved?: ((grant: ModelGrant) => boolean) | undefined;
}

/** The model stage. Null where nothing names a model profile. Rejects with `ProfileError`. */
export function resolveModel(options: ResolveModelOptions): Promise<Reported<ModelProfile | null>> {
  return withStage(
    options,
    (workspace) => openStage(workspace, options),
    async (stage) => {
      const { id, defaults = [], lastResort } = options;
      const { report } = stage.workspace;
      const given = [{ name: id, source: "the request" }, ...defaults].filter((one) => one !== undefined);
      const selector =
        select("model", given, report) ?? (lastResort && select("model", [lastResort()], report));
      return typeof selector?.name === "string" ? lookUpModel(stage, selector.name, selector) : null;
    },
  );
}

function openStage(workspace: Workspace, options: ResolveModelOptions): ModelStage {
  const { id, models = {}, isApproved = () => false } = options;
  if (typeof (id ?? "") !== "string")
    throw failure("invalid-option", { message: "id must be a string", hint: "give a model profile's id" });
  const profiles = models.profiles && checkModelDefinitions(models.profiles);
  return { workspace, layers: modelLayers(workspace, { ...models, profiles }), isApproved };
}
