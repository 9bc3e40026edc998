import { memoryTree, openaiReply, placesIn, loopbackServer, writeEvents } from "@po-profiles/testing";
import { afterEach, expect, it, vi } from "vitest";
import { createProfileRuntime } from "./create-profile-runtime.ts";

const STATES = ["absent", "valid", "broken"];
const BUILT_IN = "openai-fast";
const CASES = STATES.flatMap((memory) =>
  STATES.flatMap((configured) =>
    STATES.flatMap((fallback) =>
      ["absent", "valid"].map((builtIn) => ({ memory, configured, fallback, builtIn })),
    ),
  ),
);

afterEach(() => void vi.unstubAllGlobals());

it.each(CASES)(
  "inspectModel, prepare, execute and run agree: in-memory $memory, configured $configured, fallback $fallback, built-in $builtIn",
  async ({ memory, configured, fallback, builtIn }) => {
    const { origin, requests } = await loopbackServer((response) =>
      writeEvents(response, openaiReply(["Hi"])).end(),
    );
    // The built-in profile has no endpoint, so every request is turned to the loopback server.
    const realFetch = fetch;
    vi.stubGlobal("fetch", (_, init) => realFetch(origin, init));

    const id = builtIn === "valid" ? BUILT_IN : "report";
    const files = (state, path, model) =>
      state === "absent"
        ? {}
        : { [path]: `id: ${id}\nbackend: openai\n${state === "valid" ? `model: ${model}` : ""}` };
    const tree = memoryTree(files(configured, "home/.po/models/a.yaml", "configured"));
    const places = { ...placesIn(tree), env: { OPENAI_API_KEY: "test-key" } };
    const runtime = createProfileRuntime(places, {
      models: {
        // A malformed in-memory profile fails construction. An unknown backend is what can be broken at a lookup.
        profiles:
          memory === "absent"
            ? []
            : [{ id, backend: memory === "valid" ? "openai" : "nobody", model: "memory" }],
        fallback: { files: files(fallback, "a.yaml", "fallback") },
      },
    });

    const layers = [
      { state: memory, valid: "memory", broken: "unknown-backend" },
      { state: configured, valid: "configured", broken: "model-profile-invalid" },
      { state: fallback, valid: "fallback", broken: "model-profile-invalid" },
      {
        state: builtIn,
        valid: (await createProfileRuntime(places, { home: null }).inspectModel(BUILT_IN)).model,
      },
    ];
    const highest = layers.find(({ state }) => state !== "absent");
    const expected = highest?.[highest.state] ?? "model-profile-not-found";

    const request = { modelProfile: id, prompt: { text: "Hello" } };
    const sentModel = () => JSON.parse(requests.at(-1).body).model;
    const outcomes = [];
    for (const entryPoint of [
      async () => (await runtime.inspectModel(id)).model,
      async () => (await runtime.prepare(request)).model.model,
      async () => runtime.execute(await runtime.prepare(request)).then(sentModel),
      () => runtime.run(request).then(sentModel),
    ])
      outcomes.push(await entryPoint().catch(({ code }) => code));

    expect(outcomes).toEqual([expected, expected, expected, expected]);
    expect(requests).toHaveLength(highest?.state === "valid" ? 2 : 0);
  },
);
