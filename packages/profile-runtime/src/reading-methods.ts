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
  discoverPersonas,
  findPersonas,
  listPersonaNames,
  type Persona,
  type PersonaList,
  type PersonaSummary,
  selectPersona,
} from "@po-profiles/profile-discovery";
import { isMapping } from "@po-profiles/profile-formats";
import type { Call, Caller } from "./call.ts";
import type { CallOptions, Explanation, Resolution, ResolveRequest } from "./resolution.ts";
import { checkStages, resolveStages } from "./run-stages.ts";

type WithDiagnostics<Value> = Value & { readonly diagnostics: readonly Diagnostic[] };
type Naming<Key extends keyof ResolveRequest> = ResolveRequest & Readonly<Record<Key, string>>;

export interface ListModelsOptions extends CallOptions {
  /** Told why an id is left out: its definition is broken, or awaits approval. */
  readonly onDiagnostic?: ((diagnostic: Diagnostic) => void) | undefined;
}

export interface ReadingMethods {
  /** Persona, model profile and example, in one call. Rejects with `ProfileError`. What the request names is never null. */
  resolve(
    request: Naming<"profile" | "modelProfile">,
  ): Promise<Resolution & { readonly persona: Persona; readonly model: ModelProfile }>;
  resolve(request: Naming<"profile">): Promise<Resolution & { readonly persona: Persona }>;
  resolve(request: Naming<"modelProfile">): Promise<Resolution & { readonly model: ModelProfile }>;
  resolve(request?: ResolveRequest): Promise<Resolution>;
  /** The same answer, or its error, with what each stage considered and why. */
  explain(request?: ResolveRequest): Promise<Explanation>;
  /** The persona stage alone, for showing. What awaits approval is a warning, and an unapproved entry's values are left out. */
  inspectPersona(request: Naming<"profile">): Promise<WithDiagnostics<{ readonly persona: Persona }>>;
  inspectPersona(request?: ResolveRequest): Promise<WithDiagnostics<{ readonly persona: Persona | null }>>;
  list(options?: CallOptions): Promise<WithDiagnostics<PersonaList>>;
  /** Summaries without text or icon, the best match for the words first. With no words, all of them by name. */
  find(
    words?: string | readonly string[],
    options?: CallOptions,
  ): Promise<WithDiagnostics<PersonaList<PersonaSummary>>>;
  /** Persona names from folder listings alone, for completion. A broken persona is among them. */
  listNames(options?: CallOptions): Promise<readonly string[]>;
  /** Every diagnostic of every source. */
  check(options?: CallOptions): Promise<readonly Diagnostic[]>;
  inspectModel(id: string, options?: CallOptions): Promise<ModelProfile>;
  listModels(options?: ListModelsOptions): Promise<readonly ModelProfile[]>;
  /** The libraries of examples that exist. */
  listExamples(
    options?: CallOptions & { readonly scope?: ExampleLibrary["scope"] | undefined },
  ): Promise<WithDiagnostics<{ readonly libraries: readonly ExampleLibrary[] }>>;
}

const listAll = reporting(async (stage) => (await discoverPersonas({ stage })).value);
const summariseAll = reporting(findPersonas);

export function readingMethods(run: Caller): ReadingMethods {
  const resolve = (request: ResolveRequest = {}): Promise<Resolution> =>
    run(request, (call) => resolveStages(call, request));
  const inspectPersona = (request: ResolveRequest = {}): ReturnType<typeof personaAlone> =>
    personaAlone(run, request, "inspect");
  return {
    resolve: resolve as ReadingMethods["resolve"],

    async explain(request = {}) {
      const report = new Report({ tracing: true });
      let repository: Explanation["repository"] = null;
      const work = (call: Call): Promise<Resolution> => {
        const found = call.workspace.repository;
        repository = found && { path: found.folder.path, reason: found.reason };
        return resolveStages(call, request);
      };
      const outcome = await run(request, work, report).then(
        (resolution) => ({ resolution, error: null }),
        (thrown: unknown) => ({ resolution: null, error: asProfileError(thrown) }),
      );
      return Object.freeze({
        ...outcome,
        repository: deepFreeze(repository),
        trace: deepFreeze(report.trace ?? []),
      });
    },

    inspectPersona: inspectPersona as ReadingMethods["inspectPersona"],
    list: (request = {}) => run(request, listAll),
    async find(words = [], request = {}) {
      const phrases: unknown[] = [words].flat();
      if (!phrases.every((phrase) => typeof phrase === "string"))
        throw misuse("find takes the words to look for");
      return run(
        request,
        phrases.length === 0 ? summariseAll : reporting((call) => findPersonas(call, phrases.join(" "))),
      );
    },
    listNames: (request = {}) => run(request, listPersonaNames),
    check: (request = {}) => run(request, checkStages),

    inspectModel: (id, request = {}) =>
      run(request, (call) => {
        if (typeof id !== "string") throw misuse("inspectModel takes a model profile's id");
        return lookUpModel(call, id, { name: id, source: "the request" });
      }),
    async listModels(options = {}) {
      const { onDiagnostic, ...request } = optionsObject(options);
      const { models, diagnostics } = await run(
        request,
        reporting(async (call) => ({ models: await listModels(call) })),
      );
      for (const diagnostic of diagnostics) onDiagnostic?.(diagnostic);
      return Object.freeze(models);
    },
    async listExamples(options = {}) {
      const { scope, ...request } = optionsObject(options);
      return run(
        request,
        reporting(async (call) => ({ libraries: deepFreeze(await listLibraries(call, scope)) })),
      );
    },
  };
}

/** The persona stage alone, so that a broken model profile or example does not stand in the way. */
export function personaAlone(
  run: Caller,
  request: ResolveRequest,
  purpose: "inspect" | "print",
): ReturnType<ReadingMethods["inspectPersona"]> {
  return run(
    request,
    reporting(async (call) => ({
      persona: (await selectPersona(call, request.profile, purpose))?.persona ?? null,
    })),
  );
}

function reporting<Value extends object>(
  work: (call: Call) => Promise<Value>,
): (call: Call) => Promise<WithDiagnostics<Value>> {
  return async (call) =>
    Object.freeze({ ...(await work(call)), diagnostics: Object.freeze(call.workspace.report.diagnostics) });
}

function optionsObject<Options extends object>(options: Options): Options {
  if (isMapping(options)) return options;
  throw misuse("the options must be an object");
}

function misuse(message: string): Error {
  return failure("invalid-option", { message });
}
