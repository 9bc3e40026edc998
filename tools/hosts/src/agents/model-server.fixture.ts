import { anthropicReply, loopbackServer, writeEvents } from "@po-profiles/testing";

export const ANSWER = "The mock has answered.";
export const QUESTION = "Tell me the weather on the ridge";

const message = {
  id: "msg_1",
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text: ANSWER }],
};
const RESPONSES_REPLY = [
  { type: "response.created", response: { id: "resp_1" } },
  { type: "response.output_item.done", output_index: 0, item: message },
  { type: "response.completed", response: { id: "resp_1" } },
];
const GEMINI_REPLY = {
  candidates: [{ content: { role: "model", parts: [{ text: ANSWER }] }, finishReason: "STOP" }],
};

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Speaks Anthropic's messages, OpenAI's responses and Gemini's API. */
export async function modelServer() {
  const { origin, requests } = await loopbackServer((response, { url }) => {
    if (/\/messages(\?|$)/.test(url)) writeEvents(response, anthropicReply([ANSWER])).end();
    else if (url.endsWith("/responses")) writeEvents(response, RESPONSES_REPLY).end();
    else if (url.includes(":streamGenerateContent")) writeEvents(response, [GEMINI_REPLY]).end();
    else response.writeHead(404).end();
  });

  /** The last request that asks the question. Those for a title or a choice of model are far smaller. */
  function turn() {
    const request = requests.findLast(
      ({ body }) => body.includes(QUESTION) && body.length > 5000 && /"(tools|input)"/.test(body),
    );
    if (!request) throw new Error(`no turn among: ${requests.map(({ url }) => url).join(", ")}`);
    const body = JSON.parse(request.body);
    return {
      body,
      text: stringsIn(body).join("\n"),
      model: body.model ?? /models\/(.*):/.exec(request.url)?.[1],
    };
  }
  return { origin, requests, turn };
}
