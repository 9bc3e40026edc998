import fs from "node:fs";
import { dirname } from "node:path";
import { inheritedProfile, variableNames } from "@po-profiles/profile-config";
import { codeOf, skipOnWindows } from "@po-profiles/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { openSession } from "./index.ts";
import { ORIGIN, PERSONAS, resolvePersona, sessionOn, withoutOurs } from "./session.fixture.ts";

describe("the environment", () => {
  it("gets only variables that the caller has not exported, and empty counts as exported", async () => {
    const session = await sessionOn("a", { callerEnv: { BRAND: "" } });
    expect(session.env).toMatchObject({
      BRAND: "",
      ONLY_A: "x",
      PO_PROFILE: "a",
      PO_PERSONA_FILE: session.personaFile,
    });
  });

  it("loses at a switch what the last profile supplied, unless it has changed since", async () => {
    const session = await sessionOn("a");
    await session.switchTo("b");
    expect(withoutOurs(session.env)).toEqual({ BRAND: "b" });
    session.env.BRAND = "mine";
    await session.switchTo("a");
    await session.switchTo(null);
    expect(withoutOurs(session.env)).toEqual({ BRAND: "mine" });
  });

  it("takes __proto__ and toString as ordinary names", async () => {
    const session = await sessionOn("plain");
    expect(Object.entries(withoutOurs(session.env))).toEqual([
      ["__proto__", "p"],
      ["toString", "t"],
    ]);
    await session.switchTo(null);
    expect(Object.keys(withoutOurs(session.env))).toEqual([]);
  });

  it("of a run under B inside a run under A has B's values and none of A's", async () => {
    const parent = await sessionOn("a", { callerEnv: { MINE: "m" } });
    expect(withoutOurs((await sessionOn("b", { callerEnv: parent.env })).env)).toEqual({
      MINE: "m",
      BRAND: "b",
    });
  });

  it("tells a nested run of an explicit no persona, but not of a mere lack of one", async () => {
    const inherited = (session) => inheritedProfile(session.env, variableNames("po"));
    const none = await sessionOn(null, { callerEnv: (await sessionOn("a")).env });
    expect([
      inherited(none),
      inherited(await sessionOn(undefined, { callerEnv: none.env })),
      inherited(await sessionOn(undefined)),
    ]).toEqual([null, null, undefined]);
    expect(Object.keys(none.env)).toEqual(["PO_PROFILE_RECORD"]);
  });

  it("is private to each session", async () => {
    const before = { ...process.env };
    const [a, b] = [
      await sessionOn("a", { callerEnv: process.env }),
      await sessionOn("b", { callerEnv: process.env }),
    ];
    expect([a.env.BRAND, b.env.BRAND, { ...process.env }]).toEqual(["a", "b", before]);
  });

  it.each([
    ["first", 0],
    ["last", 1],
  ])("is put back by two sessions that share it, where the %s closes first", async (_, first) => {
    const env = { MINE: "m" };
    const sessions = [await sessionOn("a", { env }), await sessionOn("b", { env })];
    await sessions[first].close();
    expect(env).toMatchObject({ BRAND: ["b", "a"][first], PO_PERSONA_FILE: sessions[1 - first].personaFile });
    expect(env.ONLY_A).toBe([undefined, "x"][first]);
    await sessions[1 - first].close();
    expect(env).toEqual({ MINE: "m" });
  });

  it("may be process.env, which close puts back", async () => {
    const before = { ...process.env };
    const session = await sessionOn("a", { callerEnv: process.env, env: process.env });
    await session.switchTo("b");
    expect([process.env.BRAND, process.env.ONLY_A]).toEqual(["b", undefined]);
    await session.close();
    expect({ ...process.env }).toEqual(before);
  });
});

describe("the persona file", () => {
  it("is 0600 in a 0700 folder, is replaced rather than rewritten, and goes at close", async () => {
    skipOnWindows("this system has no file modes");
    const session = await sessionOn("a");
    const file = session.personaFile;
    expect([file, dirname(file)].map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
    const held = fs.openSync(file, "r");
    await session.switchTo("b");
    expect([fs.readFileSync(held, "utf8"), fs.readFileSync(session.personaFile, "utf8")]).toEqual([
      "text of a",
      "text of b",
    ]);
    fs.closeSync(held);
    await session.switchTo(null);
    expect([session.personaFile, fs.existsSync(file)]).toEqual([null, false]);
    await session.close();
    expect(fs.existsSync(dirname(file))).toBe(false);
  });

  it("comes back at a switch if a cleaner removed its folder", async () => {
    const session = await sessionOn("a");
    fs.rmSync(dirname(session.personaFile), { recursive: true });
    await session.switchTo("b");
    expect(fs.readFileSync(session.personaFile, "utf8")).toBe("text of b");
  });
});

describe("a switch", () => {
  it.each([
    ["resolve", "absent", "profile-not-found", () => undefined],
    [
      "stage",
      "b",
      "session-failed",
      () => vi.spyOn(fs, "writeFileSync").mockImplementationOnce(() => fs.readFileSync("/")),
    ],
  ])(
    "that fails to %s leaves the persona, env, file and provider as they were",
    async (_, name, code, sabotage) => {
      const session = await sessionOn("a");
      session.attachProvider("vault", () => ({ resolveSecret: () => "secret", dispose() {} }));
      const before = [session.current, { ...session.env }, "text of a", "secret"];
      await session.ready();
      sabotage();
      onTestFinished(() => vi.restoreAllMocks());
      expect(await codeOf(session.switchTo(name))).toBe(code);
      expect([
        session.current,
        session.env,
        fs.readFileSync(session.personaFile, "utf8"),
        await session.resolveSecret("PASSWORD", { origin: ORIGIN }),
      ]).toEqual(before);
    },
  );

  it("waits for the one before it", async () => {
    const resolve = async (name) => {
      if (name === "b") await new Promise((resume) => setTimeout(resume, 20));
      return resolvePersona(name);
    };
    const session = await sessionOn("a", { resolve });
    await Promise.all([session.switchTo("b"), session.switchTo("plain")]);
    expect(session.current.persona.name).toBe("plain");
  });

  it("does not commit once the session is closed", async () => {
    const session = await sessionOn("a");
    const switching = codeOf(session.switchTo("b"));
    await session.close();
    expect([await switching, await codeOf(session.ready()), session.env]).toEqual([
      "session-closed",
      "session-closed",
      {},
    ]);
  });
});

describe("the voice handoff", () => {
  it("lists the personas, and carries a name in a token that does not hold it and works once", async () => {
    const session = await sessionOn("a");
    expect(await session.voice.list()).toContainEqual({
      name: "plain",
      displayName: "PLAIN",
      description: null,
    });
    const token = await session.voice.queueSwitch("plain");
    expect([token, session.current.persona.name]).toEqual([expect.stringMatching(/^[0-9a-f]{48}$/), "a"]);
    expect((await session.voice.redeem(token)).persona.name).toBe("plain");
    expect(await codeOf(session.voice.redeem(token))).toBe("voice-token-invalid");
  });

  it("refuses an unknown name, a name in a token's place, another session's token and an expired one", async () => {
    const [{ voice }, other] = [await sessionOn("a"), await sessionOn("a")];
    const token = await voice.queueSwitch("b");
    expect(await codeOf(voice.queueSwitch("absent"))).toBe("profile-not-found");
    expect([await codeOf(voice.redeem("b")), await codeOf(other.voice.redeem(token))]).toEqual([
      "voice-token-invalid",
      "voice-token-invalid",
    ]);
    vi.setSystemTime(Date.now() + 60_000);
    onTestFinished(() => vi.useRealTimers());
    expect(await codeOf(voice.redeem(token))).toBe("voice-token-invalid");
  });
});

it("hands a hidden persona on by its selector, to children and through a voice token", async () => {
  const hidden = { ...PERSONAS.plain, selector: "personal:plain" };
  const asked = [];
  const resolve = (name) => asked.push(name) && Promise.resolve({ persona: hidden });
  const source = { appName: "po", env: {}, resolve, listPersonas: async () => [hidden] };
  await using session = await openSession(source, { profile: "plain" }, {});
  await session.voice.redeem(await session.voice.queueSwitch("plain"));
  expect([session.env.PO_PROFILE, JSON.parse(session.env.PO_PROFILE_RECORD).profile, asked[1]]).toEqual(
    Array(3).fill("personal:plain"),
  );
});

it("is closed at the end of an await using block", async () => {
  const env = {};
  {
    await using session = await sessionOn("a", { env });
    expect(session.env.BRAND).toBe("a");
  }
  expect(env).toEqual({});
});
