import type { Diagnostic, ProfileRuntime, Resolution, ResolveRequest } from "@po-profiles/profile-runtime";
import { failure, isMapping } from "@po-profiles/profile-runtime/adapter";
import type { LanguageModelMiddleware } from "ai";
import { ToolLoops } from "./tool-loops.ts";
import { type CallParams, targetOf, transformCall } from "./transform-call.ts";
import { watchGenerated, type Watcher, watchStreamed } from "./watch-result.ts";

export interface MiddlewareRequest extends ResolveRequest {
  /** Told each warning. Without it they join the AI SDK's own warnings. */
  readonly onDiagnostic?: ((diagnostic: Diagnostic) => void) | undefined;
}

/** Chooses the request for one model call, from its headers or its `providerOptions`, say. */
export type ChooseRequest = (params: CallParams) => MiddlewareRequest | PromiseLike<MiddlewareRequest>;

type Resolver = Pick<ProfileRuntime, "resolve">;

/** Middleware for `wrapLanguageModel` that applies this resolution to every call. */
export function profileMiddleware(
  resolution: Resolution,
  options?: Pick<MiddlewareRequest, "hostModel" | "onDiagnostic">,
): LanguageModelMiddleware;
/** Middleware that resolves at each call, through a runtime or a snapshot. A tool loop keeps what it began with. */
export function profileMiddleware(
  runtime: Resolver,
  request?: MiddlewareRequest | ChooseRequest,
): LanguageModelMiddleware;
export function profileMiddleware(
  source: Resolution | Resolver,
  given: MiddlewareRequest | ChooseRequest = {},
): LanguageModelMiddleware {
  const resolver = resolverOf(source, given);
  const loops = new ToolLoops();
  const watchers = new WeakMap<CallParams, Watcher>();

  return {
    specificationVersion: "v3",

    async transformParams({ params, model }) {
      const { onDiagnostic, ...chosen } = await requestFor(params, given);
      const target = targetOf(model, chosen.hostModel);
      const signal = AbortSignal.any([chosen.signal, params.abortSignal].filter((one) => one !== undefined));
      const request = { ...chosen, hostModel: { provider: target.provider, id: target.id }, signal };
      const step = loops.stepOf(params, request);
      const resolution = (signal.aborted ? undefined : step.earlier) ?? (await resolver.resolve(request));

      const call = transformCall(params, resolution, target);
      for (const diagnostic of call.diagnostics) onDiagnostic?.(diagnostic);
      watchers.set(call.params, {
        diagnostics: onDiagnostic ? [] : call.diagnostics,
        onFinish: (toolCallIds) => step.finish(resolution, toolCallIds),
      });
      return call.params;
    },

    async wrapGenerate({ doGenerate, params }) {
      const watcher = watchers.get(params);
      return watcher ? watchGenerated(await doGenerate(), watcher) : doGenerate();
    },

    async wrapStream({ doStream, params }) {
      const watcher = watchers.get(params);
      return watcher ? watchStreamed(await doStream(), watcher) : doStream();
    },
  };
}

export function isResolution(value: unknown): value is Resolution {
  return isMapping(value) && "persona" in value && "model" in value && isMapping(value["prefill"]);
}

function resolverOf(
  source: Resolution | Resolver,
  given: unknown,
): { resolve(request: ResolveRequest): Resolution | Promise<Resolution> } {
  if (!isResolution(source)) {
    if (typeof source?.resolve === "function") return source;
    throw failure("invalid-option", {
      message: "profileMiddleware takes a runtime, a snapshot or a resolution",
      hint: "await resolve() or snapshot() first",
    });
  }
  if (isMapping(given) && Object.keys(given).every((key) => key === "hostModel" || key === "onDiagnostic"))
    return { resolve: () => source };
  throw failure("invalid-option", {
    message: "a resolution is already chosen, so it takes no request",
    hint: "pass the runtime in its place",
  });
}

/** Anything but an object would spread into an empty request, and so give the default persona. */
async function requestFor(
  params: CallParams,
  given: MiddlewareRequest | ChooseRequest,
): Promise<MiddlewareRequest> {
  const request = await (typeof given === "function" ? given(params) : given);
  if (isMapping(request)) return request;
  throw failure("invalid-option", {
    message: "profileMiddleware's request must be an object, or a function that gives one",
    hint: 'write it as { profile: "writer" }',
  });
}
