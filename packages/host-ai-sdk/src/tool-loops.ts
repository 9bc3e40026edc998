import type { Resolution, ResolveRequest } from "@po-profiles/profile-runtime";
import type { CallParams } from "./transform-call.ts";

// A loop that is given up never says so.
const MAX_OPEN_LOOPS = 1000;
const MAX_AGE_MS = 60 * 60 * 1000;
const MAX_QUESTION_CHARACTERS = 200;

/** One model call, which may be a later step of a tool loop. */
export interface Step {
  /** What the loop began with, if this call answers a tool call of an earlier step. */
  readonly earlier: Resolution | undefined;
  /** Hands the resolution on to the step that will answer these tool calls. */
  finish(resolution: Resolution, toolCallIds: readonly string[]): void;
}

/** Keeps one resolution through a tool loop. The AI SDK does not say which calls belong together, but their tool calls do. */
export class ToolLoops {
  readonly #open = new Map<string, { readonly resolution: Resolution; readonly since: number }>();

  stepOf({ prompt }: CallParams, { profile, modelProfile, prefill, hostModel }: ResolveRequest): Step {
    const question = prompt
      .findLast((message) => message.role === "user")
      ?.content.find((part) => part.type === "text");
    // Some servers number their tool calls from one, so an id alone could hand one chat the persona of another.
    const keyOf = (id: string): string =>
      JSON.stringify({
        id,
        profile,
        modelProfile,
        prefill,
        hostModel,
        asked: question?.text.slice(0, MAX_QUESTION_CHARACTERS),
      });
    const last = prompt.at(-1);
    const results = last?.role === "tool" ? last.content.filter((part) => part.type === "tool-result") : [];
    const answered = results.map(({ toolCallId }) => keyOf(toolCallId));

    return {
      earlier: answered
        .map((key) => this.#open.get(key))
        .find((loop) => loop && Date.now() - loop.since < MAX_AGE_MS)?.resolution,
      finish: (resolution, toolCallIds) => {
        for (const key of answered) this.#open.delete(key);
        for (const id of toolCallIds) this.#open.set(keyOf(id), { resolution, since: Date.now() });
        for (const oldest of this.#open.keys()) {
          if (this.#open.size <= MAX_OPEN_LOOPS) break;
          this.#open.delete(oldest);
        }
      },
    };
  }
}
