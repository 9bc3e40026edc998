import { Fault, tooLarge } from "@po-profiles/profile-diagnostics";
import { isMapping, MAX_HEADER_BYTES, schemaProblems } from "@po-profiles/profile-formats";
import { isDefinitionShape } from "../generated/definition.js";
import { iconFromValue, NO_ICON } from "./icon.ts";
import { cleanText, MAX_PERSONA_FILE_BYTES, type PersonaContent } from "./persona-content.ts";
import { ALL_TOOLS, allowsOf } from "./tool-limits.ts";

/** Null counts as absent, so that a row of a database fits as it is. */
type Optional<T> = T | null | undefined;

/** A persona that an application holds as a value. */
export interface PersonaDefinition {
  readonly name: string;
  /** All of it is sent: it has no front matter. */
  readonly text: string;
  readonly displayName?: Optional<string>;
  readonly description?: Optional<string>;
  /** A PNG, JPEG, GIF or WebP image, as its bytes or a `data:` URL. */
  readonly icon?: Optional<string | Uint8Array>;
  readonly voice?: Optional<{ readonly voice?: string; readonly rate?: number }>;
  readonly modelProfile?: Optional<string>;
  readonly prefill?: Optional<string>;
  readonly extends?: Optional<string>;
  readonly tools?: Optional<string | readonly string[]>;
  /** The application's own values, as JSON can hold them. */
  readonly meta?: Optional<Readonly<Record<string, unknown>>>;
}

/** Whether a definition can have this name. No other is ever passed to an application's `load`. */
export function isDefinitionName(name: unknown): name is string {
  return isDefinitionShape({ name, text: "" });
}

/** Holds a definition to the rules and limits of a persona folder. `file` is what messages call it. Throws `Fault`. */
export function readDefinition(given: unknown, file: string): PersonaContent {
  const refuse = (message: string, hint: string | undefined): Fault =>
    new Fault("invalid", { file, message, hint });
  const definition = isMapping(given)
    ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null && value !== undefined))
    : given;
  if (!isDefinitionShape(definition)) {
    const [problem] = schemaProblems(isDefinitionShape, undefined, "the definition");
    throw refuse(
      problem?.message ?? "the definition is not valid",
      problem?.hint?.replace(/.*in quotes.*/, "give a string"),
    );
  }
  const { text, icon, ...labels } = definition;
  if (Buffer.byteLength(text) > MAX_PERSONA_FILE_BYTES)
    throw tooLarge(MAX_PERSONA_FILE_BYTES).about("text", { file });
  if (/[\0\p{Surrogate}]/u.test(text))
    throw refuse("text holds a NUL or half of a surrogate pair", "remove that character");
  if (icon !== undefined && typeof icon !== "string" && !(icon instanceof Uint8Array))
    throw refuse("icon must be a data: URL or a Uint8Array", "give the image in one of these forms");

  // A copy, since the result is frozen and the application's own objects must not be.
  const json = asJson(labels);
  if (json === null)
    throw refuse("meta cannot be written as JSON", "give plain values, with no cycle or bigint");
  if (Buffer.byteLength(json) > MAX_HEADER_BYTES)
    throw tooLarge(MAX_HEADER_BYTES).about("the definition, without text and icon,", { file });
  const { displayName, tools, meta, ...header } = JSON.parse(json) as typeof labels;
  return {
    header: { ...header, name: displayName },
    locate: () => ({ file }),
    text: cleanText(text),
    allows: tools === undefined ? ALL_TOOLS : allowsOf(tools),
    meta: { ...meta, ...(tools !== undefined && { tools }) },
    ...(icon === undefined ? NO_ICON : iconFromValue(icon, () => ({ file }))),
  };
}

function asJson(value: object): string | null {
  try {
    return JSON.stringify(value);
  } catch {
    return null;
  }
}
