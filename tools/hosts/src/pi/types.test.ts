import { join } from "node:path";
import { realTree, runProcess } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { PACKAGE, ROOT } from "../installed.ts";
import { PI_PACKAGE } from "./pi-command.ts";

const DECLARED = join(PACKAGE, "dist/types/host-pi/dist");

// A generic `on` matches Pi's overloads too loosely, so each handler is also given to Pi by name.
const HOOKS = [
  "session_start",
  "resources_discover",
  "session_tree",
  "session_shutdown",
  "input",
  "before_agent_start",
  "agent_start",
  "context_with_system",
  "tool_call",
  "turn_start",
  "context",
  "before_provider_headers",
  "before_provider_request",
];

const SOURCE = `
  import type { ContextEvent, ExtensionAPI, ExtensionFactory } from "${PI_PACKAGE}/dist/index.js";
  import extension from "${DECLARED}/index.js";
  import type { PiApi, PiCommand, PiHandlers, PiMessage } from "${DECLARED}/pi-api.js";

  declare const pi: ExtensionAPI, handlers: PiHandlers, command: PiCommand, message: PiMessage;
  export const factory: ExtensionFactory = extension;
  export const api: PiApi = pi;
  export const messages: ContextEvent["messages"] = [message];
  export const everyHook: Record<keyof PiHandlers, unknown> = {
    ${HOOKS.map((name) => `${name}: pi.on("${name}", handlers.${name})`).join(",\n")}
  };
  pi.registerCommand("name", command);
  // @ts-expect-error It fails only if Pi's types did not load, and everything above passed as any.
  pi.on("input", handlers.session_shutdown);
`;

it("declares nothing of Pi that Pi's own types contradict", async () => {
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", types: [] };
  const tree = realTree({ "check.mts": SOURCE, "tsconfig.json": JSON.stringify({ compilerOptions }) });
  const checked = await runProcess([join(ROOT, "node_modules/.bin/tsc"), "-p", tree.root]);
  expect(checked).toMatchObject({ status: 0, stdout: "" });
});
