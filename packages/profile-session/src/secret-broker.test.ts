import { inspect } from "node:util";
import { codeOf, failureOf } from "@po-profiles/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { never, ORIGIN, PERSONAS, sessionOn } from "./session.fixture.ts";

const SECRET = "hunter2";
const working =
  (overrides = {}) =>
  () => ({ resolveSecret: () => SECRET, dispose() {}, ...overrides });
const ask = (session, request = {}, alias = "PASSWORD") =>
  session.resolveSecret(alias, { origin: ORIGIN, ...request });
const explode = () => {
  throw new Error(SECRET);
};

async function readyWith(factory, options = {}) {
  const session = await sessionOn("a", options);
  const detach = session.attachProvider("vault", factory);
  await session.ready();
  return { session, detach };
}

it("gives the factory the binding and its generation, and the provider the secret's reference", async () => {
  const seen = [];
  const { session } = await readyWith(
    (...given) => seen.push(given) && { resolveSecret: (reference) => reference.credentialId, dispose() {} },
  );
  expect(await ask(session)).toBe("a");
  await session.switchTo("b");
  await session.ready();
  expect(seen).toMatchObject([
    [PERSONAS.a.integration, { profileName: "a", generation: 1, signal: { aborted: true } }],
    [PERSONAS.b.integration, { profileName: "b", generation: 2, signal: { aborted: false } }],
  ]);
});

it("takes exactly one provider, and another once that is detached", async () => {
  const { session, detach } = await readyWith(working());
  expect(await codeOf(() => session.attachProvider("other", working()))).toBe("secret-provider-conflict");
  await detach();
  expect(await codeOf(session.ready())).toBe("secret-provider-missing");
  session.attachProvider("vault", working());
  await detach();
  await session.ready();
  expect(await ask(session)).toBe(SECRET);
});

it("is ready with no provider for a persona that has no integration, and not with one of another name", async () => {
  const session = await sessionOn("plain");
  session.attachProvider("other", explode);
  await session.ready();
  await session.switchTo("a");
  expect(await codeOf(session.ready())).toBe("secret-provider-missing");
});

it.each([
  ["throws", explode],
  ["rejects", async () => explode()],
  ["hangs", never],
  ["gives no provider", () => undefined],
])("is not ready, and not wedged, where the factory %s", async (_, factory) => {
  const session = await sessionOn("a", { startTimeoutMs: 20, cleanupTimeoutMs: 20 });
  session.attachProvider("vault", factory);
  const failed = await failureOf(session.ready());
  expect([failed.code, await codeOf(ask(session))]).toEqual([
    "secret-provider-failed",
    "secret-provider-failed",
  ]);
  expect(inspect(failed, { depth: null, showHidden: true })).not.toContain(SECRET);
  await session.switchTo("plain");
  await session.ready();
});

it("switches and closes although dispose throws", async () => {
  const { session } = await readyWith(working({ dispose: explode }));
  await session.switchTo("b");
  await session.ready();
  await expect(session.close()).resolves.toBeUndefined();
});

it.each([
  ["dispose", { start: 0, dispose: 25_000 }],
  ["factory", { start: 10_000, dispose: 10_000 }],
])("never runs two providers at once, however slow the last one's %s is", async (_, delays) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const after = (delay) => new Promise((done) => setTimeout(done, delay));
  const events = [];
  const session = await sessionOn("a");
  session.attachProvider("vault", async (_binding, { profileName }) => {
    events.push(`start ${profileName}`);
    await after(delays.start);
    return working({
      dispose: () => after(delays.dispose).then(() => events.push(`disposed ${profileName}`)),
    })();
  });
  await vi.advanceTimersByTimeAsync(1);
  const done = session.switchTo("b").then(session.ready).then(session.close);
  await vi.advanceTimersByTimeAsync(100_000);
  await done;
  expect(events).toEqual(["start a", "disposed a", "start b", "disposed b"]);
});

it("starts no second provider while a dispose hangs, says so, and recovers once it returns", async () => {
  const started = [];
  let finish;
  const hanging = new Promise((resolve) => (finish = resolve));
  const { session } = await readyWith(
    (_, { profileName }) => started.push(profileName) && working({ dispose: () => hanging })(),
    { cleanupTimeoutMs: 20 },
  );
  for (const name of ["b", "a"]) {
    await session.switchTo(name);
    expect(await failureOf(session.ready())).toMatchObject({
      code: "secret-provider-failed",
      message: expect.stringContaining("has not finished its cleanup"),
    });
  }
  finish();
  await session.switchTo("b");
  await session.ready();
  expect(started).toEqual(["a", "b"]);
});

it("fails a detach and a close whose dispose hangs, and closes all else", async () => {
  const { session, detach } = await readyWith(working({ dispose: never }), { cleanupTimeoutMs: 20 });
  expect([await codeOf(detach()), await codeOf(session.close()), session.env.BRAND]).toEqual([
    "secret-provider-failed",
    "secret-provider-failed",
    undefined,
  ]);
});

it("disposes a provider that its factory hands over after the session has closed", async () => {
  const session = await sessionOn("a", { startTimeoutMs: 20 });
  const handOver = await new Promise((called) => session.attachProvider("vault", () => new Promise(called)));
  await session.close();
  await expect(
    new Promise((dispose) => handOver({ resolveSecret: explode, dispose })),
  ).resolves.toBeUndefined();
});

it("rejects resolution during initialisation", async () => {
  const session = await sessionOn("a");
  let code;
  session.attachProvider("vault", async () => {
    code = await codeOf(ask(session));
    return working()();
  });
  await session.ready();
  expect(code).toBe("secret-denied");
});

it.each([
  `${ORIGIN}/`,
  `${ORIGIN}:443`,
  `${ORIGIN}.evil.example`,
  "http://login.example.com",
  "https://LOGIN.example.com",
  "null",
  undefined,
])("denies the origin %s without asking the provider", async (origin) => {
  expect(await codeOf(ask((await readyWith(working({ resolveSecret: explode }))).session, { origin }))).toBe(
    "secret-denied",
  );
});

it.each(["OTHER", "password", "constructor", "__proto__"])("denies the alias %s", async (alias) => {
  expect(await codeOf(ask((await readyWith(working())).session, {}, alias))).toBe("secret-denied");
});

it("aborts the old generation, commits, disposes its provider, and only then starts the next", async () => {
  const events = [];
  const session = await sessionOn("a");
  const note = (event) => events.push(`${event} on ${session.current.persona.name}`);
  session.attachProvider("vault", (_, { profileName, signal }) => {
    note(`start ${profileName}`);
    signal.addEventListener("abort", () => note(`abort ${profileName}`));
    return {
      resolveSecret: never,
      dispose: () => new Promise((done) => setTimeout(done, 5)).then(() => note(`disposed ${profileName}`)),
    };
  });
  await session.ready();
  await session.switchTo("b");
  await session.ready();
  expect(events).toEqual(["start a on a", "abort a on a", "disposed a on b", "start b on b"]);
});

it.each([
  ["a switch", ({ session }) => session.switchTo("b")],
  ["a detach", ({ detach }) => detach()],
  ["close", ({ session }) => session.close()],
  ["the caller's abort", (_, controller) => controller.abort()],
])("rejects a pending secret at %s, and tells the provider", async (_, end) => {
  let providerSignal;
  const opened = await readyWith(
    working({ resolveSecret: (_reference, signal) => (providerSignal = signal) && never() }),
  );
  const controller = new AbortController();
  const pending = codeOf(ask(opened.session, { signal: controller.signal }));
  await end(opened, controller);
  expect([await pending, providerSignal.aborted]).toEqual(["cancelled", true]);
});

it.each([
  ["throws it", explode],
  ["wraps it", () => ({ value: SECRET })],
])("keeps a secret out of the error where the provider %s", async (_, resolveSecret) => {
  const failed = await failureOf(ask((await readyWith(working({ resolveSecret }))).session));
  expect([failed.code, inspect(failed, { depth: null, showHidden: true })]).toEqual([
    "secret-failed",
    expect.not.stringContaining(SECRET),
  ]);
});

it("stores no secret, and shows neither the provider nor the environment when inspected", async () => {
  let calls = 0;
  const { session } = await readyWith(
    working({ cache: SECRET, resolveSecret: () => `${SECRET}${++calls}` }),
    { callerEnv: { KEY: SECRET } },
  );
  expect([await ask(session), await ask(session)]).toEqual([`${SECRET}1`, `${SECRET}2`]);
  expect(inspect(session, { depth: null, showHidden: true }) + JSON.stringify(session)).not.toContain(SECRET);
});
