export { assertArgument } from "./assert-argument.ts";
export { decodeText, decodeUtf8 } from "./decode-text.ts";
export { MAX_HEADER_BYTES, parseHeader, splitFrontMatter } from "./front-matter.ts";
export { parseJson } from "./parse-json.ts";
export {
  isMapping,
  type KeyPath,
  type Locate,
  MAX_PROBLEMS,
  type SchemaError,
  schemaProblems,
  type Validator,
} from "./schema-problems.ts";
export { type Located, parseYaml, parseYamlAs } from "./yaml/parse-yaml.ts";
export { parseStoredJson } from "./stored-json.ts";
