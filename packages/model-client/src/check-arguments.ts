import { BACKENDS, checkModelDefinitions } from "@po-profiles/fallback-precedence";
import { asProfileError, failure } from "@po-profiles/profile-diagnostics";
import { assertArgument } from "@po-profiles/profile-formats";
import { isArguments } from "../generated/arguments.js";
import type { ExecuteOptions } from "./reply.ts";
import type { PreparedRequest, Prompt } from "./request.ts";

const PASS_PREPARED = "pass what prepare resolved to";

/** Throws `invalid-option`. */
export function checkPrompt(prompt: Prompt | undefined): void {
  assertArgument(isArguments, { prompt: prompt ?? null }, "the request");
  // With no words of the user's after it, the model would continue the example.
  if (!prompt?.text.trim())
    throw failure("invalid-option", { message: "the prompt is empty", hint: "give the text to send" });
}

export function checkCallback(name: string, callback: unknown): void {
  if (callback !== undefined && typeof callback !== "function")
    throw failure("invalid-option", { message: `${name} must be a function` });
}

export function checkExecuteOptions(options: ExecuteOptions): void {
  assertArgument(isArguments, { options }, "the options object");
  checkCallback("onText", options.onText);
  checkCallback("fetch", options.fetch);
}

/** A prepared request may come back from a queue or a file, so it is held to the rules again. */
export function checkPrepared(prepared: PreparedRequest | undefined): void {
  assertArgument(isArguments, { prepared: prepared ?? null }, "the request");
  if (prepared?.messages.at(-1)?.role !== "user") {
    const message = "prepared.messages must end with the user's prompt";
    throw failure("invalid-option", { message, hint: PASS_PREPARED });
  }
  try {
    checkModelDefinitions([prepared.model]);
  } catch (thrown) {
    const message = "prepared.model is not a valid model profile";
    throw failure(asProfileError(thrown).code, { message, hint: PASS_PREPARED });
  }
  if (!BACKENDS.includes(prepared.model.backend))
    throw failure("unknown-backend", {
      message: "prepared.model has an unknown backend",
      hint: PASS_PREPARED,
    });
}
