export { refuseIntegration } from "@po-profiles/profile-session";
export { type LaunchPlan, openLaunch, planLaunch } from "./plan-launch.ts";
export { withFiles } from "./private-files.ts";
export { type Ending, endAs, runChild } from "./run-child.ts";
