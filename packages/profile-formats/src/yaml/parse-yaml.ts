import { asFault, type DiagnosticCode, error, failAs, throwIfAny } from "@po-profiles/profile-diagnostics";
import { type Locate, schemaProblems, type Validator } from "../schema-problems.ts";
import { composeDocument } from "./compose-document.ts";
import { positionsIn } from "../positions-in.ts";
import { offsetOf } from "./locate-node.ts";
import { toValue } from "./to-value.ts";
import { withTypingHint } from "./typing-hint.ts";

export interface Located<T> {
  readonly value: T;
  readonly locate: Locate;
}

export interface YamlOptions {
  /** Where the text starts in its file. */
  readonly firstLine?: number;
  /** Ignore tags such as `!env`, for a file that is mostly another program's. */
  readonly foreignTags?: boolean;
}

/** Parses untrusted YAML within fixed limits. Throws a `Fault`: `invalid`, or `too-large` past a limit. */
export function parseYaml(
  source: string,
  file: string,
  { firstLine = 1, foreignTags = false }: YamlOptions = {},
): Located<unknown> {
  // YAML counts a lone CR as a line end, but the parser does not: a first comment would swallow the file.
  const text = source.replaceAll(/\r(?!\n)/g, "\n");
  const placeAt = positionsIn(text, file, firstLine);
  try {
    const root = composeDocument(text, foreignTags)?.contents ?? null;
    return { value: toValue(root), locate: (path, part = "value") => placeAt(offsetOf(root, path, part)) };
  } catch (thrown) {
    const fault = asFault(thrown);
    throw fault.with(
      withTypingHint(
        { ...placeAt(fault.column ?? 0), message: fault.message, hint: fault.hint },
        text.split("\n"),
        firstLine,
      ),
    );
  }
}

/** Parses a file and holds it to a schema. Anything wrong is thrown under `code`. */
export function parseYamlAs<T>(
  validator: Validator<T>,
  text: string,
  file: string,
  code: DiagnosticCode,
  options?: YamlOptions,
): Located<T> {
  const parsed = failAs(code, () => parseYaml(text, file, options));
  if (!validator(parsed.value)) {
    const lines = text.split(/\r\n?|\n/);
    throwIfAny(
      schemaProblems(validator, parsed.locate).map((problem) => error(code, withTypingHint(problem, lines))),
    );
  }
  return parsed as Located<T>;
}
