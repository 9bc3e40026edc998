import { join } from "node:path";
import { AGENT_MODULES, HOST_NODE } from "../installed.ts";

export const PI_PACKAGE = join(AGENT_MODULES, "@earendil-works/pi-coding-agent");

/** The command of the pinned Pi. */
export const PI: readonly string[] = [HOST_NODE, join(PI_PACKAGE, "dist/bundle/cli.js")];
