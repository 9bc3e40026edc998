// What every start of the command and of the Pi extension needs. The agents' rules are behind `./launch`.
export { sharedWithPi } from "./pi-folders.ts";
export { piToolsFor } from "./pi-tools.ts";
