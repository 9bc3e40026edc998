import { codeOf, DISKS, example, failureOf, FOLDER, spyOn, slashed } from "@po-profiles/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createProfileRuntime, ProfileError } from "./index.ts";
import { catalog, HOME, REPO, ROOTS, runtimeOver as untrustedOver } from "./runtime.fixture.ts";

const runtimeOver = (spec, options, treeOf) =>
  untrustedOver(spec, { trustRepository: true, ...options }, treeOf);
const model = (id) => `{ id: ${id}, backend: openai, model: model-${id} }`;
const persona = (...lines) => `---\nname: Ada\n${lines.join("\n")}\n---\ntext`;
const LIBRARY = "home/.po/prefills";
const WORKSPACE = {
  [REPO]: catalog({ roots: ["agents"], defaultProfile: "ada" }),
  "repo/agents/ada/profile.md": persona("modelProfile: a", "prefill: team"),
  "repo/agents/plain/profile.md": persona("modelProfile: a"),
  "home/.po/models/a.yaml": model("a"),
  "home/.po/models/b.yaml": model("b"),
  ...example("repo/.po/prefills", "team"),
  ...example(LIBRARY, "mine"),
  ...example(LIBRARY, "host"),
  [`${LIBRARY}/config.json`]: JSON.stringify({
    schemaVersion: 2,
    bindings: [
      { id: "b-00000001", profileId: "mine", provider: "openai", model: "model-a" },
      { id: "b-00000002", profileId: "host", provider: "other", model: null },
    ],
  }),
};
const isDeeplyFrozen = (value) =>
  typeof value !== "object" ||
  value === null ||
  (Object.isFrozen(value) && Object.values(value).every(isDeeplyFrozen));

describe("resolve", () => {
  it.each(DISKS)("gives all three stages, deeply frozen, on $disk", async ({ treeOf }) => {
    const resolution = await runtimeOver(WORKSPACE, {}, treeOf).resolve();
    expect(resolution).toMatchObject({
      persona: { name: "ada" },
      model: { id: "a" },
      prefill: { source: "persona", profile: { id: "team" } },
      diagnostics: [],
    });
    expect(isDeeplyFrozen(resolution)).toBe(true);
  });

  it("gives nothing where there are no files", async () => {
    expect(await runtimeOver({}).resolve()).toEqual({
      persona: null,
      model: null,
      prefill: { status: "none" },
      messages: [],
      diagnostics: [],
    });
  });

  it.each([
    ["the request's model profile before the persona's", { modelProfile: "b" }, { model: { id: "b" } }],
    ["null as no model profile", { modelProfile: null }, { model: null }],
    [
      "an explicit example before the persona's",
      { prefill: { kind: "profile", profileId: "mine" } },
      { prefill: { source: "choice" } },
    ],
    ["off before the persona's example", { prefill: { kind: "off" } }, { prefill: { status: "off" } }],
    [
      "a binding of the model profile's backend and model",
      { profile: "plain" },
      { prefill: { bindingId: "b-00000001" } },
    ],
    [
      "a binding of the host's model before that",
      { profile: "plain", hostModel: { provider: "other", id: "x" } },
      { prefill: { bindingId: "b-00000002" } },
    ],
  ])("takes %s", async (_, request, expected) => {
    expect(await runtimeOver(WORKSPACE).resolve(request)).toMatchObject(expected);
  });

  it("looks for a persona's example only in its own scope, and says where that was asked", async () => {
    const failed = await failureOf(
      runtimeOver({ ...WORKSPACE, "repo/agents/ada/profile.md": persona("prefill: mine") }).resolve(),
    );
    expect(failed).toBeInstanceOf(ProfileError);
    expect(failed.diagnostics).toMatchObject([
      { code: "prefill-failed", file: expect.stringContaining("profile.md"), line: 3 },
    ]);
  });

  it("selects by the caller's environment, never a persona's", async () => {
    const spec = {
      ...WORKSPACE,
      [REPO]: catalog({ ada: { persona: "agents/ada", env: { PI_PREFILL_OFF: "1" } } }),
    };
    const session = await runtimeOver(spec, { trustRepository: true }).openSession({ profile: "ada" });
    const child = await runtimeOver(spec, { trustRepository: true, env: { ...session.env } }).resolve();
    await session.close();
    expect([session.current.prefill.status, child.prefill.status]).toEqual(["selected", "selected"]);
  });

  it("warns only of what that answer read", async () => {
    const runtime = runtimeOver({ ...WORKSPACE, "repo/agents/odd/profile.md": persona("icon: absent.png") });
    expect([
      (await runtime.resolve()).diagnostics.length,
      (await runtime.resolve({ profile: "odd" })).diagnostics.length,
    ]).toEqual([0, 1]);
  });

  it("reads nothing of the process's home folder where home is null", async () => {
    const { tree } = runtimeOver(WORKSPACE);
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, tree.path("home"));
    onTestFinished(() => vi.unstubAllEnvs());
    const readAtHome = async (options) => {
      const read = [];
      const fs = spyOn(tree.fs, (call, path) => /^open|^readdir/.test(call) && read.push(path));
      await createProfileRuntime(
        { cwd: tree.path("repo"), env: {}, trustRepository: true, fs },
        options,
      ).resolve({ modelProfile: "local" });
      return read.some((path) => path.startsWith(tree.path("home")));
    };
    expect([await readAtHome({}), await readAtHome({ home: null })]).toEqual([true, false]);
  });
});

describe("explain", () => {
  it("gives the resolution with what each stage considered", async () => {
    const runtime = runtimeOver({ ...WORKSPACE, "repo/.po/models/a.yaml": model("a") });
    const { resolution, error, trace } = await runtime.explain();
    expect([resolution, error]).toEqual([await runtime.resolve(), null]);
    expect(
      trace
        .filter(({ kind }) => kind === "candidate")
        .map(({ stage, source, outcome }) => `${stage}: ${source} ${outcome}`),
    ).toEqual([
      "persona: repository root won",
      "model: configured layer won",
      "model: fallback layer shadowed",
      "prefill: the library won",
    ]);
  });

  it("gives the error with the trace so far", async () => {
    const { resolution, error, trace } = await runtimeOver({
      ...WORKSPACE,
      "home/.po/models/a.yaml": "[",
    }).explain();
    expect([resolution, error.code, trace.at(-1)]).toMatchObject([
      null,
      "model-profile-invalid",
      { stage: "model", outcome: "failed" },
    ]);
  });
});

it("inspects a persona without the other stages", async () => {
  expect(
    (await runtimeOver({ ...WORKSPACE, "home/.po/models/a.yaml": "[" }).inspectPersona()).persona.text,
  ).toBe("text");
});

it("checks every source, and reports every problem", async () => {
  const diagnostics = await runtimeOver({
    ...WORKSPACE,
    [HOME]: "profiles: { roots: 1, entries: 2 }",
    "home/.po/config.yaml": "[",
    "repo/agents/empty/SOUL.md": "",
    "repo/agents/plain/profile.md": persona("modelProfile: absent", "prefill: absent"),
    "home/.po/models/b.yaml": "[",
    [`${LIBRARY}/mine/user.md`]: "",
  }).check();
  expect(
    diagnostics.map(({ code, file }) => `${code} ${slashed(file).split("/").slice(-2).join("/")}`),
  ).toEqual([
    "invalid-config .po/profiles.yaml",
    "invalid-config .po/profiles.yaml",
    "invalid-config .po/config.yaml",
    "invalid-persona agents/empty",
    "model-profile-invalid models/b.yaml",
    "model-profile-not-found plain/profile.md",
    "prefill-failed mine/user.md",
    "prefill-failed plain/profile.md",
  ]);
});

it("warns in check of settings that can never apply", async () => {
  const diagnostics = await runtimeOver({
    "home/.po/models/a.yaml": "{ id: a, backend: anthropic, model: m, temperature: 0.2 }",
    ...example("repo/.po/prefills", "team"),
    "repo/.po/prefills/config.json": '{ "schemaVersion": 2, "defaultProfileId": "team" }',
  }).check();
  expect(diagnostics.map(({ severity, code }) => `${severity} ${code}`)).toEqual([
    "warning unsupported-setting",
    "warning prefill-library-hidden",
  ]);
});

it("warns of files that are not read because of their names", async () => {
  const { diagnostics } = await runtimeOver({
    "repo/.po/profiles.yml": "",
    "home/.po/Profiles.yaml.txt": "",
    "home/.po/models/local.yaml.txt": "",
  }).resolve({ modelProfile: "local" });
  expect(diagnostics.map(({ code }) => code)).toEqual(Array(3).fill("misnamed-file"));
});

describe("an abort", () => {
  it("cancels each method before it starts", async () => {
    const runtime = runtimeOver(WORKSPACE);
    const request = { signal: AbortSignal.abort() };
    for (const method of ["resolve", "list", "check", "inspectPersona", "listModels", "openSession"])
      expect(await codeOf(runtime[method](request))).toBe("cancelled");
  });

  it("stops a long list part of the way, because the event loop turns", async () => {
    const { tree } = runtimeOver({
      [REPO]: ROOTS,
      ...Object.fromEntries(
        Array.from({ length: 200 }, (_, index) => [`repo/agents/p${index}/SOUL.md`, "x"]),
      ),
    });
    const controller = new AbortController();
    let opened = 0;
    const slowDisk = spyOn(tree.fs, (call) => {
      if (call !== "openSync") return;
      if (++opened === 5) setImmediate(() => controller.abort());
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    });
    expect(
      await codeOf(
        createProfileRuntime({ cwd: tree.path("repo"), home: null, fs: slowDisk }).list({
          signal: controller.signal,
        }),
      ),
    ).toBe("cancelled");
    expect(opened).toBeLessThan(50);
  });
});

describe("options", () => {
  const embedded = (id) => ({ files: { "a.yaml": model(id) } });

  it("are applied with no I/O", () => {
    const calls = [];
    createProfileRuntime({
      fs: spyOn(runtimeOver({ x: FOLDER }).tree.fs, (call) => calls.push(call)),
      models: { fallback: { dir: "absent" } },
    });
    expect(calls).toEqual([]);
  });

  it("let a later value replace an earlier one, key by key, inside models too", async () => {
    const base = {
      home: null,
      repoRoot: null,
      models: { configured: { files: { "a.yaml": Buffer.from(model("a")) } }, fallback: embedded("b") },
    };
    const runtime = createProfileRuntime(base, {
      home: undefined,
      models: {
        fallback: embedded("c"),
        profiles: [{ id: "d", backend: "openai", model: "m", maxTokens: 1 }],
      },
    });
    expect((await runtime.listModels()).map(({ id }) => id).filter((id) => id.length === 1)).toEqual([
      "a",
      "c",
      "d",
    ]);
  });

  it.each([
    [null, "must be a mapping"],
    [{ repoRot: "." }, 'did you mean "repoRoot"?'],
    [{ appName: "../x" }, "plain name"],
    [{ fs: {} }, "node:fs"],
    [{ trustRepository: "yes" }, "true or false"],
    [{ models: { fallback: {} } }, "must be one of"],
    [{ models: { fallback: { dir: "a", file: "b" } } }, "must be one of"],
    [{ models: { fallback: { dir: "a", fs: null } } }, "fs"],
    [{ models: { fallback: { files: {}, root: " " } } }, "root"],
    [{ models: { profiles: [{ id: "a", backend: "openai", model: "m", apiKey: "x" }] } }, "apiKeyEnv"],
    [{ models: { profiles: Array(2).fill({ id: "a", backend: "openai", model: "m" }) } }, "same id"],
  ])("refuse %j when it is applied, even if a later set replaces it", async (options, expected) => {
    const failed = await failureOf(() =>
      createProfileRuntime(options, { models: { fallback: embedded("a"), profiles: [] } }),
    );
    expect([failed.code, failed.message]).toEqual(["invalid-option", expect.stringContaining(expected)]);
  });

  it("of a request are checked too", async () => {
    const runtime = runtimeOver({});
    for (const request of ["ada", { persona: "ada" }, { prefill: "mine" }])
      expect(await codeOf(runtime.resolve(request))).toBe("invalid-option");
    expect(await codeOf(runtime.inspectModel(undefined))).toBe("invalid-option");
  });
});
