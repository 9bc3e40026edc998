import { existsSync } from "node:fs";
import { Context } from "@deepseek-ai/cordis";
import { createProfileRuntime } from "@po-profiles/profile-runtime";
import { codeOf, placesIn, realTree } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { profileRuntimePlugin, requireProfileRuntime } from "./index.ts";

const ORIGIN = "https://login.example.com";

function config(profile = "ada") {
  const secrets = { PASSWORD: { credentialId: "id", field: "password", allowedOrigins: [ORIGIN] } };
  const integration = { provider: "vault", organizationId: "o", mailboxId: "m", credentialRef: "c", secrets };
  const tree = realTree({
    "home/.po/profiles.yaml": JSON.stringify({ profiles: { ada: { persona: "agents/ada", integration } } }),
    "home/.po/agents/ada/SOUL.md": "ada",
  });
  return { runtime: createProfileRuntime(placesIn(tree)), request: { profile } };
}

function vaultPlugin(events) {
  const provider = {
    resolveSecret: () => "secret",
    dispose: () => new Promise((done) => setTimeout(done, 5)).then(() => events.push("disposed")),
  };
  return {
    inject: ["po/profile-runtime"],
    apply(context) {
      context.effect(() => requireProfileRuntime(context).attachProvider("vault", () => provider));
    },
  };
}

it("provides the session to a plugin that injects it, whichever is loaded first", async () => {
  const [root, events] = [new Context(), []];
  const vault = root.plugin(vaultPlugin(events));
  const profiles = await root.plugin(profileRuntimePlugin, config());
  await vault;
  const session = requireProfileRuntime(root);
  await session.ready();
  expect(await session.resolveSecret("PASSWORD", { origin: ORIGIN })).toBe("secret");

  await vault.dispose();
  expect([events, await codeOf(session.ready())]).toEqual([["disposed"], "secret-provider-missing"]);
  await profiles.dispose();
});

it("closes the session, and awaits its provider's cleanup, when it is disposed", async () => {
  const [root, events] = [new Context(), []];
  const profiles = await root.plugin(profileRuntimePlugin, config());
  await root.plugin(vaultPlugin(events));
  const { personaFile, ready } = requireProfileRuntime(root);
  await ready();
  await profiles.dispose();
  expect([events, existsSync(personaFile), await codeOf(() => requireProfileRuntime(root))]).toEqual([
    ["disposed"],
    false,
    "session-failed",
  ]);
});

it("closes a session that was still opening when it was disposed", async () => {
  const { runtime, request } = config();
  let opening;
  const fiber = new Context().plugin(profileRuntimePlugin, {
    request,
    runtime: {
      openSession: (...given) =>
        (opening = new Promise((resume) => setTimeout(resume, 20)).then(() => runtime.openSession(...given))),
    },
  });
  await new Promise((resume) => setImmediate(resume));
  await fiber.dispose();
  expect(await codeOf(opening.then((session) => session.ready()))).toBe("session-closed");
});

it("fails to load for a persona that does not resolve", async () => {
  expect(await codeOf(async () => await new Context().plugin(profileRuntimePlugin, config("absent")))).toBe(
    "profile-not-found",
  );
});
