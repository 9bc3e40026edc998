import { escapeBody } from "@po-profiles/profile-diagnostics";
import type { Persona } from "@po-profiles/profile-runtime";
import type { JsonFlags, SelectionFlags } from "../flags.ts";
import { HIDDEN, printLines, shortPath } from "../terminal/print.ts";
import { fields } from "../terminal/table.ts";
import { printPersona } from "./prompt.ts";

export async function show(name: string | undefined, flags: SelectionFlags & JsonFlags): Promise<void> {
  await printPersona(name, flags, (persona) =>
    printLines([...fields(factsOf(persona, flags)), "", escapeBody(persona.text)]),
  );
}

function factsOf(persona: Persona, { showValues }: JsonFlags): [string, string | null | undefined][] {
  const { name, displayName, description, source, voice, icon, env, integration, digest } = persona;
  return [
    ["name", name],
    ["display name", displayName],
    ["description", description],
    ["source", `${shortPath(source.path)} (${source.scope}, ${source.kind})`],
    [
      "voice",
      voice &&
        Object.entries(voice)
          .map((field) => field.join(" "))
          .join(", "),
    ],
    ["icon", icon?.slice("data:".length, icon.indexOf(";"))],
    ...Object.entries(env).map(([variable, value]): [string, string] => [
      "env",
      `${variable}=${showValues ? value : HIDDEN}`,
    ]),
    [
      "integration",
      integration &&
        `${integration.provider} (secrets: ${Object.keys(integration.secrets).join(", ") || "none"})`,
    ],
    ["digest", digest],
  ];
}
