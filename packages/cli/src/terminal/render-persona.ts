import type { Allows, Persona, PersonaSummary } from "@po-profiles/profile-runtime";
import { escapeBody } from "@po-profiles/profile-runtime/adapter";
import type { JsonFlags } from "../flags.ts";
import { count, HIDDEN, shortPath } from "./print.ts";
import { fields } from "./table.ts";

/** A persona's fields, then its text. */
export function renderPersona(persona: Persona, { showValues }: JsonFlags): string[] {
  const { name, selector, source, voice, icon, env, integration, text } = persona;
  const secrets = Object.keys(integration?.secrets ?? {}).join(", ") || "none";
  const voiceFields = Object.entries(voice ?? {}).map((field) => field.join(" "));
  const facts = fields([
    ["name", name],
    ["selector", selector === name ? null : selector],
    ["display name", persona.displayName],
    ["description", persona.description],
    ["source", `${shortPath(source.path)} (${source.scope}, ${source.kind})`],
    ["tools", toolsOf(persona.allows)],
    ["model profile", persona.modelProfile],
    ["example", persona.prefill],
    ["voice", voiceFields.join(", ")],
    ["icon", icon?.slice("data:".length, icon.indexOf(";"))],
    ...Object.entries(env).map(([key, value]) => ["env", `${key}=${showValues ? value : HIDDEN}`] as const),
    ["integration", integration && `${integration.provider} (secrets: ${secrets})`],
    ["size", `${count(Buffer.byteLength(text), "byte")}, ${count(text.split("\n").length, "line")}`],
    ["digest", persona.digest],
  ]);
  return [...facts, "", escapeBody(text)];
}

/** Tool limits in words: "all", or "read, web (no edit, no shell)". */
export function toolsOf(allows: Allows): string {
  const kinds = (isAllowed: boolean): string[] =>
    Object.entries(allows).flatMap(([kind, value]) => (value === isAllowed ? kind : []));
  const denied = kinds(false);
  return denied.length === 0 ? "all" : `${["read", ...kinds(true)].join(", ")} (no ${denied.join(", no ")})`;
}

/** A default may be written as the name, as the selector, or with the scope in front. */
export function isDefault(
  { name, selector, source }: PersonaSummary,
  defaultProfile: string | null,
): boolean {
  return [name, selector, `${source.scope}:${selector}`].includes(defaultProfile ?? "");
}
