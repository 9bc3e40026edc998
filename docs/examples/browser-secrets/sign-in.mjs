// Asks for the persona's password on an allowed page, and in a frame of another origin inside that page.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { createProfileRuntime, ProfileError } from "po-profiles";
import { fillField } from "./fill-field.mjs";
import { launchBrowser } from "./launch-browser.mjs";
import { memoryVault } from "./memory-vault.mjs";

const FIELD = '<input type="password">';
const advert = await serve(0, FIELD);
const site = await serve(47801, `${FIELD}<iframe src="${advert}"></iframe>`);

const runtime = createProfileRuntime({ home: join(import.meta.dirname, "home"), repoRoot: null });
const session = await runtime.openSession({ profile: "worker" });
const vaults = { "example-vault": { "example-site": { password: randomUUID() } } };
session.attachProvider("memory-vault", memoryVault(vaults));
await session.ready();

const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  await page.goto(site);
  await tryToFill("the page", page.locator("input"));
  await tryToFill("the frame", page.frameLocator("iframe").locator("input"));
} finally {
  await Promise.all([browser.close(), session.close()]);
}

/**
 * @param {string} label
 * @param {import("playwright-core").Locator} field
 */
async function tryToFill(label, field) {
  try {
    await fillField(session, field, "${secrets.PASSWORD}");
    console.log(`${label}: filled with ${(await field.inputValue()).length} characters`);
  } catch (error) {
    if (!(error instanceof ProfileError)) throw error;
    console.log(`${label}: ${error.code}`);
  }
}

/**
 * @param {number} port
 * @param {string} html
 */
async function serve(port, html) {
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(html));
  await once(server.listen(port, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
