import { type Selector, type StageOptions, withStage, type Workspace } from "@po-profiles/profile-config";
import { deepFreeze, failure, Fault, type Reported } from "@po-profiles/profile-diagnostics";
import {
  chooseExample,
  fetchExample,
  type HostModel,
  type NoExample,
  type ProfileChoice,
  type SelectedExample,
} from "./choose-example.ts";
import { type ExampleOptions, exampleSources } from "./example-sources.ts";
import type { ExampleSource } from "./source.ts";

/** What the prefill stage is given for one call. */
export interface PrefillStage {
  readonly workspace: Pick<Workspace, "env" | "report" | "pacer">;
  readonly examples: readonly ExampleSource[];
}

export interface ResolveExampleOptions extends StageOptions<PrefillStage>, ExampleOptions {
  readonly choice?: ProfileChoice | undefined;
  /** The example that a persona names. It is looked for in the selector's scope. */
  readonly persona?: Selector | undefined;
  /** Bindings match the host's own model, else the model profile's backend and model. */
  readonly hostModel?: HostModel | null | undefined;
  readonly modelProfile?: { readonly backend: string; readonly model: string } | null | undefined;
}

export type PrefillResolution = SelectedExample<"choice" | "persona" | "default"> | NoExample;

/** The example stage. Only the chosen example is read. Rejects with `ProfileError`. */
export function resolveExample(options: ResolveExampleOptions = {}): Promise<Reported<PrefillResolution>> {
  const { choice = { kind: "unset" }, persona, hostModel, modelProfile } = options;
  const model =
    hostModel ?? (modelProfile ? { provider: modelProfile.backend, id: modelProfile.model } : null);
  return withStage(
    options,
    (workspace): PrefillStage => ({ workspace, examples: exampleSources(workspace, options) }),
    ({ workspace: { env, report }, examples }) =>
      asPrefillFailure(async () => {
        const wanted = chooseExample({ environment: env, choice, model, persona }, examples, report);
        return deepFreeze(wanted.status === "wanted" ? await fetchExample(wanted, report) : wanted);
      }),
  );
}

/** Gives a lasting fault the stage's code. A passing one goes on, so that the call is repeated or fails as a read. */
export async function asPrefillFailure<T>(step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (thrown) {
    throw thrown instanceof Fault && !thrown.isPassing ? failure("prefill-failed", thrown) : thrown;
  }
}
