import { readHeaderValue, tokenLimitField } from "@po-profiles/fallback-precedence";
import type { OpenAI } from "openai";
import type { FinishReason } from "../reply.ts";
import type { WireFormat } from "./wire-format.ts";

type Body = OpenAI.ChatCompletionCreateParamsStreaming;
/** Mistral's reasoning models send a list, of thinking and text. */
type Content = string | readonly { readonly type?: string; readonly text?: string }[] | null | undefined;

const FINISH_REASONS = new Map<string, FinishReason | "error">([
  ["stop", "stop"],
  ["eos", "stop"],
  ["eos_token", "stop"],
  ["length", "length"],
  ["model_length", "length"],
  ["content_filter", "refusal"],
  ["error", "error"],
]);

const ACCOUNT_VARIABLES = { "openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID" };
const ABOUT_A_VALUE =
  /too (?:large|big|high|long|many|low|small)|exceed|range|at (?:most|least)|(?:greater|less|more) than|maximum|between|[<>]=? ?`?\d/i;

/** The Chat Completions API, since that is the one which compatible servers have. */
export const openai: WireFormat = {
  path: "/chat/completions",
  baseUrlAdvice: "it usually ends in /v1",

  headers({ endpoint }, { key, defaultQuery }, env) {
    const account = Object.entries(endpoint === undefined ? ACCOUNT_VARIABLES : {})
      .map(([header, name]) => [header, readHeaderValue(env, name)] as const)
      .filter(([, value]) => value !== "");
    return {
      ...Object.fromEntries(account),
      ...(key !== null && { authorization: `Bearer ${key}` }),
      // Azure's versioned API takes a key here, and only a login's token in the header above.
      ...(key !== null && defaultQuery && { "api-key": key }),
    };
  },

  body({ model, system, messages }): Body {
    return {
      model: model.model,
      messages: system === null ? [...messages] : [{ role: "system", content: system }, ...messages],
      temperature: model.temperature,
      top_p: model.topP,
      [tokenLimitField(model)]: model.maxTokens,
      reasoning_effort: model.reasoningEffort,
      stream: true,
      stream_options: { include_usage: true },
    };
  },

  amendments: [
    (body, reason) =>
      /stream_options|include_usage/.test(reason) ? { ...body, stream_options: undefined } : null,
    respellLimit,
  ],

  endsWithDone: true,

  eventReader() {
    let isRefusal = false;
    return (event) => {
      const { choices, usage } = event as Partial<OpenAI.ChatCompletionChunk>;
      const { delta, finish_reason: reason } = choices?.[0] ?? {};
      if (delta?.refusal) isRefusal = true;
      return {
        text: textOf(delta?.content) || textOf(delta?.refusal),
        finishReason: reason ? (isRefusal ? "refusal" : (FINISH_REASONS.get(reason) ?? "other")) : undefined,
        usage: usage && { inputTokens: usage.prompt_tokens ?? 0, outputTokens: usage.completion_tokens ?? 0 },
      };
    };
  },
};

function respellLimit(body: Partial<Body>, reason: string): object | null {
  const [sent, other] =
    body.max_tokens === undefined
      ? (["max_completion_tokens", "max_tokens"] as const)
      : (["max_tokens", "max_completion_tokens"] as const);
  const limit = body[sent];
  if (limit === undefined || !reason.includes(sent)) return null;
  // A server that dislikes the number knows this name. It might ignore the other, and with it the limit.
  if (ABOUT_A_VALUE.test(reason)) return null;
  return { ...body, [sent]: undefined, [other]: limit };
}

function textOf(content: Content): string {
  if (typeof content === "string") return content;
  return (content ?? []).map(({ type, text }) => (type === "text" ? text : "")).join("");
}
