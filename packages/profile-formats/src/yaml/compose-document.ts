import type { Fault } from "@po-profiles/profile-diagnostics";
import { Composer, CST, type Document, type ErrorCode, Lexer, Parser, Schema } from "yaml";
import { depthFault, limitFault, MAX_DEPTH, syntaxFault } from "./yaml-fault.ts";

const MAX_TOKENS = 300_000;
const CORE_SCHEMA = new Schema({ schema: "core", resolveKnownTags: false });

type ErrorSource = number | readonly number[] | { readonly offset: number };

/** Parses one YAML document, and gives up at the first fault or limit instead of at the end of the text. */
export function composeDocument(text: string, foreignTags: boolean): Document.Parsed | undefined {
  // Repeated keys are found by `toValue`: the library's own check is quadratic.
  const composer = new Composer({
    uniqueKeys: false,
    stringKeys: true,
    schema: CORE_SCHEMA,
  });
  // The composer collects an Error for each fault, which a flood of faults turns into seconds. It has no
  // option for that, hence this replacement and the exact version in package.json.
  Object.assign(composer, { onError: throwingTheFirst(foreignTags) });
  const [document, second] = composer.compose(boundedTokens(text));
  // A closing "---" with nothing after it starts a document too, but an empty one.
  const extra = second?.contents?.range;
  if (extra && extra[0] !== extra[1]) throw syntaxFault(second.range[0], "MULTIPLE_DOCS");
  const [fault] = document?.errors ?? [];
  if (fault) throw syntaxFault(fault.pos[0], fault.code);
  return document;
}

/** Each enclosing collection catches the throw and reports again, with its own place. The first is the true one. */
function throwingTheFirst(foreignTags: boolean): (source: ErrorSource, code: ErrorCode) => void {
  let first: Fault | undefined;
  return (source, code) => {
    if (foreignTags && code === "TAG_RESOLVE_FAILED") return;
    const offset =
      typeof source === "number" ? source : "offset" in source ? source.offset : (source[0] ?? 0);
    throw (first ??= syntaxFault(offset, code));
  };
}

function boundedTokens(text: string): CST.Token[] {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  let documents = 0;
  const keep = (token: CST.Token): void => {
    if (token.type === "error") throw syntaxFault(token.offset, "UNEXPECTED_TOKEN");
    if (token.type === "document" && ++documents > 2) throw syntaxFault(token.offset, "MULTIPLE_DOCS");
    tokens.push(token);
  };
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme !== CST.SCALAR && ++count > MAX_TOKENS) throw limitFault(parser.offset, "300,000 tokens");
    for (const token of parser.next(lexeme)) keep(token);
    // Besides the open collections, the stack holds the document and at most one scalar.
    if (parser.stack.length > MAX_DEPTH + 2) throw depthFault(parser.offset);
  }
  for (const token of parser.end()) keep(token);
  return tokens;
}
