import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/**
 * Starts the Chromium that is on PATH, or else Google Chrome from where it is usually installed.
 *
 * @param {import("playwright-core").LaunchOptions} [options]
 */
export function launchBrowser(options) {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path));
  return chromium.launch({ ...(executablePath ? { executablePath } : { channel: "chrome" }), ...options });
}
