import {
  anthropicReply,
  loopbackServer,
  openaiReply,
  type SeenRequest,
  writeEvents,
} from "@po-profiles/testing";

export const ANSWER = "The mock has answered.";
export const QUESTION = "Tell me the weather on the ridge";

type Call = { name: string; input: object; namespace?: string };

function anthropicEvents(call?: Call) {
  if (!call) return anthropicReply([ANSWER]);
  const [start, , ...rest] = anthropicReply([], "tool_use");
  const block = { type: "tool_use", id: "call_1", name: call.name, input: {} };
  const delta = { type: "input_json_delta", partial_json: JSON.stringify(call.input) };
  return [
    start,
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    ...rest,
  ];
}

function responsesEvents(call?: Call) {
  const item = call
    ? {
        type: "function_call",
        call_id: "call_1",
        name: call.name,
        namespace: call.namespace,
        arguments: JSON.stringify(call.input),
      }
    : { id: "msg_1", type: "message", role: "assistant", content: [{ type: "output_text", text: ANSWER }] };
  return [
    { type: "response.created", response: { id: "resp_1" } },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { id: "resp_1" } },
  ];
}

function geminiEvents(call?: Call) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: ANSWER };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** A request for a title, or for a choice of model, offers no tools. */
const isTurn = ({ body }: SeenRequest) => body.includes(QUESTION) && /"tools":\[\{/.test(body);

/** The last request that asks the question. */
export function turnAmong(requests: readonly SeenRequest[]) {
  const request = requests.findLast(isTurn);
  if (!request) throw new Error(`no turn among: ${requests.map(({ url }) => url).join(", ")}`);
  const body = JSON.parse(request.body);
  const tools: string[] = (body.tools ?? [])
    .flatMap((tool) => tool.functionDeclarations ?? [tool])
    .map((tool) => tool.name ?? tool.function?.name ?? tool.type);
  return {
    url: request.url,
    headers: request.headers,
    body,
    tools,
    text: stringsIn(body).join("\n"),
    model: body.model ?? /models\/(.*):/.exec(request.url)?.[1],
  };
}

/** Speaks Anthropic's messages, OpenAI's responses and chat completions, and Gemini's API. */
export async function modelServer() {
  const calls: Call[] = [];
  const { origin, requests } = await loopbackServer((response, request) => {
    const { url } = request;
    const call = isTurn(request) ? calls.shift() : undefined;
    if (/\/messages(\?|$)/.test(url)) writeEvents(response, anthropicEvents(call)).end();
    else if (url.includes("/responses")) writeEvents(response, responsesEvents(call)).end();
    else if (url.includes("/chat/completions")) writeEvents(response, openaiReply([ANSWER])).end();
    else if (url.includes(":streamGenerateContent")) writeEvents(response, geminiEvents(call)).end();
    else response.writeHead(404).end();
  });
  return {
    origin,
    requests,
    turn: () => turnAmong(requests),
    /** Makes the model call a tool at its next turn, whether or not it was offered. */
    willCall: (name: string, input: object, namespace?: string) => calls.push({ name, input, namespace }),
  };
}
