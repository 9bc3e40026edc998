import { deepFreeze, failure } from "@po-profiles/profile-diagnostics";
import { onTestFinished } from "vitest";
import { openSession } from "./index.ts";

export const ORIGIN = "https://login.example.com";

const integration = (name) => ({
  provider: "vault",
  organizationId: "org",
  mailboxId: "box",
  credentialRef: name,
  secrets: { PASSWORD: { credentialId: name, field: "password", allowedOrigins: [ORIGIN] } },
});
const persona = (name, env, isBound = false) => ({
  name,
  selector: name,
  displayName: name.toUpperCase(),
  description: null,
  text: `text of ${name}`,
  env,
  integration: isBound ? integration(name) : null,
});

export const PERSONAS = deepFreeze({
  a: persona("a", { BRAND: "a", ONLY_A: "x" }, true),
  b: persona("b", { BRAND: "b" }, true),
  plain: persona("plain", JSON.parse('{ "__proto__": "p", "toString": "t" }')),
});

export function resolvePersona(name) {
  if (name && !PERSONAS[name])
    return Promise.reject(failure("profile-not-found", { message: "no such persona" }));
  return Promise.resolve({ persona: name ? PERSONAS[name] : null });
}

export async function sessionOn(profile, { callerEnv = {}, resolve = resolvePersona, ...options } = {}) {
  const source = {
    appName: "po",
    env: callerEnv,
    resolve,
    listPersonas: async () => Object.values(PERSONAS),
  };
  const session = await openSession(source, { profile }, options);
  onTestFinished(() => session.close().catch(() => undefined));
  return session;
}

export const never = () => new Promise(() => undefined);
export const withoutOurs = (env) =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("PO_")));
