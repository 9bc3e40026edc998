import { createRequire } from "node:module";
import { example, PNG } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { onWindows, PERSONAL, REPO, ROOTS, windowsTree } from "./windows.fixture.ts";

it("reads files as Windows editors save them, below a path with spaces and accents", async () => {
  const tree = windowsTree({
    [REPO]: "\ufeffprofiles:\r\n  roots: ['mes agents é\\*']\r\n  defaultProfile: ada\r\n",
    "repo/mes agents é/team/ada/Profile.MD":
      "\ufeff---\r\nname: Ada\r\nicon: face.png\r\nmodelProfile: mine\r\nprefill: brief\r\n---\r\nOne.\r\nTwo.\r\n",
    "repo/mes agents é/team/ada/face.png": PNG,
    "home/.po/models/deep/mine.yaml": "id: mine\r\nbackend: openai\r\nmodel: m\r\n",
    ...example("repo/.po/prefills", "brief"),
  });
  const { persona, model, prefill, diagnostics } = await tree.evaluate(
    "return po.createProfileRuntime({ trustRepository: true }).resolve()",
  );
  expect(persona).toMatchObject({ name: "ada", displayName: "Ada", text: "One.\nTwo." });
  expect(JSON.stringify(persona.icon)).toContain("data:image/png");
  expect([model.id, prefill.profile.id, diagnostics]).toEqual(["mine", "brief", []]);
});

it("lists, explains and checks both scopes from a nested folder, however its path is spelled", async () => {
  const tree = windowsTree({
    [PERSONAL]: "profiles: { roots: [~/mine] }",
    "home/mine/own/SOUL.md": "Own.",
    [REPO]: ROOTS,
    "repo/agents/ada/SOUL.md": "Root.",
    "repo/apps/web/.po/profiles.yaml": ROOTS,
    "repo/apps/web/agents/ada/SOUL.md": "Nested.",
  });
  const nested = { cwd: "repo/apps/web" };
  expect(await tree.po(["-C", tree.at("repo/apps/web").toUpperCase(), "prompt", "ada"])).toBe("Nested.\n");
  expect(await tree.po(["list"], nested)).toMatch(/ada .*repository[^]*own .*personal/);
  expect(await tree.po(["explain", "ada"], nested)).toContain("shadowed");
  expect(await tree.command(["check", "--strict"])).toMatchObject({ status: 0 });
});

it("keeps a repository's paths inside it, in each of the ways that Windows has to leave", async () => {
  const tree = windowsTree({ "outside/ada/SOUL.md": "Canary.", "repo/agents/ada/SOUL.md": "Ada." });
  const outside = tree.at("outside");
  const ways = [
    "..\\outside",
    outside,
    outside.slice(2),
    `\\\\?\\${outside}`,
    `${outside.slice(0, 2)}..\\outside`,
  ];
  const results = await tree.evaluate(`
    fs.mkdirSync(".po");
    const results = [];
    for (const way of ${JSON.stringify(ways)}) {
      for (const profiles of [{ roots: [way] }, { entries: { ada: { persona: way + "\\\\ada" } } }]) {
        fs.writeFileSync(".po/profiles.yaml", JSON.stringify({ profiles }));
        results.push(await po.createProfileRuntime().resolve({ profile: "ada" }).then(({ persona }) => persona.text, ({ code }) => code));
      }
    }
    return results;`);
  expect(results).toEqual(
    ways.flatMap(() => [
      expect.stringMatching(/^(approval-required|invalid-)/),
      expect.stringMatching(/^invalid-/),
    ]),
  );
});

it("takes an application's personas and examples from { files } and from { dir }", async () => {
  const tree = windowsTree({
    "repo/personas/disk/SOUL.md": "From a folder.",
    ...example("repo/examples", "brief"),
  });
  const results = await tree.evaluate(`
    const files = { "app/kept/profile.md": "---\\nprefill: brief\\ninclude: [notes/more.md]\\n---\\nEmbedded.", "app/kept/notes/more.md": "More." };
    const runtime = po.createProfileRuntime({ personas: [{ dir: ".\\\\personas" }, { files, root: "app" }], examples: { dir: "examples" } });
    const [disk, kept] = [await runtime.resolve({ profile: "disk" }), await runtime.resolve({ profile: "kept" })];
    return [disk.persona.text, kept.persona.text, kept.prefill.profile.id];`);
  expect(results).toEqual(["From a folder.", "Embedded.\n\nMore.", "brief"]);
});

it("looks at no network share that a repository names, since Windows would sign in to its host", async () => {
  const share = "//files.invalid/team";
  const tree = windowsTree({
    [REPO]: `profiles: { roots: [agents, ${share}/agents, ${share}/more/*] }`,
    "repo/.po/collections.yaml": `collections: { far: { folder: ${share}/pack } }`,
    "repo/agents/ada/profile.md": `---\nname: Ada\nicon: ${share}/face.png\ninclude: [${share}/more.md]\n---\nAda.`,
    "repo/agents/bob/profile.md": `---\nname: Bob\nicon: ${share}/face.png\n---\nBob.`,
  });
  // The file system that it is given notes such a path, and lets no call for one through.
  const { touched, targets } = await tree.evaluate(`
    const touched = [];
    const guarded = (call) => (path, ...rest) => {
      if (!String(path).includes("files.invalid")) return call(path, ...rest);
      touched.push(path);
      throw Object.assign(new Error("absent"), { code: "ENOENT" });
    };
    const calls = Object.entries(fs).filter(([name]) => name.endsWith("Sync")).map(([name, call]) => [name, guarded(call)]);
    const runtime = po.createProfileRuntime({ fs: Object.fromEntries(calls) });
    await Promise.allSettled([runtime.list(), runtime.check(), runtime.resolve({ profile: "bob" })]);
    return { targets: (await runtime.pendingGrants()).map(({ target }) => target), touched };`);
  expect(touched).toEqual([]);
  expect(targets).toEqual(["\\\\files.invalid\\team\\agents", "\\\\files.invalid\\team\\more"]);
});

it("reads from memfs, whose real paths have no drive", async () => {
  const require = createRequire(import.meta.url);
  const memfs = JSON.stringify(onWindows(require.resolve("memfs")));
  const text = await windowsTree().evaluate(`
    const { memfs } = (await import("node:module")).createRequire(import.meta.url)(${memfs});
    const files = { "/repo/.po/profiles.yaml": "${ROOTS}", "/repo/agents/ada/SOUL.md": "Ada." };
    const runtime = po.createProfileRuntime({ fs: memfs(files).fs, repoRoot: "/repo", home: null });
    return (await runtime.resolve({ profile: "ada" })).persona.text;`);
  expect(text).toBe("Ada.");
});
