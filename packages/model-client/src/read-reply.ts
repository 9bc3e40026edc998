import { isMapping } from "@po-profiles/profile-formats";
import { createParser, type EventSourceMessage, type ParseError } from "eventsource-parser";
import type { ReplyPart } from "./backends/wire-format.ts";
import {
  type CallFacts,
  cutOff,
  failedInReply,
  noReply,
  overLimit,
  reasonIn,
  reasonOf,
  refused,
} from "./call-failures.ts";
import { BodyText, MAX_ERROR_CHARACTERS } from "./read-body.ts";
import type { Reply } from "./reply.ts";

// Far above the longest reply of any model, at one token an event.
const MAX_TEXT_CHARACTERS = 16_000_000;
const MAX_STREAM_CHARACTERS = 128_000_000;
const MAX_EVENTS = 500_000;
/** Lines that belong to no event, as those of a web page do. */
const MAX_STRAY_LINES = 1000;
/** How long to wait for the token counts, which follow the end of the text. */
const USAGE_WAIT_MS = 500;
const OPEN_SURROGATE = /[\uD800-\uDBFF]$/;

/** Reads a streamed reply to its last event, whatever the connection does after that. */
export async function readReply(
  response: Response,
  call: CallFacts,
  onText: (text: string) => void,
): Promise<Reply> {
  const body = new BodyText(response);
  const reply = new ReplyInProgress(call, onText);
  const parser = createParser({
    maxBufferSize: MAX_TEXT_CHARACTERS,
    onEvent: (event) => reply.addEvent(event),
    onError: (fault) => reply.addStrayLine(fault),
  });

  let size = 0;
  let opening = "";
  for await (const piece of body) {
    size += piece.length;
    if (size > MAX_STREAM_CHARACTERS)
      throw overLimit(`${inWords(MAX_STREAM_CHARACTERS)} characters in a stream`);
    if (opening.length < MAX_ERROR_CHARACTERS) opening += piece;
    parser.feed(piece);
    if (reply.isOver) break;
    if (reply.isWhole) body.endAfter(USAGE_WAIT_MS);
  }
  // Some servers put no blank line after their last event.
  if (!reply.isWhole) parser.feed("\n\n");
  if (reply.events > 0) return reply.finish();

  const reason = reasonOf(opening);
  throw reason === opening ? noReply(opening, call) : refused(response.status, reason, call);
}

class ReplyInProgress {
  events = 0;
  /** The last event has come. */
  isOver = false;
  readonly #call: CallFacts;
  readonly #onText: (text: string) => void;
  readonly #read: (event: object) => ReplyPart;
  #text = "";
  /** The first half of a character whose second half is in the next event. */
  #held = "";
  #usage: Reply["usage"] = null;
  #finishReason: Reply["finishReason"] | undefined;
  #strayLines = 0;

  constructor(call: CallFacts, onText: (text: string) => void) {
    this.#call = call;
    this.#onText = onText;
    this.#read = call.format.eventReader();
  }

  /** No more text will come. */
  get isWhole(): boolean {
    return this.#finishReason !== undefined;
  }

  addEvent({ event: name, data }: EventSourceMessage): void {
    if (this.isOver) return;
    if (++this.events > MAX_EVENTS) throw overLimit(`${inWords(MAX_EVENTS)} events`);
    if (name === "error") throw failedInReply(reasonOf(data), this.#call);
    if (data.trim() === "") return;
    const { text, usage, finishReason, isLast } = data.startsWith("[DONE]")
      ? this.#done()
      : this.#partOf(data);
    if (text) this.#addText(text);
    if (finishReason === "error") throw failedInReply(reasonInChoice(data), this.#call);
    this.#usage = usage ?? this.#usage;
    this.#finishReason = finishReason ?? this.#finishReason;
    this.isOver = isLast ?? false;
  }

  addStrayLine({ type, field, value = "", line = "" }: ParseError): void {
    if (this.isOver) return;
    if (type === "max-buffer-size-exceeded")
      throw overLimit(`${inWords(MAX_TEXT_CHARACTERS)} characters in an event`);
    // llama.cpp has sent `error:` in place of `data:`, and then ended the stream as if all were well.
    if (field === "error") throw failedInReply(reasonOf(value), this.#call);
    if (++this.#strayLines > MAX_STRAY_LINES) throw noReply(line, this.#call);
  }

  finish(): Reply {
    if (!this.#finishReason) throw cutOff();
    if (this.#held) this.#onText(this.#held);
    return { text: this.#text, usage: this.#usage, finishReason: this.#finishReason };
  }

  /** Some servers give no reason before `[DONE]`. */
  #done(): ReplyPart {
    const finishReason = this.#finishReason ?? (this.#call.format.endsWithDone ? "stop" : undefined);
    return { finishReason, isLast: true };
  }

  #partOf(data: string): ReplyPart {
    let event: unknown;
    let part: ReplyPart;
    try {
      event = JSON.parse(data);
      part = this.#read(event as object);
    } catch {
      // It is no JSON, or not of this API's shape. Reading on might leave a hole in the text.
      throw cutOff();
    }
    if (isError(event)) throw failedInReply(reasonOf(data), this.#call);
    if (typeof (part.text ?? "") !== "string") throw cutOff();
    return part;
  }

  #addText(text: string): void {
    this.#text += text;
    if (this.#text.length > MAX_TEXT_CHARACTERS)
      throw overLimit(`${inWords(MAX_TEXT_CHARACTERS)} characters`);
    const piece = this.#held + text;
    this.#held = OPEN_SURROGATE.test(text.slice(-1)) ? text.slice(-1) : "";
    if (piece !== this.#held) this.#onText(piece.slice(0, piece.length - this.#held.length));
  }
}

/** An event with an `error`, or one that has a reason in place of any part of a reply. */
function isError(event: unknown): boolean {
  if (!isMapping(event)) return false;
  if (event["error"] || event["type"] === "error") return true;
  return !event["choices"] && !event["type"] && reasonIn(event) !== "";
}

/** OpenRouter puts the reason beside `finish_reason`. */
function reasonInChoice(data: string): string {
  return reasonIn((JSON.parse(data) as { choices?: unknown }).choices);
}

function inWords(count: number): string {
  return count.toLocaleString("en-US");
}
