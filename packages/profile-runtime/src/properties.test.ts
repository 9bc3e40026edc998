import { DISKS, link, memoryTree } from "@po-profiles/testing";
import fc from "fast-check";
import { expect, it } from "vitest";
import { ProfileError } from "./index.ts";
import { catalog, HOME, REPO, ROOTS, runtimeOver } from "./runtime.fixture.ts";

const NAMES = ["a", "b", "c"];
const name = fc.constantFrom(...NAMES);
const settle = (call) =>
  call.catch((thrown) => (thrown instanceof ProfileError ? thrown : Promise.reject(thrown)));

/** Later nodes that would lie below an earlier file or link are left out. */
function plantable(nodes) {
  const spec = {};
  for (const [path, node] of nodes) {
    if (
      !Object.keys(spec).some((other) => `${path}/`.startsWith(`${other}/`) || other.startsWith(`${path}/`))
    )
      spec[path] = node;
  }
  return spec;
}

it.each(DISKS)(
  "never yields a byte from outside the repository, whatever its links, cycles and .., on $disk",
  async ({ treeOf }) => {
    const OUTSIDE = {
      "out/a/SOUL.md": "canary",
      "out/SOUL.md": "canary",
      "out/x.md": "canary",
      "out/m.yaml": "{ id: m, backend: openai, model: canary }",
      "out/i.gif": "GIF89acanary",
    };
    const target = fc.oneof(
      fc.constantFrom("/out", "/out/a", "/out/SOUL.md", "/out/i.gif", "/out/m.yaml"),
      fc
        .array(fc.constantFrom("..", "..", "..", ".", "out", "a", "b", "agents", "SOUL.md", "x.md"), {
          minLength: 1,
          maxLength: 5,
        })
        .map((steps) => steps.join("/")),
    );
    const path = fc.constantFrom(
      ...["", "/SOUL.md", "/profile.md", "/x.md", "/i.gif", "/b"].flatMap((file) =>
        NAMES.map((folder) => `repo/agents/${folder}${file}`),
      ),
      "repo/.po/models",
      "repo/.po/models/m.yaml",
      "repo/team",
    );
    const text = fc.oneof(
      fc.constant("inside"),
      fc
        .tuple(target, target)
        .map(([icon, include]) => `---\nicon: ${icon}/i.gif\ninclude: [${include}/x.md]\n---\ninside`),
      fc.constant("---\nicon: i.gif\ninclude: x.md\n---\ninside"),
    );
    const roots = fc.array(fc.constantFrom("agents/*", "agents/a/..", "../out", "../*", "team", "*"), {
      maxLength: 1,
    });
    let loaded = 0;

    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(path, fc.oneof(text, target.map(link))), { minLength: 3, maxLength: 12 }),
        roots,
        fc.option(target, { freq: 2 }),
        async (nodes, more, persona) => {
          const entries = persona && nodes.length % 3 === 0 ? { c: { persona: `agents/${persona}` } } : {};
          const runtime = runtimeOver(
            {
              ...OUTSIDE,
              ...plantable(nodes),
              "repo/agents/z/SOUL.md": "inside",
              [REPO]: catalog({ roots: ["agents", ...more], entries }),
            },
            {},
            treeOf,
          );
          const calls = [
            runtime.list(),
            runtime.check(),
            runtime.listModels(),
            runtime.pendingGrants(),
            ...NAMES.map((profile) => runtime.explain({ profile })),
          ];
          const results = await Promise.all(calls.map(settle));
          loaded += results[0].personas?.length ?? 0;
          expect(JSON.stringify(results)).not.toMatch(
            new RegExp(`canary|${Buffer.from("GIF89acanary").toString("base64")}`),
          );
        },
      ),
      { seed: 5, numRuns: 250 },
    );
    expect(loaded).toBeGreaterThan(150);
  },
);

it("resolves a name to what picking it from the full list gives, in an approved tree", async () => {
  const content = fc.oneof(
    { weight: 4, arbitrary: fc.stringMatching(/^[a-z]{3}$/) },
    fc.constantFrom("", link("nothing.md"), link("/repo/elsewhere.md")),
    name.map((parent) => `---\nname: Child\nextends: ${parent}\n---\nchild`),
  );
  const file = fc
    .tuple(
      fc.constantFrom("repo", "home/.po"),
      fc.constantFrom("agents", "team/x", "team/y"),
      name,
      fc.constantFrom("profile.md", "soul.md"),
    )
    .map((steps) => steps.join("/"));
  const declared = fc.record({
    roots: fc.shuffledSubarray(["agents", "team/*"]),
    entries: fc.dictionary(name, fc.constant({ persona: "agents/z", env: { A: "a" } }), { maxKeys: 1 }),
  });
  const outcomes = new Set();

  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(file, content), { minLength: 4, maxLength: 14 }),
      declared,
      declared,
      async (files, personal, repository) => {
        const fixed = {
          "repo/agents/z/SOUL.md": "repository",
          "home/.po/agents/z/SOUL.md": "personal",
          "repo/elsewhere.md": "x",
        };
        const runtime = runtimeOver(
          { ...fixed, ...Object.fromEntries(files), [HOME]: catalog(personal), [REPO]: catalog(repository) },
          {},
          memoryTree,
        );
        await runtime.approve(await runtime.pendingGrants());
        const { personas } = await runtime.list();
        for (const profile of NAMES) {
          const resolved = await settle(runtime.resolve({ profile }));
          outcomes.add(resolved.code ?? resolved.persona.source.kind);
          expect(resolved.persona).toEqual(personas.find((persona) => persona.name === profile));
        }
      },
    ),
    { seed: 6, numRuns: 250 },
  );
  expect([...outcomes].toSorted()).toEqual([
    "discovered",
    "explicit",
    "invalid-persona",
    "profile-not-found",
  ]);
});

it.each([
  [
    REPO,
    "profiles:\n  roots: [agents]\n  entries:\n    a: &a\n      persona: agents/a\n      env: { A: 'b' }\n    b: *a\n",
  ],
  ["repo/.po/config.yaml", "voice:\n  autoCapture:\n    tts: { rate: 1 }\n"],
  [
    "repo/agents/a/profile.md",
    "---\nname: A\nicon: i\nvoice: { rate: 1 }\ninclude: [SOUL.md]\ndescription: |\n  d\n---\ntext",
  ],
  ["repo/.po/models/m.yaml", "id: m\nbackend: openai\nmodel: m\nendpoint: http://a/b\n"],
  ["repo/.po/prefills/a/profile.json", '{"schemaVersion":1,"id":"a","name":"A","description":"D"}'],
  [
    "home/.po/prefills/config.json",
    '{"schemaVersion":2,"bindings":[{"id":"b-00000000","profileId":"a","provider":"p","model":null}]}',
  ],
])("gives a value or a diagnostic, never a raw exception, for any bytes in %s", async (path, valid) => {
  const piece = fc.constantFrom(
    "",
    "\n",
    "\r",
    "\t",
    " ",
    ": ",
    "- ",
    "? ",
    "[",
    "]",
    "{",
    "}",
    ",",
    '"',
    "'",
    "\\",
    "&a ",
    "*a",
    "<<: ",
    "!!set ",
    "!",
    "|",
    ">",
    "#",
    "%YAML 1.1\n",
    "%",
    "---\n",
    "...\n",
    "~",
    "__proto__",
    "\ufeff",
    "\u2028",
    "\x02",
    "\x18",
    "\x1f",
    "\\u0000",
    "1e999",
  );
  const mutated = fc
    .array(fc.tuple(fc.nat(valid.length), fc.nat(6), piece), { minLength: 1, maxLength: 5 })
    .map((edits) =>
      edits.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), valid),
    );
  const runtime = runtimeOver(
    { [REPO]: ROOTS, "repo/agents/a/SOUL.md": "a" },
    { trustRepository: true },
    memoryTree,
  );
  await fc.assert(
    fc.asyncProperty(fc.oneof({ weight: 5, arbitrary: mutated }, fc.uint8Array()), async (content) => {
      runtime.tree.write({ [path]: content });
      expect(await runtime.check()).toBeInstanceOf(Array);
      expect(await runtime.explain({ profile: "a", modelProfile: "m" })).toHaveProperty("trace");
    }),
    { seed: 7, numRuns: 600 },
  );
});
