import type { Connection, Environment, ModelProfile, Resolution } from "@po-profiles/profile-runtime";
import {
  connectionOf,
  failure,
  noModelProfile,
  refuseUnsupported,
  timedOut,
} from "@po-profiles/profile-runtime/adapter";
import { isResolution } from "./profile-middleware.ts";
import { type CallParams, type Model, targetOf, transformCall } from "./transform-call.ts";
import { watchGenerated, type Watcher, watchStreamed } from "./watch-result.ts";

interface ProviderSettings {
  baseURL: string;
  apiKey: string;
  headers: Record<string, string>;
  fetch: typeof fetch;
}

type CreateProvider = (settings: ProviderSettings) => {
  (modelId: string): Model;
  chat?: (modelId: string) => Model;
};

/** `createOpenAI` of `@ai-sdk/openai`, and `createAnthropic` of `@ai-sdk/anthropic`. Give those that you use. */
export interface Providers {
  readonly openai?: CreateProvider | undefined;
  readonly anthropic?: CreateProvider | undefined;
}

/** The model that a resolution names, with its persona, its example and the whole model profile applied. */
export function profileModel(resolution: Resolution, providers: Providers, env?: Environment): Model {
  if (!isResolution(resolution))
    throw failure("invalid-option", {
      message: "profileModel takes a resolution",
      hint: "await resolve() first",
    });
  const { model: profile } = resolution;
  if (!profile) throw noModelProfile();
  refuseUnsupported(profile);
  const connection = connectionOf(profile, env);
  const model = createModel(profile, connection, providers);
  const target = targetOf(model, { provider: profile.backend, id: profile.model });

  async function call<Result>(
    params: CallParams,
    send: (params: CallParams) => PromiseLike<Result>,
    watch: (result: Result, watcher: Watcher) => Result,
  ): Promise<Result> {
    const { params: applied, diagnostics } = transformCall(params, resolution, target);
    const { abortSignal, stop } = timeLimit(connection.timeoutMs, params.abortSignal);
    try {
      return watch(await send({ ...applied, abortSignal }), { diagnostics, onFinish: stop });
    } catch (thrown) {
      stop();
      throw thrown;
    }
  }

  // Not `wrapLanguageModel`, so that this entry runs no code of `ai`.
  return {
    specificationVersion: model.specificationVersion,
    provider: model.provider,
    modelId: model.modelId,
    supportedUrls: model.supportedUrls,
    doGenerate: (params) => call(params, (applied) => model.doGenerate(applied), watchGenerated),
    doStream: (params) => call(params, (applied) => model.doStream(applied), watchStreamed),
  };
}

function createModel(
  { backend, model, endpoint, apiKeyEnv }: ModelProfile,
  { baseURL, apiKey, defaultQuery }: Connection,
  providers: Providers,
): Model {
  const create = providers?.[backend];
  const isAnthropic = backend === "anthropic";
  if (typeof create !== "function") {
    throw failure("invalid-option", {
      message: `the model profile's backend is ${backend}, and profileModel was given no provider for it`,
      hint: `pass { ${backend}: ${isAnthropic ? "createAnthropic" : "createOpenAI"} }, from @ai-sdk/${backend}`,
    });
  }
  const query = defaultQuery ? `?${new URLSearchParams(defaultQuery).toString()}` : "";
  // A gateway may read the key from either header. Azure's versioned API has one of its own.
  const headers: Record<string, string> = {};
  if (endpoint !== undefined && apiKeyEnv !== undefined) {
    if (isAnthropic) headers["authorization"] = `Bearer ${apiKey}`;
    else if (defaultQuery) headers["api-key"] = apiKey;
  }
  const provider = create({
    // Anthropic's own SDK adds `/v1` to a base URL, and this provider does not.
    baseURL: isAnthropic ? `${baseURL.replace(/\/$/, "")}/v1` : baseURL,
    apiKey,
    headers,
    // A redirect would take the conversation to a place that the model profile does not name.
    fetch: (url, init) => fetch(typeof url === "string" ? url + query : url, { ...init, redirect: "manual" }),
  });
  // The provider's default is the Responses API, which few servers but OpenAI's own have.
  return endpoint !== undefined && provider.chat ? provider.chat(model) : provider(model);
}

function timeLimit(
  milliseconds: number,
  given: AbortSignal | undefined,
): { abortSignal: AbortSignal; stop: () => void } {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(timedOut()), milliseconds);
  // A stream that is dropped never finishes, and must not keep the process alive.
  timer.unref?.();
  return {
    abortSignal: given ? AbortSignal.any([given, limit.signal]) : limit.signal,
    stop: () => clearTimeout(timer),
  };
}
