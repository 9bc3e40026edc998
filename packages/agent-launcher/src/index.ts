// What every start of the command and of the Pi extension needs. The agents' rules are behind `./launch`.
export { AGENT_NAMES, type AgentName } from "./agent.ts";
export { sharedWithPi } from "./pi-folders.ts";
export { piToolsFor } from "./pi-tools.ts";
