import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BUILT, memoryTree, realTree, runCommand, skipOnWindows } from "@po-profiles/testing";
import { expect, it, onTestFinished } from "vitest";

const { createProfileRuntime } = await import(pathToFileURL(join(BUILT, "index.js")).href);
const { root, files, grants, environments, answers } = JSON.parse(
  readFileSync(join(import.meta.dirname, "stored-by-0.1/recorded.json"), "utf8"),
);

/** The files, byte for byte at the paths where 0.1 had them. Approvals come last, as they did then. */
function restore() {
  skipOnWindows("the approvals name POSIX paths");
  const { fs } = memoryTree();
  const isApproval = (path) => Number(path.includes("/approvals/"));
  for (const path of Object.keys(files).toSorted((a, b) => isApproval(a) - isApproval(b))) {
    fs.mkdirSync(join(root, path, ".."), { recursive: true });
    fs.writeFileSync(join(root, path), files[path]);
  }
  return (folder, options = {}) =>
    createProfileRuntime({ fs, cwd: join(root, folder), home: join(root, "home"), env: {}, ...options });
}

it.each(answers)(
  "finds all that 0.1 found in $folder for $request",
  async ({ folder, request, options, found }) => {
    const resolution = await restore()(folder, options).resolve(request);
    expect(resolution).toMatchObject(found);
    expect(resolution.persona?.env).toEqual(found.persona?.env);
    expect(resolution.model).toEqual(found.model);
  },
);

it.each(["linux", "darwin"])(
  "asks again on %s for no kind of grant that 0.1 approved, until --revoke clears the nested folder's too",
  async (platform) => {
    const own = process.platform;
    onTestFinished(() => void Object.defineProperty(process, "platform", { value: own }));
    const runtimeIn = restore();
    Object.defineProperty(process, "platform", { value: platform });
    const pendingIn = async (folder) => (await runtimeIn(folder).pendingGrants()).map(({ kind }) => kind);
    expect(new Set(Object.values(grants).flat())).toEqual(new Set(["entry", "folder", "default", "model"]));
    for (const folder of Object.keys(grants)) expect(await pendingIn(folder)).toEqual([]);

    await runtimeIn("repo").revoke();
    expect(await pendingIn("repo")).toEqual(expect.arrayContaining(["entry", "folder", "model"]));
    const nested = await runtimeIn("repo/apps/web").pendingGrants();
    expect(nested).toContainEqual(expect.objectContaining({ kind: "entry", profile: "web" }));
    expect(await pendingIn("no-git")).toEqual([]);
  },
);

it("still gives an entry whose name now reads as a scope, by the selector that list shows", async () => {
  const runtime = restore()("home");
  const { selector } = (await runtime.list()).personas.find(({ name }) => name === "personal:odd");
  expect((await runtime.resolve({ profile: selector })).persona.text).toBe("Base, in café French.\n\nRules.");
});

it("reads PO_PROFILE_RECORD as a session of 0.1 exported it", async () => {
  const runtimeIn = restore();
  const session = await runtimeIn("repo", { env: environments.plain }).openSession();
  expect(session.current.persona.name).toBe("plain");
  await session.switchTo("helper");
  expect([environments.plain.TONE, session.env.TONE, session.env.EMPTY]).toEqual(["dry", "loud", undefined]);
  await session.close();
  expect((await runtimeIn("home", { env: environments.none }).resolve()).persona).toBeNull();
});

it("finds no error in those files, and keeps what they hold when it adds to them", async () => {
  const tree = realTree(files);
  const po = async (...args) => {
    const { status, stdout, stderr } = await runCommand(tree, args);
    expect(status, `${stdout}${stderr}`).toBe(0);
    return stdout;
  };
  await po("-C", "apps/web", "check", "--trust");

  const config = "home/.po/prefills/config.json";
  await po("prefill", "bind", "brief", "--provider", "anthropic");
  const before = JSON.parse(files[config]);
  expect(JSON.parse(tree.read(config))).toEqual({
    ...before,
    bindings: [...before.bindings, expect.anything()],
  });

  await po("-C", "../no-git", "new", "added");
  const { personas } = JSON.parse(await po("-C", "../no-git", "list", "--json", "--show-values", "--trust"));
  expect(personas.map(({ name }) => name)).toContain("added");
  expect(personas.find(({ name }) => name === "solo").env).toEqual({ SOLO: "one" });
});
