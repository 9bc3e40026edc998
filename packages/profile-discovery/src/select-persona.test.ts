import { codeOf, failureOf, link } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { HOME, personasOver, REPO, ROOTS } from "./personas.fixture.ts";

describe("the four passes", () => {
  const PASSES = ["personal root", "repository root", "personal entry", "repository entry"];
  const subsets = Array.from({ length: 15 }, (_, bits) => [
    PASSES.filter((_pass, index) => (bits + 1) & (1 << index)),
  ]);

  it.each(subsets)("lets the last of %j replace the others, and traces them as shadowed", async (passes) => {
    const spec = {};
    for (const [scope, file, base] of [
      ["personal", HOME, "home/.po"],
      ["repository", REPO, "repo"],
    ]) {
      const [hasRoot, hasEntry] = ["root", "entry"].map((kind) => passes.includes(`${scope} ${kind}`));
      spec[file] = JSON.stringify({
        profiles: {
          roots: hasRoot ? ["found"] : [],
          entries: hasEntry ? { ada: { persona: "agents/x" } } : {},
        },
      });
      spec[`${base}/found/ada/SOUL.md`] = `${scope} root`;
      spec[`${base}/agents/x/SOUL.md`] = `${scope} entry`;
    }
    const { persona, trace } = await personasOver(spec).resolve("ada");
    expect(persona.text).toBe(passes.at(-1));
    expect(
      trace.filter(({ kind }) => kind === "candidate").map(({ source, outcome }) => [source, outcome]),
    ).toEqual(passes.toReversed().map((pass, index) => [pass, index === 0 ? "won" : "shadowed"]));
  });

  it("keeps unrelated names of all sources, sorted by UTF-16 code unit", async () => {
    const spec = { [HOME]: ROOTS, [REPO]: ROOTS };
    for (const name of ["b", "Z", "10"]) spec[`repo/agents/${name}/SOUL.md`] = "x";
    for (const name of ["ä", "a", "9"]) spec[`home/.po/agents/${name}/SOUL.md`] = "x";
    expect(await personasOver(spec).names()).toEqual(["10", "9", "Z", "a", "b", "ä"]);
  });

  const BOTH = { [HOME]: ROOTS, [REPO]: ROOTS, "home/.po/agents/ada/SOUL.md": "personal" };

  it.each([
    ["has no text", ""],
    ["is not UTF-8", Buffer.from("caf\xe9", "latin1")],
    ["is too large", "x".repeat(1024 * 1024 + 1)],
    ["has a bad extends", "---\nname: Ada\nextends: nobody\n---\ntext"],
  ])("never gives the personal persona for a repository one that %s", async (_, content) => {
    const personas = personasOver({ ...BOTH, "repo/agents/ada/profile.md": content });
    expect(await codeOf(personas.resolve("ada"))).toBe("invalid-persona");
    expect(await personas.list()).toMatchObject({
      personas: [],
      diagnostics: [{ code: "invalid-persona", severity: "warning" }],
    });
  });

  it("passes over a candidate that escapes, with a warning", async () => {
    const result = await personasOver({
      ...BOTH,
      "repo/agents/ada": link("../x"),
      "repo/x/SOUL.md": "canary",
    }).resolve("ada");
    expect(result).toMatchObject({ persona: { text: "personal" }, codes: ["persona-ignored"] });
  });
});

describe("selection", () => {
  const over = (personal, repository, env = {}) =>
    personasOver(
      {
        [HOME]: JSON.stringify({ profiles: { roots: ["agents"], defaultProfile: personal } }),
        [REPO]: JSON.stringify({ profiles: { roots: [], defaultProfile: repository } }),
        ...Object.fromEntries(
          ["a", "b", "c", "writer"].map((name) => [`home/.po/agents/${name}/SOUL.md`, name]),
        ),
      },
      { env },
    );

  it("starts on no persona where nothing names one", async () => expect(await over().textOf()).toBeNull());
  it("starts on the personal default", async () => expect(await over("a").textOf()).toBe("a"));
  it("lets a repository default replace a personal one", async () =>
    expect(await over("a", "b").textOf()).toBe("b"));
  it("lets an inherited PO_PROFILE win over a default", async () =>
    expect(await over("a", "b", { PO_PROFILE: "c" }).textOf()).toBe("c"));
  it("takes an empty PO_PROFILE as unset", async () =>
    expect(await over("a", "b", { PO_PROFILE: "" }).textOf()).toBe("b"));
  it("lets the request override them all", async () =>
    expect(await over("a", "b", { PO_PROFILE: "c" }).textOf("writer")).toBe("writer"));

  it("takes null as no persona, even beside a broken catalog", async () => {
    expect(await personasOver({ [REPO]: "[" }, { env: { PO_PROFILE: "a" } }).textOf(null)).toBeNull();
  });

  it("fails the launch for a default that does not exist, but only when it is the one used", async () => {
    const personas = over("a", "writter");
    expect((await failureOf(personas.resolve())).diagnostics).toMatchObject([
      { code: "profile-not-found", line: 1, hint: 'did you mean "writer"?' },
    ]);
    expect(await personas.textOf("b")).toBe("b");
    expect(await personas.list()).toMatchObject({ defaultProfile: "writter", codes: ["profile-not-found"] });
    expect((await over("absent", "a").check()).diagnostics).toMatchObject([
      { code: "profile-not-found", severity: "error" },
    ]);
  });

  it.each(["../agents/a", "a/", ".", "__proto__", "A"])(
    "takes %j as a name, never as a path",
    async (name) => {
      expect(await codeOf(over().resolve(name))).toBe("profile-not-found");
    },
  );
});
