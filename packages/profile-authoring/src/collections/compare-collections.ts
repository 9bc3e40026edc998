import type { Agent, Collection, Member } from "@po-profiles/persona-collections";
import type { Pacer } from "@po-profiles/profile-confinement";
import { Fault } from "@po-profiles/profile-diagnostics";
import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";

/** What an update does to one persona. */
export interface PersonaChange {
  readonly name: string;
  readonly change: "added" | "removed" | "changed";
  /** The hunks of a unified diff, over its header's keys and its text. Empty for a removal. */
  readonly diff: string;
  /** The kinds of tool that it may use now, and could not before. */
  readonly widened: readonly ("edit" | "shell" | "web")[];
  /** Characters that a model reads and a person does not see, as `U+200B`, where it has more of them now. */
  readonly hidden: readonly string[];
}

interface Version {
  readonly member: Member;
  readonly agent: Agent;
}

// An emoji is matched whole, since it needs its joiners and variation selectors.
const EMOJI_OR_HIDDEN = new RegExp(
  String.raw`(?=[\p{Emoji}--\p{ASCII}]|[#*\d]\ufe0f)\p{RGI_Emoji}|(?<hidden>[[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Zl}\p{Zp}]--[\n\t]])`,
  "gv",
);
// Finding the smallest diff is quadratic. Past this many changed lines the text counts as rewritten.
const MAX_EDITS = 1000;

/** With no `before`, everything counts as added. Names start with `prefix`. */
export async function compareCollections(
  before: Collection | null,
  after: Collection,
  prefix: string,
  pacer: Pacer,
): Promise<PersonaChange[]> {
  const [olds, news] = [before ? await versionsIn(before, pacer) : [], await versionsIn(after, pacer)];
  const byPath = new Map(olds.map((old) => [old.member.fullName, old]));
  const staying = new Set(news.map(({ member }) => member.fullName));
  // One that moved to another folder is still what its short name selects.
  const moved = new Map(
    olds.flatMap((old) => (staying.has(old.member.fullName) ? [] : [[old.member.name, old]])),
  );

  const changes: PersonaChange[] = [];
  await pacer.each(news, (now) => {
    const old = byPath.get(now.member.fullName) ?? moved.get(now.member.name);
    if (old && !byPath.has(now.member.fullName)) moved.delete(now.member.name);
    const change = changeOf(old, now);
    if (change) changes.push({ name: `${prefix}/${now.member.name}`, ...change });
  });
  for (const name of moved.keys())
    changes.push({ name: `${prefix}/${name}`, change: "removed", diff: "", widened: [], hidden: [] });
  return changes;
}

/** The text with each hidden character written out. */
function spellHidden(text: string): string {
  return text.replace(EMOJI_OR_HIDDEN, (match, hidden?: string) => (hidden ? `<${codeOf(hidden)}>` : match));
}

async function versionsIn(collection: Collection, pacer: Pacer): Promise<Version[]> {
  const versions: Version[] = [];
  await pacer.each((await collection.inventory()).members, (member) => {
    const agent = collection.read(member.candidate);
    if (!(agent instanceof Fault)) versions.push({ member, agent });
  });
  return versions;
}

function changeOf(old: Version | undefined, now: Version): Omit<PersonaChange, "name"> | null {
  const hasMoved = old !== undefined && old.member.fullName !== now.member.fullName;
  const [from, to] = [old ? describe(old, hasMoved) : "", describe(now, hasMoved)];
  const widened = (["edit", "shell", "web"] as const).filter(
    (kind) => old?.agent.allows[kind] === false && now.agent.allows[kind],
  );
  if (from === to && widened.length === 0) return null;
  const had = hiddenIn(from);
  return {
    change: old ? "changed" : "added",
    diff: diffOf(spellHidden(from), spellHidden(to)),
    widened,
    hidden: [...hiddenIn(to)].flatMap(([code, count]) => (count > (had.get(code) ?? 0) ? code : [])),
  };
}

/** All that a user gets of a persona, as lines. */
function describe({ member, agent }: Version, withPath: boolean): string {
  const keys = Object.entries(agent.keys).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}\n`,
  );
  return `${withPath ? `(at ${member.fullName})\n` : ""}${keys.join("")}\n${agent.text}\n`;
}

function diffOf(from: string, to: string): string {
  const patch = from && structuredPatch("", "", from, to, "", "", { context: 2, maxEditLength: MAX_EDITS });
  if (patch) return formatPatch(patch, OMIT_HEADERS);
  const marked = (text: string, mark: string): string => text.replaceAll(/[^\n]*\n/g, (line) => mark + line);
  return marked(from, "-") + marked(to, "+");
}

function hiddenIn(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { groups } of text.matchAll(EMOJI_OR_HIDDEN)) {
    const code = groups?.["hidden"] && codeOf(groups["hidden"]);
    if (code) counts.set(code, (counts.get(code) ?? 0) + 1);
  }
  return counts;
}

function codeOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}
