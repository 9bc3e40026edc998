import { expect, it } from "vitest";
import { isAllowed, limitRequest } from "./tool-limits.ts";

const READER = { edit: false, shell: false, web: false };
const TOOLS = ["read", "bash", "write", "subagent"];

it("lets a call through only where the limits allow its tool", () => {
  expect(TOOLS.filter((tool) => isAllowed(tool, READER))).toEqual(["read"]);
  expect(TOOLS.filter((tool) => isAllowed(tool, undefined))).toEqual(TOOLS);
});

it("offers the model only the tools that the limits allow", () => {
  const message = { role: "system", toolsAdded: TOOLS.map((name) => ({ name })) };
  limitRequest([message], { ...READER, edit: true });
  expect(message.toolsAdded).toEqual([{ name: "read" }, { name: "write" }]);
});
