import { formatRecord } from "@po-profiles/profile-config";
import {
  codeOf,
  example,
  failureOf,
  loopbackServer,
  memoryTree,
  openaiReply,
  placesIn,
  writeEvents,
} from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { createProfileRuntime } from "./create-profile-runtime.ts";

const prompt = { text: "Now" };

async function setUp(spec = {}, env = {}) {
  const { origin, requests } = await loopbackServer((response) =>
    writeEvents(response, openaiReply(["Do", "ne"])).end(),
  );
  const profile = (id, more = "") =>
    `id: ${id}\nbackend: openai\nmodel: ${id}-model\nendpoint: ${origin}\n${more}`;
  const tree = memoryTree({
    "home/.po/profiles.yaml": "profiles: { defaultProfile: ada, roots: [agents] }",
    "home/.po/agents/ada/profile.md": "---\nname: Ada\nmodelProfile: own\nprefill: terse\n---\nYou are Ada.",
    "home/.po/models/own.yaml": profile("own"),
    "home/.po/models/asked.yaml": profile("asked"),
    "home/.po/models/keyed.yaml": profile("keyed", "api_key_env: TEAM_KEY"),
    ...example("home/.po/prefills", "terse"),
    ...spec,
  });
  return { tree, requests, runtime: createProfileRuntime(placesIn(tree), { env }) };
}

describe("prepare", () => {
  it("lays out the persona, the example, the history and the prompt, and sends nothing", async () => {
    const { runtime, requests } = await setUp();
    const history = [
      { role: "user", content: "Before" },
      { role: "assistant", content: "Earlier" },
    ];
    const prepared = await runtime.prepare({ prompt: { text: "Now", history } });
    expect(prepared.system).toBe("You are Ada.");
    expect(prepared.messages).toEqual([
      { role: "user", content: "Question of terse" },
      { role: "assistant", content: "Answer of terse" },
      ...history,
      { role: "user", content: "Now" },
    ]);
    expect([prepared, prepared.model, prepared.messages[2], history[0]].map(Object.isFrozen)).toEqual([
      true,
      true,
      true,
      false,
    ]);
    expect(requests).toEqual([]);
  });

  it.each([
    ["asked", "keyed", "asked"],
    [undefined, "keyed", "keyed"],
    [undefined, null, "own"],
    [undefined, undefined, "own"],
  ])(
    "chooses between the request's %s, the prompt's %s and the persona's",
    async (modelProfile, defaultProfile, id) => {
      const { runtime } = await setUp();
      expect((await runtime.prepare({ modelProfile, prompt: { ...prompt, defaultProfile } })).model.id).toBe(
        id,
      );
    },
  );

  it("points at the line of a prompt file that names an unknown model profile", async () => {
    const { runtime, tree } = await setUp({ "repo/ask.md": "---\ndefault_profile: asket\n---\nNow" });
    expect(
      (await failureOf(runtime.prepare({ prompt: await runtime.readPrompt("ask.md") }))).diagnostics,
    ).toMatchObject([
      {
        code: "model-profile-not-found",
        file: tree.path("repo/ask.md"),
        line: 2,
        hint: 'did you mean "asked"?',
      },
    ]);
  });

  it.each([
    [undefined, "invalid-option"],
    [{ prompt: "Now" }, "invalid-option"],
    [{ prompt: { text: " \n" } }, "invalid-option"],
    [{ prompt: { text: "Now", history: [{ role: "system", content: "" }] } }, "invalid-option"],
    [{ prompt, model: "own" }, "invalid-option"],
    [{ prompt, profile: null }, "model-profile-not-found"],
    [{ prompt, modelProfile: "warm" }, "unsupported-setting"],
    [{ prompt, signal: AbortSignal.abort() }, "cancelled"],
  ])("refuses %j as %s", async (request, code) => {
    const { runtime } = await setUp({
      "home/.po/models/warm.yaml": "{ id: warm, backend: anthropic, model: m, temperature: 1 }",
    });
    expect(await codeOf(runtime.prepare(request))).toBe(code);
  });

  it("refuses a persona that needs a secret provider", async () => {
    const { runtime } = await setUp({
      "home/.po/profiles.yaml":
        "profiles: { ada: { persona: agents/ada, integration: { provider: vault, organizationId: o, mailboxId: m, credentialRef: c, secrets: {} } } }",
    });
    expect(await codeOf(runtime.prepare({ profile: "ada", prompt }))).toBe("secret-provider-missing");
  });
});

describe("execute", () => {
  it("sends what was prepared, though the files changed and the request went through JSON", async () => {
    const { runtime, tree, requests } = await setUp();
    const prepared = await runtime.prepare({ prompt });
    tree.write({ "home/.po/models/own.yaml": "broken: [", "home/.po/agents/ada/profile.md": "Another" });
    await runtime.execute(JSON.parse(JSON.stringify(prepared)));
    expect(JSON.parse(requests[0].body)).toMatchObject({
      model: "own-model",
      messages: [{ role: "system", content: "You are Ada." }, ...prepared.messages],
    });
  });

  it("reads the key when it sends, and not before", async () => {
    const env = { TEAM_KEY: "first-key" };
    const { runtime, requests } = await setUp({}, env);
    const prepared = await runtime.prepare({ modelProfile: "keyed", prompt });
    expect(JSON.stringify(prepared)).not.toContain("first-key");
    env.TEAM_KEY = "second-key";
    await runtime.execute(prepared);
    expect(requests[0].headers.authorization).toBe("Bearer second-key");
  });

  it("takes no key from a persona's env, even one that a parent session exported", async () => {
    const { runtime } = await setUp(
      { "home/.po/profiles.yaml": "profiles: { ada: { persona: agents/ada, env: { TEAM_KEY: given } } }" },
      { TEAM_KEY: "given", PO_PROFILE_RECORD: formatRecord("ada", { TEAM_KEY: "given" }) },
    );
    expect(await codeOf(runtime.run({ profile: "ada", modelProfile: "keyed", prompt }))).toBe(
      "credential-missing",
    );
  });
});

describe("run", () => {
  it("reports the warnings, then streams the reply", async () => {
    const { runtime } = await setUp({
      "home/.po/agents/ada/profile.md": "---\nname: Ada\nPrefill: x\n---\nAda.",
    });
    const seen = [];
    const reply = await runtime.run({
      modelProfile: "own",
      prompt,
      onText: (text) => seen.push(text),
      onDiagnostic: ({ code }) => seen.push(code),
    });
    expect(seen).toEqual(["front-matter", "Do", "ne"]);
    expect(reply).toEqual({
      text: "Done",
      usage: { inputTokens: 11, outputTokens: 7 },
      finishReason: "stop",
    });
  });

  it("sends through a host's own fetch, and reports a warning about the reply", async () => {
    const { runtime, requests } = await setUp();
    const usage = { prompt_tokens: 4096, completion_tokens: 1 };
    const fetch = async () => new Response(`data: ${JSON.stringify({ usage })}\n\ndata: [DONE]\n\n`);
    const codes = [];
    await runtime.run({
      prompt: { text: "word ".repeat(30_000) },
      fetch,
      onDiagnostic: ({ code }) => codes.push(code),
    });
    expect([codes, requests]).toEqual([["prompt-truncated"], []]);
  });

  it("is cancelled by the request's signal while the reply streams", async () => {
    const { runtime } = await setUp();
    const controller = new AbortController();
    expect(
      await codeOf(runtime.run({ prompt, signal: controller.signal, onText: () => controller.abort() })),
    ).toBe("cancelled");
  });
});
