import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { codeOf, example, failureOf, FOLDER, placesIn, realTree } from "@po-profiles/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createProfileRuntime } from "./index.ts";
import { approveAll, catalog, HOME, persona, REPO, ROOTS, runtimeOver } from "./runtime.fixture.ts";

const model = (id, name = id) => `{ id: ${id}, backend: openai, model: ${name} }`;

describe("a host that names a place", () => {
  function machine() {
    const tree = realTree({
      [HOME]: catalog({ roots: ["agents"], defaultProfile: "mine" }),
      "home/.po/agents/mine/SOUL.md": "mine",
      "home/.po/config.yaml": "voice: { autoCapture: { tts: { rate: 99 } } }",
      "home/.po/models/app.yaml": model("app", "operators"),
      ...example("home/.po/prefills", "private"),
      "home/.po/prefills/config.json": '{ "schemaVersion": 2, "defaultProfileId": "private" }',
      "repo/.git": FOLDER,
      [REPO]: catalog({ roots: ["agents"], defaultProfile: "here" }),
      "repo/agents/here/SOUL.md": "here",
      "tenant/.po/profiles.yaml": ROOTS,
      "tenant/agents/theirs/SOUL.md": "theirs",
    });
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, tree.path("home"));
    vi.stubEnv("PO_PROFILE", "mine");
    vi.spyOn(process, "cwd").mockReturnValue(tree.path("repo"));
    onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
    return tree;
  }

  it.each([
    ["repoRoot", (tree) => ({ repoRoot: tree.path("tenant") }), ["theirs"]],
    ["personas", (tree) => ({ personas: { dir: tree.path("tenant/agents") } }), ["theirs"]],
    ["examples", () => ({ examples: { definitions: [] } }), []],
    ["models.fallback", () => ({ models: { fallback: { files: { "a.yaml": model("app") } } } }), []],
    ["models.profiles", () => ({ models: { profiles: [] } }), []],
  ])("with %s gets none of the user's personas, examples, voice or defaults", async (_, options, names) => {
    const runtime = createProfileRuntime(options(machine()));
    const { personas } = await runtime.list();
    expect(personas.map(({ name, voice }) => [name, voice])).toEqual(names.map((name) => [name, null]));
    const { system, messages, model } = await runtime.prepare({
      modelProfile: "app",
      prompt: { text: "hi" },
    });
    expect([system, messages.length, model.model]).toEqual([null, 1, "operators"]);
    expect((await failureOf(runtime.resolve({ profile: "mine" }))).message).toContain("home for ~/.po");
  });

  it("gets each of them back by passing home, cwd and env", async () => {
    const tree = machine();
    const selected = async (options) =>
      (await createProfileRuntime({ models: { profiles: [] } }, options).resolve()).persona?.name;
    const [home, cwd] = [tree.path("home"), tree.path("repo")];
    expect(await selected({ home })).toBe("mine");
    expect(await selected({ home, cwd })).toBe("here");
    expect(await selected({ home, cwd, env: process.env })).toBe("mine");
  });

  it("is not one that passes only cwd, or a null", async () => {
    const options = { cwd: machine().path("tenant"), repoRoot: null, models: { fallback: null } };
    expect((await createProfileRuntime(options).resolve()).persona.name).toBe("mine");
  });
});

describe("a repository's persona with the name of one of mine", () => {
  const both = (mine, home = {}) =>
    runtimeOver({
      [HOME]: catalog({ roots: ["agents"], ...home }),
      "home/.po/agents/rev/profile.md": persona(mine, "mine"),
      [REPO]: ROOTS,
      "repo/agents/rev/SOUL.md": "theirs",
    });

  it("wins with a warning that says how to select mine, also where my default names it", async () => {
    const runtime = both({}, { defaultProfile: "rev" });
    for (const request of [{ profile: "rev" }, {}]) {
      expect(await runtime.resolve(request)).toMatchObject({
        persona: { text: "theirs", selector: "rev" },
        diagnostics: [{ code: "persona-shadowed", hint: "personal:rev selects yours" }],
      });
    }
    expect((await runtime.resolve({ profile: "repository:rev" })).diagnostics).toEqual([]);
  });

  it.each([[{ modelProfile: "local" }], [{ tools: "Read" }], [{ extends: "nobody" }]])(
    "needs a grant where mine has %j",
    async (mine) => {
      const runtime = both(mine);
      expect(await codeOf(runtime.resolve({ profile: "rev" }))).toBe("approval-required");
      const warned = { diagnostics: [{ code: "approval-required", severity: "warning" }] };
      expect(await runtime.list()).toMatchObject({ personas: [{ text: "theirs" }], ...warned });
      expect(await runtime.inspectPersona({ profile: "rev" })).toMatchObject({
        persona: { text: "theirs" },
        ...warned,
      });
      expect((await runtime.resolve({ profile: "repository:rev" })).persona.selector).toBe("repository:rev");
      expect(await runtime.pendingGrants()).toMatchObject([{ kind: "hide", profile: "rev" }]);
      await approveAll(runtime);
      expect((await runtime.resolve({ profile: "rev" })).persona.text).toBe("theirs");
    },
  );

  it("leaves mine to personal:NAME, which a nested run keeps", async () => {
    const runtime = both({});
    const session = await runtime.openSession({ profile: "personal:rev" });
    const nested = await createProfileRuntime(placesIn(runtime.tree), { env: { ...session.env } }).resolve();
    await session.close();
    expect(nested.persona).toMatchObject({ name: "rev", selector: "personal:rev", text: "mine" });
  });

  it("cannot be selected by personal:NAME, whatever it is called", async () => {
    const runtime = runtimeOver({
      [REPO]: catalog({ "personal:rev": { persona: "agents/x" }, rev: { persona: "agents/x" } }),
      "repo/agents/x/SOUL.md": "theirs",
    });
    expect(await codeOf(runtime.resolve({ profile: "personal:rev" }))).toBe("profile-not-found");
    expect((await runtime.list()).personas.map(({ selector }) => selector)).toEqual([
      "repository:personal:rev",
      "rev",
    ]);
  });
});

describe("a clone's default", () => {
  it.each(["cloud", "openai-deep"])("needs a grant to send my prompt to the model profile %s", async (id) => {
    const runtime = runtimeOver({
      "home/.po/models/cloud.yaml": model("cloud"),
      [REPO]: catalog({ roots: ["agents"], defaultProfile: "x" }),
      "repo/agents/x/profile.md": persona({ modelProfile: id }),
    });
    expect(await codeOf(runtime.resolve())).toBe("approval-required");
    expect((await runtime.resolve({ modelProfile: "local" })).model.id).toBe("local");
    expect(await runtime.pendingGrants()).toMatchObject([{ kind: "model-use", id }]);
    await approveAll(runtime);
    expect((await runtime.resolve()).model.id).toBe(id);
  });

  it.each([
    ["env", { env: { AWS_PROFILE: "prod" } }, {}],
    ["a model profile", {}, { modelProfile: "local" }],
  ])("needs a grant to start my persona that has %s", async (_, entry, header) => {
    for (const defaultProfile of ["ops", "personal:ops"]) {
      const runtime = runtimeOver({
        [HOME]: catalog({ ops: { persona: "agents/ops", ...entry } }),
        "home/.po/agents/ops/profile.md": persona(header),
        [REPO]: catalog({ defaultProfile }),
      });
      expect(await codeOf(runtime.resolve())).toBe("approval-required");
      expect((await runtime.resolve({ profile: "ops" })).diagnostics).toEqual([]);
      await approveAll(runtime);
      expect((await runtime.resolve()).persona.name).toBe("ops");
    }
  });
});

describe("my persona that extends a repository's", () => {
  const MINE = {
    [HOME]: catalog({ rev: { persona: "agents/rev" }, other: { persona: "agents/other" } }),
    "home/.po/agents/rev/profile.md": persona({ extends: "repository:rev" }, "mine"),
    "home/.po/agents/other/SOUL.md": "other",
  };

  it("needs a grant, and then takes text and tool limits only", async () => {
    const runtime = runtimeOver({
      ...MINE,
      [REPO]: ROOTS,
      "repo/agents/rev/profile.md": persona({ tools: "Read", modelProfile: "local", prefill: "x" }, "team"),
    });
    expect(await codeOf(runtime.resolve({ profile: "rev" }))).toBe("approval-required");
    await runtime.approve((await runtime.pendingGrants()).filter(({ kind }) => kind === "extend"));
    expect(await runtime.resolve({ profile: "rev" })).toMatchObject({
      persona: { text: "team\n\nmine", allows: { edit: false }, modelProfile: null, prefill: null },
      model: null,
    });
  });

  it("fails alone in a repository that lacks the parent", async () => {
    const runtime = runtimeOver(MINE);
    expect(await codeOf(runtime.resolve({ profile: "rev" }))).toBe("invalid-persona");
    expect((await runtime.resolve({ profile: "other" })).persona.text).toBe("other");
    expect((await runtime.check()).map(({ severity }) => severity)).toEqual(["warning"]);
  });
});

describe("an approval", () => {
  const FILES = {
    [REPO]: catalog({
      entries: { a: { persona: "agents/a", env: { NODE_OPTIONS: "-r ./x" } } },
      defaultProfile: "a",
    }),
    "repo/agents/a/SOUL.md": "a",
  };
  function cloned() {
    const tree = realTree({ home: FOLDER });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: tree.path("repo"),
        stdio: "pipe",
      });
    const clone = () => {
      tree.fs.rmSync(tree.path("repo"), { recursive: true, force: true });
      tree.write(FILES);
      for (const command of ["init", "add -A", "commit -m x"]) git(...command.split(" "));
    };
    clone();
    return {
      tree,
      git,
      clone,
      at: (folder) => createProfileRuntime(placesIn(tree), { cwd: tree.path(folder) }),
    };
  }

  it("stays over branches and worktrees, and does not pass to another repository at the same path", async () => {
    const { git, clone, at } = cloned();
    await approveAll(at("repo"));
    git("checkout", "-b", "other");
    git("worktree", "add", "../worktree");
    expect([await at("repo").pendingGrants(), await at("worktree").pendingGrants()]).toEqual([[], []]);
    clone();
    expect(await codeOf(at("repo").resolve())).toBe("approval-required");
  });

  it("of 0.1, a nested folder's too, counts only for a repository that is older, and is revoked from the root", async () => {
    const { tree, clone, at } = cloned();
    const digest = (text) => createHash("sha256").update(text).digest("hex");
    const repository = `${tree.path("repo/.git")}#web`;
    const approved = [
      digest('{"env":{"NODE_OPTIONS":"-r ./x"},"integration":null,"kind":"entry","profile":"a"}'),
    ];
    const store = () =>
      tree.write({
        [`home/.local/state/po/approvals/${digest(repository)}.json`]: JSON.stringify({
          version: 1,
          repository,
          approved,
        }),
      });
    const nest = () => tree.write({ "repo/web/.po/profiles.yaml": "" });
    nest();
    store();
    expect(await at("repo/web").pendingGrants()).toEqual([]);
    await at("repo").revoke();
    expect(await at("repo/web").pendingGrants()).toHaveLength(1);
    store();
    await new Promise((resume) => setTimeout(resume, 20));
    clone();
    nest();
    expect(await at("repo/web").pendingGrants()).toHaveLength(1);
  });
});

it("layers each .po of a monorepo over those above it, under one approval", async () => {
  const { tree } = runtimeOver({
    [REPO]: catalog({ roots: ["agents"], defaultProfile: "writer" }),
    "repo/agents/writer/SOUL.md": "root writer",
    "repo/agents/reviewer/profile.md": persona({ modelProfile: "team", prefill: "style" }, "root reviewer"),
    "repo/.po/models/team.yaml": model("team", "root"),
    ...example("repo/.po/prefills", "style"),
    "repo/web/.po/profiles.yaml": catalog({ roots: ["agents"], defaultProfile: "reviewer" }),
    "repo/web/.po/models/team.yaml": model("team", "web"),
    "repo/web/agents/reviewer/profile.md": persona({ extends: "reviewer" }, "web reviewer"),
  });
  const [root, web] = ["repo", "repo/web"].map((cwd) =>
    createProfileRuntime(placesIn(tree), { cwd: tree.path(cwd) }),
  );
  await approveAll(web);
  expect(await web.resolve()).toMatchObject({
    persona: { text: "root reviewer\n\nweb reviewer" },
    model: { model: "web" },
    prefill: { profile: { id: "style" } },
    diagnostics: [],
  });
  expect((await web.explain()).repository).toEqual({
    path: tree.path("repo"),
    reason: expect.stringContaining(".git"),
  });
  expect([
    (await root.resolve()).persona.text,
    (await root.resolve({ profile: "reviewer" })).model.model,
  ]).toEqual(["root writer", "root"]);
});
