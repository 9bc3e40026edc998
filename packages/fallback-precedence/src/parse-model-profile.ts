import { type DiagnosticCode, error, failure, throwIfAny } from "@po-profiles/profile-diagnostics";
import {
  isMapping,
  type Locate,
  type Located,
  parseYamlAs,
  schemaProblems,
} from "@po-profiles/profile-formats";
import { isModelProfileDocument, type ModelProfileDocument } from "../generated/model-profile.js";
import type { ModelDefinition } from "./model-profile.ts";

const toCamelCase = (key: string): string =>
  key.replaceAll(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
const toSnakeCase = (key: string): string => key.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Throws `model-profile-invalid`. */
export function parseModelProfile(text: string, file: string): Located<ModelDefinition> {
  const { value, locate } = parseYamlAs(isModelProfileDocument, text, file, "model-profile-invalid");
  return { value: toDefinition(value, locate, "model-profile-invalid"), locate };
}

/** Copies in-memory profiles, holding them to the rules of a file. Throws `invalid-option`. */
export function checkModelDefinitions(definitions: readonly unknown[]): ModelDefinition[] {
  const checked = definitions.map((definition, index) => {
    const document: unknown = isMapping(definition) ? renameKeys(definition, toSnakeCase) : definition;
    if (!isModelProfileDocument(document)) {
      const problems = schemaProblems(isModelProfileDocument, undefined, "the profile").map(
        ({ message, hint }) => ({
          message: `models.profiles[${index}]: ${toCamelCase(message)}`,
          hint: hint && toCamelCase(hint),
        }),
      );
      throwIfAny(problems.map((problem) => error("invalid-option", problem)));
    }
    return toDefinition(document as ModelProfileDocument, () => ({}), "invalid-option");
  });
  if (new Set(checked.map(({ id }) => id)).size < checked.length) {
    throw failure("invalid-option", {
      message: "two of models.profiles have the same id",
      hint: "keep one of the two",
    });
  }
  return checked;
}

function toDefinition(document: ModelProfileDocument, locate: Locate, code: DiagnosticCode): ModelDefinition {
  const fault = document.endpoint === undefined ? undefined : endpointFault(document.endpoint);
  if (fault) throw failure(code, { ...locate(["endpoint"]), ...fault });
  // An empty `description:` is null in YAML.
  const fields = { ...document, description: document.description ?? undefined };
  return Object.freeze(renameKeys(fields, toCamelCase)) as ModelDefinition;
}

function endpointFault(endpoint: string): { message: string; hint: string } | undefined {
  const url = /^https?:\/\/\S+$/i.test(endpoint) ? URL.parse(endpoint) : null;
  if (!url)
    return { message: "endpoint is not an HTTP(S) URL", hint: "write it as http://localhost:11434/v1" };
  // A query is where keys hide in URLs. Azure needs this one parameter.
  if (url.username || url.password || /[?#]/.test(endpoint.replace(/\?api-version=[\w.-]+$/, ""))) {
    return {
      message: "endpoint holds credentials, a fragment, or a query other than api-version",
      hint: "give the base URL alone, and name the key's variable with api_key_env",
    };
  }
  return undefined;
}

function renameKeys(mapping: object, rename: (key: string) => string): Record<string, unknown> {
  const given = Object.entries(mapping).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [rename(key), value as unknown]));
}
