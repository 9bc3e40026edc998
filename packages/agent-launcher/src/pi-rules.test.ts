import { expect, it } from "vitest";
import { piToolsFor } from "./pi-rules.ts";

const READER = { edit: false, shell: false, web: false };
const DEFAULT = ["read", "bash", "edit", "write"];

it("leaves every tool to a persona with no limit", () => {
  const active = [...DEFAULT, "subagent"];
  expect(piToolsFor({ edit: true, shell: true, web: true }, active)).toEqual(active);
});

it("gives the search tools in place of a shell that it takes away, and only then", () => {
  expect(piToolsFor(READER, DEFAULT)).toEqual(["read", "grep", "find", "ls"]);
  expect(piToolsFor(READER, ["read", "edit"])).toEqual(["read"]);
  expect(piToolsFor({ ...READER, shell: true }, DEFAULT)).toEqual(["read", "bash"]);
});

it("drops an extension's tool under any limit, and keeps the tools of MCP servers", () => {
  const active = ["read", "subagent", "search", "mcp__docs__search"];
  expect(piToolsFor({ edit: true, shell: true, web: false }, active)).toEqual(["read", "mcp__docs__search"]);
});
