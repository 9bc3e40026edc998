import { listModels, lookUpModel, type ModelProfile } from "@po-profiles/fallback-precedence";
import { type ExampleLibrary, listLibraries } from "@po-profiles/prefill-library";
import {
  asProfileError,
  deepFreeze,
  type Diagnostic,
  failure,
  Report,
} from "@po-profiles/profile-diagnostics";
import {
  listPersonaNames,
  listPersonas,
  type Persona,
  type PersonaList,
  selectPersona,
} from "@po-profiles/profile-discovery";
import { type Call, withCall } from "./call.ts";
import type { RuntimeOptions } from "./options.ts";
import type { CallOptions, Explanation, Resolution, ResolveRequest } from "./resolution.ts";
import { checkStages, resolveStages } from "./run-stages.ts";

type WithDiagnostics<Value> = Value & { readonly diagnostics: readonly Diagnostic[] };

export interface ListModelsOptions extends CallOptions {
  /** Told why an id is left out: its definition is broken, or awaits approval. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}

export interface ReadingMethods {
  /** Persona, model profile and prefill example, in one call. Rejects with `ProfileError`. */
  resolve(request?: ResolveRequest): Promise<Resolution>;
  /** The same answer, or its error, with what each stage considered and why. */
  explain(request?: ResolveRequest): Promise<Explanation>;
  /** The persona stage alone, for showing or printing. What awaits approval is left out, with a warning. */
  inspectPersona(request?: ResolveRequest): Promise<WithDiagnostics<{ readonly persona: Persona | null }>>;
  list(options?: CallOptions): Promise<WithDiagnostics<PersonaList>>;
  /** Persona names from folder listings alone, for completion. A broken persona is among them. */
  listNames(options?: CallOptions): Promise<readonly string[]>;
  /** Every diagnostic of every source. */
  check(options?: CallOptions): Promise<readonly Diagnostic[]>;
  inspectModel(id: string, options?: CallOptions): Promise<ModelProfile>;
  listModels(options?: ListModelsOptions): Promise<readonly ModelProfile[]>;
  /** The personal and the repository's library of prefill examples, where they exist. */
  listExamples(
    options?: CallOptions & { readonly scope?: ExampleLibrary["scope"] },
  ): Promise<WithDiagnostics<{ readonly libraries: readonly ExampleLibrary[] }>>;
}

export function readingMethods(options: RuntimeOptions): ReadingMethods {
  const reporting = <Value extends object>(
    request: ResolveRequest,
    work: (call: Call) => Promise<Value>,
  ): Promise<WithDiagnostics<Value>> =>
    withCall(options, request, async (call) =>
      Object.freeze({ ...(await work(call)), diagnostics: Object.freeze(call.workspace.report.diagnostics) }),
    );

  return {
    resolve: (request = {}) => withCall(options, request, (call) => resolveStages(call, request)),

    async explain(request = {}) {
      const report = new Report({ tracing: true });
      const outcome = await withCall(options, request, (call) => resolveStages(call, request), report).then(
        (resolution) => ({ resolution, error: null }),
        (thrown: unknown) => ({ resolution: null, error: asProfileError(thrown) }),
      );
      return Object.freeze({ ...outcome, trace: deepFreeze(report.trace ?? []) });
    },

    inspectPersona: (request = {}) =>
      reporting(request, async (call) => ({
        persona: (await selectPersona(call, request.profile, "inspect"))?.persona ?? null,
      })),
    list: (request = {}) => reporting(request, listPersonas),
    listNames: (request = {}) => withCall(options, request, listPersonaNames),
    check: (request = {}) => withCall(options, request, checkStages),

    inspectModel: (id, request = {}) =>
      withCall(options, request, (call) => {
        if (typeof id !== "string")
          throw failure("invalid-option", { message: "inspectModel takes a model profile's id" });
        return lookUpModel(call, id, { name: id, source: "the request" });
      }),
    listModels: ({ onDiagnostic, ...request } = {}) =>
      withCall(options, request, async (call) => {
        const models = await listModels(call);
        for (const diagnostic of call.workspace.report.diagnostics) onDiagnostic?.(diagnostic);
        return Object.freeze(models);
      }),
    listExamples: ({ scope, ...request } = {}) =>
      reporting(request, async (call) => ({ libraries: deepFreeze(await listLibraries(call, scope)) })),
  };
}
