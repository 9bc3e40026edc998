import {
  ALL_TOOLS,
  type Allows,
  allowsOf,
  kindOfTool,
  narrow,
  toolNames,
} from "@po-profiles/persona-identity";
import { fold } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";

/** A tool, or `*` for all that are not named, and whether it is allowed. */
type Rule = readonly [tool: string, isAllowed: boolean];

const NO_TOOLS: Allows = { edit: false, shell: false, web: false };
const READ_ONLY: Allows = { ...ALL_TOOLS, edit: false };

// Each key by which some agent limits its tools, as `fold` spells it. A value of an unknown shape allows nothing.
const LIMITS = new Map<string, (value: unknown) => Allows>([
  // OpenCode has a map of booleans, and the others a list.
  [
    "tools",
    (value) =>
      isMapping(value) ? byRules(entries(value, (on) => on === true)) : allowsOf(namesIn(value) ?? []),
  ],
  // Claude Code
  ["disallowedtools", (value) => byRules((namesIn(value) ?? ["*"]).map((name) => [name, false]))],
  ["permissionmode", (value) => (fold(String(value)) === "plan" ? READ_ONLY : ALL_TOOLS)],
  // OpenCode 1 and 2
  ["permission", (value) => byRules(entries(isMapping(value) ? value : { "*": value }, isPermitted))],
  ["permissions", (value) => byRules([value].flat().flatMap(rulesIn))],
  // Codex
  [
    "sandboxmode",
    (value) => (value === "workspace-write" || value === "danger-full-access" ? ALL_TOOLS : READ_ONLY),
  ],
  // Cursor
  ["readonly", (value) => (/^(?:false|no|off)$/i.test(String(value)) ? ALL_TOOLS : READ_ONLY)],
]);

export function isLimitKey(key: string): boolean {
  return LIMITS.has(fold(key));
}

/** What a header allows, in whichever agent's words. Where it uses several, each narrows the others. */
export function limitsIn(header: Readonly<Record<string, unknown>>): Allows {
  return Object.entries(header)
    .map(([key, value]) => (value === null ? undefined : LIMITS.get(fold(key))?.(value)) ?? ALL_TOOLS)
    .reduce(narrow, ALL_TOOLS);
}

/** Undefined unless the value is a list of names, or a string of them. */
export function namesIn(value: unknown): string[] | undefined {
  if (typeof value === "string") return toolNames(value);
  return Array.isArray(value) ? toolNames(value.filter((name) => typeof name === "string")) : undefined;
}

/** Our limits are coarser than the agents' own, so one denied tool or pattern denies its whole kind. */
function byRules(rules: readonly Rule[]): Allows {
  const allows = {
    ...(rules.some(([tool, isAllowed]) => tool === "*" && !isAllowed) ? NO_TOOLS : ALL_TOOLS),
  };
  for (const [tool, isAllowed] of rules.toSorted((a, b) => Number(b[1]) - Number(a[1]))) {
    const kind = kindOfTool(isAllowed ? tool : tool.replace(/\(.*/s, ""));
    if (kind && kind !== "read") allows[kind] = isAllowed;
  }
  return allows;
}

function entries(map: Readonly<Record<string, unknown>>, isAllowed: (value: unknown) => boolean): Rule[] {
  return Object.entries(map).map(([tool, value]) => [tool, isAllowed(value)]);
}

/** A tool that asks first is still there. A map gives an answer for each pattern of the tool's input. */
function isPermitted(answer: unknown): boolean {
  return isMapping(answer)
    ? Object.values(answer).every(isPermitted)
    : answer === "allow" || answer === "ask";
}

function rulesIn(rule: unknown): Rule[] {
  if (!isMapping(rule) || !("action" in rule))
    return entries(isMapping(rule) ? rule : { "*": rule }, isPermitted);
  const { action, resource = "*", effect } = rule;
  return isPermitted(effect) && resource !== "*" ? [] : [[String(action), isPermitted(effect)]];
}
