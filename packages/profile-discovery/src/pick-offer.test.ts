// Precedence and inheritance over plain values, with no file system.
import { readDefinition } from "@po-profiles/persona-identity";
import { Pacer } from "@po-profiles/profile-confinement";
import { Fault, Report } from "@po-profiles/profile-diagnostics";
import { codeOf, failureOf } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { checkPersonas, listPersonas, selectPersona } from "./index.ts";

const UNREADABLE = new Fault("denied", { message: "denied" });
const BROKEN = new Fault("invalid", { message: "broken" });

function source(scope, personas) {
  const counts = { find: 0, names: 0 };
  const offerOf = (name, given, path = `${scope}/${name}/${given.text}`) => ({
    name,
    source: { scope, kind: "discovered", path },
    identity: path,
    content: given instanceof Fault ? given : readDefinition({ name, ...given }, path),
    isIgnored: given === UNREADABLE,
  });
  return {
    scope,
    kind: "discovered",
    counts,
    names: async () => ((counts.names += 1), Object.keys(personas)),
    find: (name) => (
      (counts.find += 1),
      Object.hasOwn(personas, name) ? [offerOf(name, personas[name])] : []
    ),
  };
}

const stageOver = (...sources) => ({
  workspace: { report: new Report(), pacer: new Pacer(), variables: { profile: "PO_PROFILE" } },
  isApproved: () => true,
  personas: async () => ({ sources, defaults: [], diagnostics: [], voices: [], choice: () => ({}) }),
});
const select = (name, ...sources) => selectPersona(stageOver(...sources), name, "run");
const resolve = async (...request) => (await select(...request)).persona;

describe("precedence", () => {
  it("takes the highest source that has the name, and asks no lower one", async () => {
    const sources = [{}, { a: { text: "middle" } }, { a: { text: "low" } }].map((personas) =>
      source("personal", personas),
    );
    expect((await resolve("a", ...sources)).text).toBe("middle");
    expect(sources.map(({ counts }) => counts.find)).toEqual([1, 1, 0]);
  });

  it("passes over an unreadable persona, and stops at a broken one", async () => {
    const low = source("personal", { a: { text: "low" } });
    expect((await resolve("a", source("personal", { a: UNREADABLE }), low)).text).toBe("low");
    expect(await codeOf(resolve("a", source("personal", { a: BROKEN }), low))).toBe("invalid-persona");
  });

  it("gives each persona a selector that selects it again", async () => {
    const sources = ["repository", "personal", "application"].map((scope) =>
      source(scope, { a: { text: scope } }),
    );
    for (const [scope, selector] of [
      ["repository", "a"],
      ["personal", "personal:a"],
      ["application", "application:a"],
    ]) {
      expect(await resolve(`${scope}:a`, ...sources)).toMatchObject({ text: scope, selector });
      expect((await resolve(selector, ...sources)).text).toBe(scope);
    }
  });
});

describe("extends", () => {
  it("puts the parent's text first, inherits what the child leaves out, and keeps its own meta", async () => {
    const personas = source("personal", {
      base: { text: "base", modelProfile: "m", prefill: "p", description: "d", meta: { tier: 1 } },
      child: { text: "child", extends: "base", prefill: "own" },
    });
    const [child, joined] = [
      await resolve("child", personas),
      await resolve("x", source("personal", { x: { text: "base\n\nchild" } })),
    ];
    expect(child).toMatchObject({
      text: joined.text,
      digest: joined.digest,
      modelProfile: "m",
      prefill: "own",
      description: null,
    });
    expect(child.meta).toEqual({});
  });

  it.each([
    [undefined, undefined, "edit shell web"],
    ["Read, Grep", undefined, ""],
    ["Read, Grep", "*", ""],
    ["Edit, Bash", ["shell", "WebFetch"], "shell"],
    ["*", "Read, Bash(git:*), edit/editFiles", "edit"],
  ])("with the parent's tools %j and the child's %j allows %j", async (parent, own, expected) => {
    const { allows } = await resolve(
      "b",
      source("personal", { a: { text: "a", tools: parent }, b: { text: "b", extends: "a", tools: own } }),
    );
    expect(
      Object.keys(allows)
        .filter((kind) => allows[kind])
        .join(" "),
    ).toBe(expected);
  });

  it("of a persona's own name means the one that it hides, at each level", async () => {
    const layer = (scope, text) => source(scope, { a: { text, extends: "a" } });
    const lowest = source("application", { a: { text: "app" } });
    expect(
      (
        await resolve(
          "a",
          layer("repository", "deep"),
          layer("repository", "root"),
          layer("personal", "mine"),
          lowest,
        )
      ).text,
    ).toBe("app\n\nmine\n\nroot\n\ndeep");
    expect((await failureOf(resolve("a", layer("personal", "mine")))).message).toContain("hides no other");
  });

  it("makes a model profile that a repository inherits from the user the repository's choice", async () => {
    const selected = await select(
      "a",
      source("repository", { a: { text: "x", extends: "a" } }),
      source("personal", { a: { text: "y", modelProfile: "m", prefill: "p" } }),
    );
    expect([selected.modelProfile.scope, selected.prefill.scope]).toEqual(["repository", "personal"]);
  });

  it.each([
    ["repository", "secret"],
    ["repository", "personal:secret"],
    ["application", "secret"],
    ["application", "personal:secret"],
  ])("from the %s scope cannot reach the user's %s", async (scope, parent) => {
    const sources = [
      source(scope, { a: { text: "a", extends: parent } }),
      source("personal", { secret: { text: "canary" } }),
    ];
    expect(await codeOf(resolve("a", ...sources))).toBe("invalid-persona");
  });

  it.each([listPersonas, checkPersonas])(
    "looks for a suggestion only a few times, however many parents are gone",
    async (method) => {
      const orphans = source(
        "personal",
        Object.fromEntries(
          Array.from({ length: 500 }, (_, index) => [`p${index}`, { text: "x", extends: `gone${index}` }]),
        ),
      );
      const stage = stageOver(orphans);
      await method(stage);
      expect([stage.workspace.report.diagnostics.length, orphans.counts.names]).toEqual([500, 21]);
    },
  );
});
