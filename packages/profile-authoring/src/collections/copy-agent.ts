import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Agent, isLimitKey, namesIn } from "@po-profiles/persona-collections";
import {
  ALL_TOOLS,
  allowsOf,
  isHostsOwn,
  MAX_PERSONA_FILE_BYTES,
  type PersonaContent,
  PROFILE_FILE,
} from "@po-profiles/persona-identity";
import type { FolderFiles } from "@po-profiles/profile-confinement";
import { Fault } from "@po-profiles/profile-diagnostics";
import { MAX_HEADER_BYTES } from "@po-profiles/profile-formats";
import { stringify } from "yaml";
import { iconFiles, toolsKey } from "../copy-persona.ts";
import { isPortableName } from "../persona-writer.ts";
import type { FoundAgent } from "./find-agents.ts";

/** The key by which a later import knows its own copy from a namesake. */
const ORIGIN = "importedFrom";
const MAX_NAME_LENGTH = 64;
const MAX_PREFIXES = 2;

/** The persona folder for an agent. Its body is not changed. Throws `Fault` past the limits of a persona file. */
export function filesOf(found: FoundAgent, name: string): FolderFiles {
  const { header, icon, body } = found.agent;
  const { name: iconName, files } = iconFiles(icon);
  const keys = {
    name: header.name ?? name,
    description: header.description,
    tools: toolsOf(found.agent),
    icon: iconName,
    voice: header.voice,
    extends: header.extends,
    [ORIGIN]: originOf(found),
  };
  const block = stringify(keys, { lineWidth: 0 });
  const profile = `---\n${block}---\n${body}`;
  if (Buffer.byteLength(block) > MAX_HEADER_BYTES || Buffer.byteLength(profile) > MAX_PERSONA_FILE_BYTES) {
    const message = "it would be past the limits of a persona file: 1 MiB, with 64 KiB of header";
    throw new Fault("too-large", { file: found.from, message, hint: "shorten it" });
  }
  return files.set(PROFILE_FILE, profile);
}

/** The keys of the agent's header that the copy does not have, in any form. */
export function droppedKeys({ keys, header, icon, isOurs }: Agent): string[] {
  const kept: Readonly<Record<string, unknown>> = {
    ...header,
    icon: icon ?? undefined,
    include: isOurs || undefined,
  };
  return Object.keys(keys).filter(
    (key) =>
      !isLimitKey(key) && !(Object.hasOwn(kept, key.toLowerCase()) && kept[key.toLowerCase()] !== undefined),
  );
}

/** How a persona that is there already relates to an agent. Null where it only has the same name. */
export function relationOf(found: FoundAgent, existing: PersonaContent): "unchanged" | "differs" | null {
  const { text, allows, header } = found.agent;
  const hasDescription = existing.header.description === header.description;
  const isEqual =
    existing.text === text && hasDescription && isDeepStrictEqual({ ...existing.allows }, { ...allows });
  if (isEqual) return "unchanged";
  const origin = existing.meta[ORIGIN];
  // A copy that 0.1 made does not say where it is from.
  const isCopy =
    origin === undefined
      ? existing.text === text || (hasDescription && header.description !== undefined)
      : origin === originOf(found);
  return isCopy ? "differs" : null;
}

/** The names to try in turn: its own, then with the folders above it in front. The last is the one to number. */
export function namesFor({ names, above }: FoundAgent): string[] {
  const own = [...names, ...names.toReversed().map(slug)].find(isPortableName) ?? "agent";
  const prefixed = above.slice(0, MAX_PREFIXES).map(
    (_, index) =>
      `${slug(
        above
          .slice(0, index + 1)
          .toReversed()
          .join("-"),
      )}-${own}`,
  );
  return [own, ...prefixed.filter(isPortableName)];
}

export function numbered(name: string, number: number): string {
  return `${name.slice(0, MAX_NAME_LENGTH - `-${number}`.length)}-${number}`;
}

/** The list as it is written, where that says the same in a `profile.md`. Otherwise our own words for the limits. */
function toolsOf({ keys, allows }: Agent): string | undefined {
  const names = namesIn(keys["tools"]);
  const means = (list: string[]): boolean =>
    isDeepStrictEqual({ ...(isHostsOwn(list) ? ALL_TOOLS : allowsOf(list)) }, { ...allows });
  if (names?.length && means(names) && means(namesIn(names.join(", ")) ?? [])) return names.join(", ");
  return toolsKey(allows);
}

/** Its folder and its file, which stay the same in another download and tell nothing of the machine. */
function originOf({ above, from }: FoundAgent): string {
  return [...above.slice(0, 1), basename(from)].join("/");
}

function slug(name: string): string {
  return (name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-").slice(0, MAX_NAME_LENGTH);
}
