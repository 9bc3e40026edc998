import { join } from "node:path";
import { codeOf, loopbackServer, realTree, runProcess } from "@po-profiles/testing";
import { expect, it, onTestFinished } from "vitest";
import { createProfileRuntime } from "../../../dist/index.js";
import { fillField } from "../../../docs/examples/browser-secrets/fill-field.mjs";
import { launchBrowser } from "../../../docs/examples/browser-secrets/launch-browser.mjs";
import { ROOT } from "./installed.ts";

const PASSWORD = `correct "horse" $& battery`;
const PLACEHOLDER = "${secrets.PASSWORD}";
const FIELD = `<input type="password" oninput="window.heard = this.value">`;

const site = (html: string) =>
  loopbackServer((response) => response.setHeader("content-type", "text/html").end(html));

/** An allowed page with a frame of another origin. `whileResolving` runs after the origin check, before the fill. */
async function signInPage(whileResolving = async () => {}) {
  const other = await site(`${FIELD}<script>window.origin = new URL(document.referrer).origin</script>`);
  const allowed = await site(`${FIELD}<iframe src="${other.origin}"></iframe>`);
  const secret = { credentialId: "site", field: "password", allowedOrigins: [allowed.origin] };
  const ids = { provider: "vault", organizationId: "o", mailboxId: "m", credentialRef: "c" };
  const worker = { persona: "agents/worker", integration: { ...ids, secrets: { PASSWORD: secret } } };
  const home = realTree({
    ".po/profiles.yaml": JSON.stringify({ profiles: { entries: { worker } } }),
    ".po/agents/worker/SOUL.md": "You sign in.",
  }).root;

  const session = await createProfileRuntime({ home, repoRoot: null, env: {} }).openSession({
    profile: "worker",
  });
  onTestFinished(() => session.close());
  const resolved: unknown[] = [];
  session.attachProvider("vault", () => ({
    async resolveSecret(reference) {
      resolved.push(reference);
      await whileResolving();
      return PASSWORD;
    },
    dispose() {},
  }));
  await session.ready();

  const browser = await launchBrowser({ env: { PATH: process.env["PATH"], HOME: home } });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(allowed.origin);
  const [field, framed] = [page.locator("input"), page.frameLocator("iframe").locator("input")];
  return { session, page, field, framed, other, resolved };
}

it("gives the password to the allowed page, whose scripts hear of it", async () => {
  const { session, page, field, framed } = await signInPage();
  await fillField(session, field, PLACEHOLDER);
  expect(await field.inputValue()).toBe(PASSWORD);
  expect(await page.evaluate("heard")).toBe(PASSWORD);
  expect(await framed.inputValue()).toBe("");
});

it("refuses a frame of another origin inside that page, whatever it claims, without asking the provider", async () => {
  const { session, framed, resolved } = await signInPage();
  expect(await codeOf(fillField(session, framed, PLACEHOLDER))).toBe("secret-denied");
  expect(await framed.inputValue()).toBe("");
  expect(resolved).toEqual([]);
});

it("fills plain text anywhere", async () => {
  const { session, framed } = await signInPage();
  await fillField(session, framed, "hello");
  expect(await framed.inputValue()).toBe("hello");
});

it("fills nothing when the frame navigates between the origin check and the fill", async () => {
  const { session, page, field, other, resolved } = await signInPage(async () => {
    await page.goto(other.origin);
  });
  const error = await fillField(session, field, PLACEHOLDER).catch((thrown) => thrown);
  expect(resolved).toHaveLength(1);
  expect(error).toBeInstanceOf(Error);
  expect(error.stack).not.toContain("battery");
  expect(await field.inputValue()).toBe("");
});

it("fills the chosen field even when the page hands the focus to another frame", async () => {
  const { session, field, framed } = await signInPage();
  await framed.evaluate((input) => addEventListener("focus", () => input.focus()));
  await field.evaluate((input) => input.addEventListener("focus", () => frames[0].focus()));
  await fillField(session, field, PLACEHOLDER);
  expect([await field.inputValue(), await framed.inputValue()]).toEqual([PASSWORD, ""]);
});

it("runs the example as its page says", async () => {
  const script = join(ROOT, "docs/examples/browser-secrets/sign-in.mjs");
  expect(await runProcess([process.execPath, script], { env: { HOME: realTree().root } })).toMatchObject({
    status: 0,
    stdout: "the page: filled with 36 characters\nthe frame: secret-denied\n",
  });
});
