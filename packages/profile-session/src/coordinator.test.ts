import { asProfileError } from "@po-profiles/profile-diagnostics";
import fc from "fast-check";
import { expect, it } from "vitest";
import { ORIGIN, PERSONAS, resolvePersona, sessionOn, withoutOurs } from "./session.fixture.ts";

const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constant("switch"),
      name: fc.constantFrom("a", "b", "plain", "absent", null),
    }),
  },
  { weight: 6, arbitrary: fc.record({ kind: fc.constant("resolve") }) },
  {
    weight: 3,
    arbitrary: fc.record({ kind: fc.constant("attach"), fails: fc.constantFrom(false, false, false, true) }),
  },
  { weight: 10, arbitrary: fc.record({ kind: fc.constant("advance") }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom("detach", "abort", "export") }) },
);
const turn = () => new Promise((resume) => setImmediate(resume));

/** The simple model: the caller's variables over the current persona's, and the caller's alone once closed. */
const modelEnv = (caller, persona) => ({ ...persona?.env, ...caller });

it("holds its invariants under any interleaving of switch, attach, detach, resolve, abort and close", async () => {
  const totals = { delivered: 0, rejected: 0, providers: 0 };

  async function play(scheduler, steps, closeAt) {
    const caller = { ONLY_A: "caller" };
    let isOpen = false;
    const resolve = (name) =>
      isOpen ? scheduler.schedule(Promise.resolve()).then(() => resolvePersona(name)) : resolvePersona(name);
    const session = await sessionOn("a", { callerEnv: { ...caller }, resolve, cleanupTimeoutMs: 60_000 });
    isOpen = true;

    const [providers, pending, controllers, faults] = [[], [], [], []];
    const later = (value) => scheduler.schedule(Promise.resolve(value));
    const track = (work) => pending.push(work.catch(asProfileError));
    let detach;

    const factory =
      (fails) =>
      async (_, { profileName, generation, signal }) => {
        if (providers.some(({ isGone }) => !isGone)) faults.push("a provider started beside a live one");
        await later();
        if (fails) throw new Error("no vault");
        const provider = { generation, signal, disposals: 0, isGone: false };
        providers.push(provider);
        return {
          resolveSecret: () => later(`${profileName}:${generation}`),
          async dispose() {
            provider.disposals += 1;
            if (!signal.aborted) faults.push("a provider was disposed before its abort");
            await later();
            provider.isGone = true;
          },
        };
      };

    async function ask() {
      const controller = new AbortController();
      controllers.push(controller);
      const askedUnder = session.current.persona?.name;
      const secret = await session
        .resolveSecret("PASSWORD", { origin: ORIGIN, signal: controller.signal })
        .catch(asProfileError);
      totals[typeof secret === "string" ? "delivered" : "rejected"] += 1;
      if (typeof secret !== "string") return;
      const live = providers.find(({ signal }) => !signal.aborted);
      const isOwn =
        secret === `${askedUnder}:${live?.generation}` && session.current.persona?.name === askedUnder;
      if (!isOwn || controller.signal.aborted) faults.push(`the secret ${secret} crossed a generation`);
    }

    const actions = {
      switch: ({ name }) => track(session.switchTo(name)),
      resolve: () => track(ask()),
      attach: ({ fails }) => isOpen && (detach ??= session.attachProvider("vault", factory(fails))),
      detach: () => {
        if (detach) track(detach());
        detach = undefined;
      },
      abort: () => controllers.at(-1)?.abort(),
      export: () => (session.env.BRAND = caller.BRAND = "exported"),
      advance: () => scheduler.count() > 0 && scheduler.waitNext(1),
    };
    for (const [index, next] of steps.entries()) {
      if (index === closeAt) {
        isOpen = false;
        track(session.close());
      }
      await actions[next.kind](next);
      await turn();
      const persona = isOpen ? PERSONAS[session.current.persona?.name] : null;
      expect(withoutOurs(session.env)).toEqual(modelEnv(caller, persona));
      expect(session.env.PO_PROFILE).toBe(persona?.name);
    }
    track(session.close());
    for (const work of pending) await scheduler.waitFor(work);
    await scheduler.waitIdle();
    totals.providers += providers.length;
    expect(faults).toEqual([]);
    expect(providers.map(({ disposals }) => disposals)).toEqual(providers.map(() => 1));
  }

  await fc.assert(
    fc.asyncProperty(fc.scheduler(), fc.array(step, { minLength: 20, maxLength: 60 }), fc.nat(100), play),
    { seed: 4, numRuns: 300 },
  );
  // A run that never got as far as a secret would hold these invariants too.
  expect(Math.min(...Object.values(totals))).toBeGreaterThan(100);
});
