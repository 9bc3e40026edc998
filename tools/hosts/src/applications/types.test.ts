import { join } from "node:path";
import { runProcess } from "@po-profiles/testing";
import { transform } from "esbuild";
import { expect, it } from "vitest";
import { ROOT } from "../installed.ts";
import { AI_VERSIONS, application } from "./application.fixture.ts";

const PROGRAM = `
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI, openai } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, wrapLanguageModel } from "ai";
import OpenAI from "openai";
import { connectionOf, createProfileRuntime, type Message, ProfileError } from "po-profiles";
import { profileMiddleware, profileModel } from "po-profiles/ai-sdk";

declare const maybe: { name?: string; signal?: AbortSignal; history?: Message[]; folder?: { dir: string } };
const runtime = createProfileRuntime({ personas: maybe.folder, home: maybe.name, models: { configured: maybe.folder } });

// A persona that was named is there, and one that was not may be absent.
const resolution = await runtime.resolve({ profile: "ada" });
const { persona, model, messages } = resolution;
const system: string = persona.text;
// @ts-expect-error
(await runtime.resolve({ profile: maybe.name })).persona.text;
// @ts-expect-error
(await runtime.resolve()).persona.text;

// A request takes undefined for whatever is optional.
const request = { profile: maybe.name, modelProfile: maybe.name, signal: maybe.signal, hostModel: undefined, prefill: undefined };
await runtime.explain(request);
const prompt = { text: "Hi", history: maybe.history, defaultProfile: maybe.name };
await runtime.run({ ...request, prompt, onText: undefined, onDiagnostic: undefined, fetch: undefined });
await runtime.execute(await runtime.prepare({ ...request, prompt }), { signal: maybe.signal, fetch });

// The vendors' clients take the connection and the messages as they are.
const { timeoutMs: timeout, ...connection } = connectionOf(model);
await new OpenAI({ ...connection, timeout }).chat.completions.create({ model: "m", messages });
await new OpenAI().responses.create({ model: "m", input: messages });
await new Anthropic({ ...connection, timeout }).messages.create({ model: "m", max_tokens: 1, system, messages });

await using session = await runtime.openSession(request);
await using live = await runtime.snapshot({ watch: true, onChange: undefined });
const texts: string[] = [(await live.resolve({ profile: "ada" })).persona.text, session.current.persona?.text ?? ""];

await generateText({ model: profileModel(resolution, { openai: createOpenAI, anthropic: createAnthropic }), messages });
// @ts-expect-error A provider is not the function that creates one.
profileModel(resolution, { openai });
const middleware = [
  profileMiddleware(resolution),
  profileMiddleware(runtime, request),
  profileMiddleware(live, async ({ headers }) => ({ profile: headers?.["x-persona"] })),
];
wrapLanguageModel({ model: openai("m"), middleware });

const codeOf = (thrown: unknown): string | null => (thrown instanceof ProfileError ? thrown.code : null);
`;

it.each(AI_VERSIONS)(
  "type-checks a strict program with exactOptionalPropertyTypes and ai $version",
  async ({ aliases }) => {
    const compilerOptions = {
      strict: true,
      exactOptionalPropertyTypes: true,
      module: "nodenext",
      target: "esnext",
      noEmit: true,
      skipLibCheck: true,
      types: ["node"],
      typeRoots: [join(ROOT, "node_modules/@types")],
    };
    const { tree } = application(
      { "main.ts": PROGRAM, "tsconfig.json": JSON.stringify({ compilerOptions }) },
      aliases,
    );
    expect(await runProcess([join(ROOT, "node_modules/.bin/tsc")], { cwd: tree.root })).toMatchObject({
      stdout: "",
      status: 0,
    });
  },
);

it("closes a session and a snapshot at the end of an await using block", async () => {
  const { run } = application({ "personas/ada/SOUL.md": "You are Ada." });
  const source = `
    import { createProfileRuntime } from "po-profiles";
    const runtime = createProfileRuntime({ personas: { dir: "personas" } });
    const kept = [];
    {
      await using session = await runtime.openSession({ profile: "ada" });
      await using live = await runtime.snapshot({ watch: true });
      kept.push(() => session.switchTo(null), () => live.refresh());
    }
    for (const use of kept) await use().catch((error) => console.log(error.code));`;
  const { code } = await transform(source, { target: "node22", format: "esm" });
  expect(await run(code)).toBe("session-closed\nsession-closed\n");
});
