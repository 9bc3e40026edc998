import { once } from "node:events";
import os from "node:os";
import { Worker } from "node:worker_threads";
import { codeOf, example, failureOf, link, placesIn, PNG, spyOn } from "@po-profiles/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createProfileRuntime, ProfileError } from "./index.ts";
import { approveAll, catalog, HOME, persona, REPO, ROOTS, runtimeOver } from "./runtime.fixture.ts";

const LAYERED = {
  [HOME]: catalog({ roots: ["agents"], defaultProfile: "b" }),
  "home/.po/agents/a/SOUL.md": "personal",
  "home/.po/agents/b/SOUL.md": "b",
  "home/.po/config.yaml": "voice: { autoCapture: { tts: { rate: 1 } } }",
  [REPO]: catalog({
    roots: ["agents/*"],
    entries: { e: { persona: "agents/x/base", env: { A: "a" } } },
    defaultProfile: "a",
  }),
  "repo/agents/x/a/profile.md": persona({
    icon: "i.png",
    include: "more.md",
    extends: "base",
    modelProfile: "local",
    prefill: "p",
  }),
  "repo/agents/x/a/SOUL.md": link("more.md"),
  "repo/agents/x/a/more.md": "more",
  "repo/agents/x/a/i.png": PNG,
  "repo/agents/x/base/SOUL.md": "base",
  "repo/.po/models/local.yaml": "{ id: local, backend: openai, model: override }",
  ...example("repo/.po/prefills", "p"),
};

describe.each(["EIO", "EMFILE"])("one %s, at each file call in turn", (code) => {
  it.each(["resolve", "list", "pendingGrants"])(
    "gives %s's right answer or an error with its cause",
    async (method) => {
      const sound = runtimeOver(LAYERED);
      if (method !== "pendingGrants") await approveAll(sound);
      const right = await sound[method]();
      const wrong = [];
      let [failures, calls] = [0, Infinity];
      for (let at = 1; at <= calls; at += 1) {
        let count = 0;
        const injected = Object.assign(new Error(code), { code });
        const fs = spyOn(sound.tree.fs, (call) => {
          if (++count === at && call !== "closeSync") throw injected;
        });
        const outcome = await createProfileRuntime(placesIn(sound.tree), { fs })
          [method]()
          .catch((thrown) => thrown);
        if (count < at) calls = count;
        if (outcome instanceof ProfileError && outcome.cause === injected) failures += 1;
        else if (JSON.stringify(outcome) !== JSON.stringify(right)) wrong.push([at, outcome]);
      }
      expect(wrong).toEqual([]);
      expect(failures).toBeGreaterThan(30);
    },
  );
});

describe("a file that an editor is saving", () => {
  const FILES = { [REPO]: ROOTS, "repo/agents/a/profile.md": "first", "repo/agents/a/SOUL.md": "second" };

  it("is waited for while it is empty", async () => {
    const runtime = runtimeOver(FILES);
    const file = runtime.tree.path("repo/agents/a/SOUL.md");
    let opens = 0;
    const fs = spyOn(runtime.tree.fs, (call, path) => {
      if (call === "openSync" && path === file)
        runtime.tree.fs.writeFileSync(file, ++opens < 3 ? "" : "saved");
    });
    const { persona } = await createProfileRuntime(placesIn(runtime.tree), { fs }).resolve({ profile: "a" });
    expect(persona.text).toBe("first\n\nsaved");
  });

  it.each([
    ["it grew and was emptied within one tick of the clock", 0, ["second", ""]],
    ["the reader stalled, and the next save has emptied it again", 1000, [""]],
  ])("is read again where %s", async (_, stallMs, savesWhileRead) => {
    const runtime = runtimeOver(FILES);
    const { fs: real, path } = runtime.tree;
    const [file, now] = [path("repo/agents/a/SOUL.md"), Date.now()];
    const save = (text, time = now) => {
      real.writeFileSync(file, text);
      real.utimesSync(file, new Date(time), new Date(time));
    };
    const steps = [
      ["openSync", "", now - stallMs],
      ...savesWhileRead.map((text) => ["readSync", text]),
      ["openSync", "second"],
    ];
    const fs = spyOn(real, (call, target) => {
      if (call === steps[0]?.[0] && (call === "readSync" || target === file)) save(...steps.shift().slice(1));
    });
    const { persona } = await createProfileRuntime(placesIn(runtime.tree), { fs }).resolve({ profile: "a" });
    expect(persona.text).toBe("first\n\nsecond");
  });

  it("fails no list where it is only a note beside the personas", async () => {
    const { tree } = runtimeOver({ ...FILES, "repo/agents/notes.md": "" });
    const file = tree.path("repo/agents/notes.md");
    const fs = spyOn(tree.fs, (call, path) => {
      if (call === "openSync" && path === file) tree.fs.writeFileSync(file, "");
    });
    expect((await createProfileRuntime(placesIn(tree), { fs }).list()).personas).toHaveLength(1);
  });

  it("counts as empty once it has stayed so", async () => {
    const runtime = runtimeOver(FILES);
    runtime.tree.fs.writeFileSync(runtime.tree.path("repo/agents/a/SOUL.md"), "");
    expect((await runtime.resolve({ profile: "a" })).persona.text).toBe("first");
  });

  it("is never left out of the text under a stream of saves", async () => {
    const runtime = runtimeOver(FILES);
    const saving = `const { writeFileSync } = require("node:fs");
      const { parentPort, workerData } = require("node:worker_threads");
      let longest = 0;
      setInterval(() => {
        const start = Date.now();
        writeFileSync(workerData, "second");
        longest = Math.max(longest, Date.now() - start);
      }, 1);
      parentPort.on("message", () => parentPort.postMessage(longest));`;
    const editor = new Worker(saving, { eval: true, workerData: runtime.tree.path("repo/agents/a/SOUL.md") });
    const outcomes = new Set();
    for (let round = 0; round < 1500; round += 1)
      outcomes.add(
        await runtime.resolve({ profile: "a" }).then(
          ({ persona }) => persona.text,
          ({ code }) => code,
        ),
      );
    editor.postMessage("done");
    const [longestSaveMs] = await once(editor, "message");
    await editor.terminate();
    outcomes.delete("read-failed");
    // On a busy machine a save can stall for about the tenth of a second after which a file counts as empty.
    if (longestSaveMs > 80) outcomes.delete("first");
    expect([...outcomes]).toEqual(["first\n\nsecond"]);
  });
});

describe("every failure is a ProfileError", () => {
  it("in a working folder that was deleted", async () => {
    const gone = Object.assign(new Error("uv_cwd"), { code: "ENOENT" });
    vi.spyOn(process, "cwd").mockImplementationOnce(() => {
      throw gone;
    });
    onTestFinished(() => void vi.restoreAllMocks());
    const failed = await failureOf(createProfileRuntime().resolve());
    expect([failed.message, failed.cause]).toEqual([expect.stringContaining("working folder"), gone]);
  });

  it("and a host with no home and no repository does not ask the system for a home", async () => {
    vi.spyOn(os, "homedir").mockImplementation(() => {
      throw new Error("Requires sys access");
    });
    onTestFinished(() => void vi.restoreAllMocks());
    const personas = { definitions: [{ name: "ada", text: "Ada" }] };
    const resolve = (home) => createProfileRuntime({ home, personas }).resolve({ profile: "ada" });
    expect((await resolve(null)).persona.text).toBe("Ada");
    expect(await codeOf(resolve(undefined))).toBe("unexpected");
  });

  it("where a sandbox refuses a file call with an error of its own", async () => {
    const refused = Object.assign(new Error("Requires read access"), { name: "NotCapable" });
    const fs = spyOn(runtimeOver({}).tree.fs, () => {
      throw refused;
    });
    expect(await failureOf(createProfileRuntime({ fs }).list())).toMatchObject({
      code: "unexpected",
      cause: refused,
    });
  });

  it.each(
    "resolve list listNames check listModels listExamples inspectPersona inspectModel find prepare run execute readPrompt approve openSession watch snapshot".split(
      " ",
    ),
  )("for null in place of %s's argument", async (method) =>
    expect(await codeOf(() => runtimeOver({})[method](null))).toBe("invalid-option"),
  );
});
