import { type Allows, kindOfTool } from "@po-profiles/persona-identity";

/** Off by default in Pi, which searches through its shell. */
const SEARCH_TOOLS = ["grep", "find", "ls"];
/** The tools of MCP servers, which limits do not cover, and Pi's two ways to reach them. */
const MCP_TOOL =
  /^(?:mcp__.+|list_mcp_resources|list_mcp_resource_templates|read_mcp_resource|tool_search|codemode)$/;

/**
 * Which of Pi's tools a persona may use, out of those that are `active` without it. Under a limit, a tool of an
 * unknown kind goes too, because it may start a subagent. Where the shell goes, Pi's search tools take its place.
 */
export function piToolsFor(allows: Allows, active: readonly string[]): string[] {
  if (allows.edit && allows.shell && allows.web) return [...active];
  const kept = active.filter((name) => {
    const kind = kindOfTool(name);
    // An extension's `search` may search anything, so only Pi's own tools count as reading.
    if (kind === "read") return name === "read" || SEARCH_TOOLS.includes(name);
    return kind ? allows[kind] : MCP_TOOL.test(name);
  });
  const losesShell = !allows.shell && active.some((name) => kindOfTool(name) === "shell");
  return [...new Set([...kept, ...(losesShell ? SEARCH_TOOLS : [])])];
}
