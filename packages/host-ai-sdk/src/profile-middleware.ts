import type { Diagnostic, HostModel, ProfileRuntime, ResolveRequest } from "@po-profiles/profile-runtime";
import type { LanguageModelMiddleware } from "ai";
import { openConversation, samplingDefaults } from "./transform-call.ts";

export interface MiddlewareRequest extends ResolveRequest {
  /** Told each warning about the files that a model call read. */
  readonly onDiagnostic?: (diagnostic: Diagnostic) => void;
}

/** Middleware for `wrapLanguageModel`. Each model call resolves the request afresh, and fails as `resolve` does. */
export function profileMiddleware(
  runtime: Pick<ProfileRuntime, "resolve">,
  { onDiagnostic, ...request }: MiddlewareRequest = {},
): LanguageModelMiddleware {
  return {
    specificationVersion: "v3",
    async transformParams({ params, model }) {
      const hostModel = request.hostModel ?? hostModelOf(model);
      const signal = AbortSignal.any([request.signal, params.abortSignal].filter((one) => one !== undefined));
      const resolution = await runtime.resolve({ ...request, hostModel, signal });
      for (const diagnostic of resolution.diagnostics) onDiagnostic?.(diagnostic);
      return {
        ...params,
        ...samplingDefaults(params, resolution.model, hostModel),
        prompt: openConversation(params.prompt, resolution),
      };
    },
  };
}

/** The AI SDK names a provider with its API, as in `openai.chat`. Bindings name the provider alone. */
function hostModelOf({
  provider,
  modelId,
}: {
  readonly provider: string;
  readonly modelId: string;
}): HostModel {
  return { provider: provider.replace(/\..*/s, ""), id: modelId };
}
