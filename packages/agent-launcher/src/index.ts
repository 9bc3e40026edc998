// What every start of the command and of the Pi extension needs. The agents' rules are behind `./launch`.
export { AGENT_NAMES, type AgentName } from "./agent.ts";
export { PI_RESUMES, piToolsFor, sharedWithPi } from "./pi-rules.ts";
