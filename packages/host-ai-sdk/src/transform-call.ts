import type { Diagnostic, HostModel, ModelProfile, Resolution } from "@po-profiles/profile-runtime";
import { warning } from "@po-profiles/profile-runtime/adapter";
import type { wrapLanguageModel } from "ai";

/** A language model of whichever version of `ai` is installed. */
export type Model = ReturnType<typeof wrapLanguageModel>;
/** What the AI SDK gives a model for one call. */
export type CallParams = Parameters<Model["doGenerate"]>[0];
type Prompt = CallParams["prompt"];

/** The model that a call goes to. */
export interface Target extends HostModel {
  /** Whether it takes the `reasoning` setting, which came with `ai` 7. */
  readonly hasReasoning: boolean;
}

export function targetOf(model: Model, hostModel?: HostModel | null): Target {
  // The AI SDK names a provider with its API, as in `openai.chat`. Bindings name the provider alone.
  const { provider, id } = hostModel ?? { provider: model.provider.replace(/\..*/s, ""), id: model.modelId };
  return { provider, id, hasReasoning: !["v2", "v3"].includes(model.specificationVersion) };
}

/** The call with the persona, the example and the model profile's settings in it, and the warnings about that. */
export function transformCall(
  params: CallParams,
  resolution: Resolution,
  target: Target,
): { params: CallParams; diagnostics: readonly Diagnostic[] } {
  const { model, diagnostics } = resolution;
  const prompt = withPersona(
    isContinued(params) ? params.prompt : withExample(params.prompt, resolution),
    resolution,
  );
  if (!model) return { params: { ...params, prompt }, diagnostics };
  if (isTargetOf(model, target))
    return { params: { ...withSettings(params, model, target), prompt }, diagnostics };

  const unapplied = warning("unsupported-setting", {
    message: `the model profile "${model.id}" is not applied, since the call goes to another model (${target.provider} ${target.id})`,
    hint: "use profileModel to call the model that it names, or resolve with modelProfile: null",
  });
  return { params: { ...params, prompt }, diagnostics: [...diagnostics, unapplied] };
}

/** The persona shares the caller's system message, since some chat templates refuse a second one. */
function withPersona(prompt: Prompt, { persona }: Resolution): Prompt {
  if (!persona) return prompt;
  const [first, ...rest] = prompt;
  return first?.role === "system"
    ? [{ ...first, content: `${persona.text}\n\n${first.content}` }, ...rest]
    : [{ role: "system", content: persona.text }, ...prompt];
}

function withExample(prompt: Prompt, { prefill }: Resolution): Prompt {
  const firstTurn = prompt.findIndex(({ role }) => role !== "system");
  // With no turn after it, the model would continue the example.
  if (prefill.status !== "selected" || firstTurn === -1) return prompt;
  const { userText, assistantText } = prefill.profile;
  return prompt.toSpliced(
    firstTurn,
    0,
    { role: "user", content: [{ type: "text", text: userText }] },
    { role: "assistant", content: [{ type: "text", text: assistantText }] },
  );
}

/** Whether the provider holds the earlier turns, so that an example would land in the middle of them. */
function isContinued({ providerOptions = {} }: CallParams): boolean {
  return Object.values(providerOptions).some((options) => {
    const thread = options?.["thread"] as { readonly type?: string } | undefined;
    return (
      Boolean(options?.["previousResponseId"] ?? options?.["conversation"]) || thread?.type === "continue"
    );
  });
}

/** A model profile's settings were chosen for one model. A compatible server's provider may have any name. */
function isTargetOf({ model, backend, endpoint }: ModelProfile, { provider, id }: Target): boolean {
  return model === id && (endpoint !== undefined || backend === provider);
}

/** Fills in what the caller left unset. */
function withSettings(params: CallParams, model: ModelProfile, target: Target): CallParams {
  return {
    ...params,
    temperature: params.temperature ?? model.temperature,
    topP: params.topP ?? model.topP,
    maxOutputTokens: params.maxOutputTokens ?? model.maxTokens,
    ...reasoningOf(params, model, target),
  };
}

function reasoningOf(
  { reasoning, providerOptions }: CallParams & { readonly reasoning?: string },
  { backend, reasoningEffort: effort }: ModelProfile,
  { provider, hasReasoning }: Target,
): Pick<CallParams, "providerOptions"> & { readonly reasoning?: string } {
  const isAnthropic = backend === "anthropic";
  const [owner, option] = isAnthropic ? ["anthropic", "effort"] : [provider, "reasoningEffort"];
  const own = providerOptions?.[owner];
  if (effort === undefined || reasoning !== undefined || own?.[option] !== undefined) return {};
  // For a model that it does not know, Anthropic's provider would turn `reasoning` into a budget of tokens.
  const needsOption = isAnthropic ? effort !== "none" && effort !== "minimal" : !hasReasoning;
  return {
    ...(hasReasoning && { reasoning: effort }),
    ...(needsOption && { providerOptions: { ...providerOptions, [owner]: { ...own, [option]: effort } } }),
  };
}
