import { withWorkspace, type WorkspaceOptions } from "@po-profiles/profile-config";
import { failure, type Reported } from "@po-profiles/profile-diagnostics";
import { lookUpModel } from "./look-up-model.ts";
import { modelLayers } from "./model-layers.ts";
import type { ModelGrant, ModelOptions, ModelProfile } from "./model-profile.ts";
import { checkModelDefinitions } from "./parse-model-profile.ts";

export interface ResolveModelOptions extends WorkspaceOptions {
  readonly id: string;
  readonly models?: ModelOptions | undefined;
  /** Asked before a repository's model profile is used. By default none is. */
  readonly isApproved?: ((grant: ModelGrant) => boolean) | undefined;
}

/** The model profile that an id stands for. Rejects with `ProfileError`. */
export function resolveModel(options: ResolveModelOptions): Promise<Reported<ModelProfile>> {
  return withWorkspace(options, (workspace) => {
    const { id, models = {}, isApproved = () => false } = options;
    if (typeof id !== "string")
      throw failure("invalid-option", { message: "id must be a string", hint: "give a model profile's id" });
    const profiles = models.profiles && checkModelDefinitions(models.profiles);
    const layers = modelLayers(workspace, { ...models, profiles });
    return lookUpModel({ workspace, layers, isApproved }, id, { name: id, source: "the request" });
  });
}
