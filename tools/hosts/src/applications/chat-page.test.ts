import { join } from "node:path";
import { runProcess } from "@po-profiles/testing";
import { expect, it, onTestFinished } from "vitest";
import { launchBrowser } from "../../../../docs/examples/browser-secrets/launch-browser.mjs";
import { ROOT } from "../installed.ts";
import { OLLAMA_PORT, startOllama, TINY_REPLY } from "../ollama.fixture.ts";

const eventually = (read) => expect.poll(read, { timeout: 30_000 });

it("lets a visitor of the example server pick a persona by its avatar, and chat with Ollama", async () => {
  const { requests } = await startOllama({ port: OLLAMA_PORT });
  const cwd = join(ROOT, "docs/examples/chat-server");
  const { output } = runProcess([process.execPath, "server.mjs"], { cwd, env: { PORT: "0" } });
  await eventually(() => output.stdout).toContain("/acme/");
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(/\S+\/acme\//.exec(output.stdout)[0]);

  await page.getByLabel("Find a persona").fill("anvil");
  await eventually(() => page.getByRole("button").allTextContents()).toEqual(["Acme sales"]);
  await eventually(() => page.locator("img").evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await page.getByRole("button").click();
  await page.getByLabel("Message").fill("<b>Hi</b>");
  await page.keyboard.press("Enter");

  await eventually(() => page.locator("#log p").allTextContents()).toEqual([
    "<b>Hi</b>",
    expect.stringContaining(TINY_REPLY),
  ]);
  expect(requests[0].body).toContain("You help customers of Acme");
}, 180_000);
