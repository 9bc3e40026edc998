import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  anthropicReply,
  blocksIn,
  BUILT,
  followBlocks,
  example,
  FOLDER,
  loopbackServer,
  realTree,
  runProcess,
  writeEvents,
} from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";

vi.setConfig({ testTimeout: 600_000 });

const ROOT = join(BUILT, "..");
const tool = (name) => join(ROOT, "node_modules/.bin", name);
const pinned = (name) =>
  `${name}@${JSON.parse(readFileSync(join(ROOT, "node_modules", name, "package.json"), "utf8")).version}`;
// As in a user's shell: nothing of the npm script that runs this test, and none of the checkout's programs.
const SHELL = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(?:npm_|NX_|NODE_ENV|VITEST)/.test(name)),
  ),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
};

const PROGRAM = `
import type { Context } from "@deepseek-ai/cordis";
import { createProfileRuntime, ProfileError, type Resolution, type Session } from "po-profiles";
import { profileMiddleware } from "po-profiles/ai-sdk";
import { profileRuntimePlugin, requireProfileRuntime } from "po-profiles/cordis";
import extension from "po-profiles/pi";
import { loadProfileCatalog } from "po-profiles/prefill";
import schema from "po-profiles/schemas/profiles.schema.json" with { type: "json" };

const runtime = createProfileRuntime({ home: null, trustRepository: true });
const { persona, model, prefill }: Resolution = await runtime.resolve();
const session: (context: Context) => Session = requireProfileRuntime;
// @ts-expect-error A resolution is typed, not \`any\`.
void persona?.absent;
const failed: unknown = await runtime.resolve({ profile: "absent" }).catch((thrown: unknown) => thrown);
const exported = [profileMiddleware(runtime), profileRuntimePlugin, extension, session, schema.title];
console.log(persona?.text, model?.id, prefill.status, (await loadProfileCatalog(".po/prefills")).status, failed instanceof ProfileError, exported.every(Boolean));
`;

function project() {
  const tree = realTree({
    home: FOLDER,
    "app/package.json": '{ "private": true, "type": "module" }',
    "app/.po/profiles.yaml": "profiles: { roots: [agents], defaultProfile: ada }",
    "app/agents/ada/profile.md": "---\nname: Ada\nmodelProfile: local\nprefill: brief\n---\nada",
    ...example("app/.po/prefills", "brief"),
  });
  const run = async (command, { cwd = tree.path("app"), env = {} } = {}) => {
    const { status, stdout, stderr } = await runProcess(command, { cwd, env: { ...SHELL, ...env } });
    if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout;
  };
  const pack = async (...args) =>
    (await run(["npm", "pack", "--silent", "--pack-destination", tree.root, ...args], { cwd: ROOT }))
      .trim()
      .split("\n")
      .map(tree.path);
  const install = (...args) =>
    run(["npm", "install", "--no-audit", "--no-fund", "--allow-git=root", ...args]);
  const explain = (command) => run([command, "explain", "--trust"], { env: { HOME: tree.path("home") } });
  return { tree, run, pack, install, explain };
}

const EXPLAINED = /persona +ada \(Ada\)[^]*model +local[^]*prefill +brief/;

describe.each([
  ["its tarball", async ({ pack }) => (await pack())[0]],
  // This installs the last commit, not the working tree.
  ["a git URL", () => `git+${pathToFileURL(ROOT).href}`],
])("the root package, from %s,", (_, sourceFor) => {
  it("runs in a project, where a strict TypeScript program imports each export", async () => {
    const at = project();
    await at.install(await sourceFor(at));
    expect(
      at.tree.fs.readdirSync(at.tree.path("app/node_modules")).filter((name) => !name.startsWith(".")),
    ).toEqual(["po-profiles"]);
    expect(await at.explain("node_modules/.bin/po-profiles")).toMatch(EXPLAINED);

    at.tree.write({ "peers/package.json": "{}", "app/main.ts": PROGRAM });
    await at.run([
      "npm",
      "install",
      "--prefix",
      "../peers",
      ...["ai", "@deepseek-ai/cordis", "@types/node", "@types/json-schema"].map(pinned),
    ]);
    at.tree.fs.renameSync(at.tree.path("peers/node_modules"), at.tree.path("node_modules"));
    await at.run([
      tool("tsc"),
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2023",
      "--types",
      "node",
      "--resolveJsonModule",
      "main.ts",
    ]);
    expect(await at.run([process.execPath, "main.js"])).toBe("ada local selected loaded true true\n");
  });

  it("runs when it is installed globally", async () => {
    const at = project();
    await at.install("--global", "--prefix", at.tree.path("prefix"), await sourceFor(at));
    expect(await at.explain(at.tree.path("prefix/bin/po-profiles"))).toMatch(EXPLAINED);
  });
});

it("passes publint and attw", async () => {
  const { pack, run } = project();
  const [tarball] = await pack("--ignore-scripts");
  expect(await run([tool("publint"), "--strict", tarball])).toContain("All good");
  expect(await run([tool("attw"), "--profile", "esm-only", tarball])).toContain("po-profiles/prefill");
});

it.each(["esm", "cjs"])(
  "works in a host that bundles it with esbuild as %s, sessions and model calls included",
  async (format) => {
    const { tree, pack, install, run } = project();
    const { origin } = await loopbackServer((response) =>
      writeEvents(response, anthropicReply(["reply"])).end(),
    );
    await install(...(await pack("--ignore-scripts")));
    tree.write({
      "app/host.js": `import { createProfileRuntime } from "po-profiles";
      const runtime = createProfileRuntime({ home: null, cwd: process.cwd(), models: { profiles: [{ id: "local", backend: "anthropic", model: "m", endpoint: "${origin}" }] } });
      runtime.openSession().then(async (session) => console.log(session.current.persona.text, (await runtime.run({ prompt: { text: "Hi" } })).text));`,
    });
    const bundle = format === "esm" ? "bundle.mjs" : "bundle.cjs";
    await run([
      tool("esbuild"),
      "host.js",
      "--bundle",
      "--platform=node",
      `--format=${format}`,
      `--outfile=${bundle}`,
    ]);
    tree.fs.rmSync(tree.path("app/node_modules"), { recursive: true });
    expect(await run([process.execPath, bundle])).toBe("ada reply\n");
  },
);

it("installs the workspace packages' own tarballs together, and imports each", async () => {
  const { tree, pack, install, run, explain } = project();
  const names = readdirSync(join(ROOT, "packages"));
  await install(...(await pack("--ignore-scripts", ...names.flatMap((name) => ["-w", `packages/${name}`]))));
  tree.write({
    "app/all.js": `for (const name of ${JSON.stringify(names)}) console.log(Object.keys(await import("@po-profiles/" + name)).length > 0);`,
  });
  expect(await run([process.execPath, "all.js"])).toBe("true\n".repeat(names.length));
  expect(await explain("node_modules/.bin/po-profiles")).toMatch(EXPLAINED);
  for (const name of names) {
    const read = (file) => tree.read(`app/node_modules/@po-profiles/${name}/${file}`);
    expect(read("LICENSE")).toBe(readFileSync(join(ROOT, "LICENSE"), "utf8"));
    expect(read("README.md")).not.toContain("](../");
  }
});

/** A workspace package and all of ours that it depends on. */
function withDependencies(name) {
  const { dependencies = {} } = JSON.parse(
    readFileSync(join(ROOT, "packages", name, "package.json"), "utf8"),
  );
  const ours = Object.keys(dependencies).flatMap((other) => /^@po-profiles\/(.*)/.exec(other)?.[1] ?? []);
  return [...new Set([name, ...ours.flatMap(withDependencies)])];
}

it.each([
  "profile-config",
  "profile-discovery",
  "profile-confinement",
  "persona-identity",
  "prefill-library",
  "fallback-precedence",
])("runs the README of %s with only that package and its dependencies installed", async (name) => {
  const { tree, pack, run } = project();
  tree.write({ "repo/package.json": "{}" });
  const tarballs = await pack(
    "--ignore-scripts",
    ...withDependencies(name).flatMap((each) => ["-w", `packages/${each}`]),
  );
  await run(["npm", "install", "--no-audit", "--no-fund", ...tarballs], { cwd: tree.path("repo") });
  const { printed, promised } = await followBlocks(
    tree,
    blocksIn(tree.read(`repo/node_modules/@po-profiles/${name}/README.md`)),
  );
  expect(promised.join("")).not.toBe("");
  expect(printed).toEqual(promised);
});
