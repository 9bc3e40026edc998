import { createHash } from "node:crypto";
import { failureOf, FOLDER, link, PNG } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { HOME, personasOver, REPO, ROOTS } from "./personas.fixture.ts";

const header = (...lines) => `---\n${lines.join("\n")}\n---\n`;
const agents = (files, options = {}) =>
  personasOver(
    {
      [REPO]: ROOTS,
      ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`repo/agents/${path}`, content])),
    },
    options,
  );

describe("persona text", () => {
  it("joins the non-empty files, trimmed, in the order profile.md, SOUL.md, AGENTS.md", async () => {
    expect(
      await agents({ "a/AGENTS.md": "\n three\n", "a/SOUL.md": "two", "a/profile.md": "one\n\n" }).textOf(
        "a",
      ),
    ).toBe("one\n\ntwo\n\nthree");
    expect(
      await agents({ "a/AGENTS.md": "three", "a/SOUL.md": " \n", "a/profile.md": "one" }).textOf("a"),
    ).toBe("one\n\nthree");
  });

  it("has a digest of its text alone, and null for what is absent", async () => {
    expect((await agents({ "a/SOUL.md": "text\n" }).resolve("a")).persona).toMatchObject({
      displayName: "a",
      description: null,
      icon: null,
      voice: null,
      integration: null,
      digest: createHash("sha256").update("text").digest("hex"),
    });
  });

  it("loads soul.md as SOUL.md, the exact spelling first", async () => {
    expect(
      await agents({ "a/soul.md": "lower", "a/Profile.MD": `${header("name: A")}one` }).textOf("a"),
    ).toBe("one\n\nlower");
    expect(
      await agents({ "a/SOUL.MD": "upper", "a/SOUL.md": "exact", "a/soul.md": "lower" }).textOf("a"),
    ).toBe("exact");
  });

  it("reads identity from profile.md alone, after a byte order mark", async () => {
    const { persona } = await agents({
      "a/profile.md": `\ufeff${header("name: 研究員 👩‍💻")}`,
      "a/SOUL.md": header("name: Other"),
    }).resolve("a");
    expect(persona).toMatchObject({
      name: "a",
      displayName: "研究員 👩‍💻",
      text: header("name: Other").trim(),
    });
  });

  it("fails to load where profile.md holds nothing but front matter", async () => {
    expect((await failureOf(agents({ "a/profile.md": header("name: A") }).resolve("a"))).message).toContain(
      "no text",
    );
  });

  it.each([
    ["UTF-16", Buffer.from("\ufefftext", "utf16le")],
    ["UTF-16 with no byte order mark", Buffer.from("text", "utf16le")],
    ["Latin-1", Buffer.from("caf\xe9", "latin1")],
  ])("names a file that is saved as %s, and says to save it as UTF-8", async (_, bytes) => {
    expect((await failureOf(agents({ "a/SOUL.md": bytes }).resolve("a"))).message).toMatch(
      /SOUL\.md.*save it as UTF-8/,
    );
  });

  it("traces the .md files of the folder that were not read", async () => {
    const { trace } = await agents({ "a/SOUL.md": "a", "a/NOTES.md": "b", "a/data.json": "" }).resolve("a");
    expect(trace.filter(({ kind }) => kind === "file")).toMatchObject([
      { name: "SOUL.md", outcome: "won" },
      { name: "NOTES.md", outcome: "skipped" },
    ]);
  });
});

it("shadows the configured voice field by field, and never its engine", async () => {
  const voice = { engine: "say", voice: "Karen", rate: 150 };
  const { personas } = await agents(
    { "a/profile.md": `${header("voice: { rate: 175, engine: x }")}a`, "b/SOUL.md": "b" },
    { voice },
  ).list();
  expect(personas.map((persona) => persona.voice)).toEqual([{ ...voice, rate: 175 }, voice]);
});

describe("the icon", () => {
  const withIcon = (files, icon = "icon.txt") =>
    agents({
      "a/profile.md": `${header("name: Ada", `icon: ${icon}`)}a`,
      "b/icon.png": PNG,
      ...files,
    }).resolve("a");
  const padded = (size) => Buffer.concat([PNG], size);

  it.each([
    ["png", PNG],
    ["jpeg", Buffer.from("\xff\xd8\xff\xe0", "latin1")],
    ["gif", Buffer.from("GIF89a")],
    ["webp", Buffer.from("RIFF\n\0\0\0WEBP")],
    ["png", padded(196_590)],
  ])("travels as a data: URL of image/%s, by its content", async (type, bytes) => {
    expect((await withIcon({ "a/icon.txt": bytes })).persona.icon).toBe(
      `data:image/${type};base64,${bytes.toString("base64")}`,
    );
  });

  it.each([
    ["is SVG", { "a/icon.png": "<svg/>" }, "icon.png"],
    ["is missing", {}, "icon.png"],
    ["is a folder", { "a/icon.png": FOLDER }, "icon.png"],
    ["is over 256 KiB once encoded", { "a/icon.png": padded(196_591) }, "icon.png"],
    ["is outside the folder", {}, "../b/icon.png"],
    ["links out of the folder", { "a/icon.png": link("../b/icon.png") }, "icon.png"],
  ])("is dropped where it %s, and the persona keeps its name", async (_, files, icon) => {
    expect(await withIcon(files, icon)).toMatchObject({
      persona: { displayName: "Ada", icon: null },
      diagnostics: [{ code: "icon-dropped", line: 3 }],
    });
  });
});

describe("include", () => {
  const including = (list, files = {}) =>
    agents({
      "a/profile.md": `${header("name: A", `include: ${list}`)}one`,
      "a/SOUL.md": "two",
      "b/SOUL.md": "canary",
      ...files,
    });

  it("appends files of the persona's folder, in order, each once", async () => {
    const result = await including("[z.md, sub/y.md, ./z.md, SOUL.md]", {
      "a/z.md": "z",
      "a/sub/y.md": "y",
    }).resolve("a");
    expect(result).toMatchObject({
      persona: { text: "one\n\ntwo\n\nz\n\ny" },
      codes: ["front-matter", "front-matter"],
    });
  });

  it.each(["absent.md", "../b/SOUL.md", ".env", "link.md", "/etc/hostname.md"])(
    "breaks the persona for %s",
    async (name) => {
      const failed = await failureOf(
        including(name, { "a/.env": "canary", "a/link.md": link(".env") }).resolve("a"),
      );
      expect(failed.code).toBe("invalid-persona");
    },
  );
});

describe("extends", () => {
  const chain = (length) =>
    Object.fromEntries(
      Array.from({ length: length + 1 }, (_, n) => [
        `p${n}/profile.md`,
        header("name: P", n ? `extends: p${n - 1}` : "") + n,
      ]),
    );

  it("puts the parent's text first, and takes its modelProfile and prefill as defaults, but not its identity or env", async () => {
    const result = await personasOver({
      [REPO]: "profiles: { roots: [agents], entries: { base: { persona: agents/x/base, env: { A: b } } } }",
      "repo/agents/x/base/profile.md": `${header("name: Base", "description: d", "modelProfile: m", "prefill: p")}first`,
      "repo/agents/a/profile.md": `${header("voice: { rate: 1 }", "extends: base", "prefill: own")}second`,
    }).resolve("a");
    expect(result).toMatchObject({
      persona: { text: "first\n\nsecond", displayName: "a", description: null },
      modelProfile: { name: "m" },
      prefill: { name: "own" },
    });
    expect(result.persona.env).toEqual({});
  });

  it("never reaches a persona of the other scope", async () => {
    const personas = personasOver({
      [REPO]: ROOTS,
      [HOME]: ROOTS,
      "home/.po/agents/p/SOUL.md": "canary",
      "repo/agents/a/profile.md": header("name: A", "extends: p"),
    });
    expect((await failureOf(personas.resolve("a"))).message).toContain("the repository does not have");
  });

  it("breaks a persona in a cycle", async () => {
    const files = {
      "a/profile.md": `${header("name: A", "extends: b")}a`,
      "b/profile.md": `${header("name: B", "extends: a")}b`,
    };
    expect((await failureOf(agents(files).resolve("a"))).message).toContain("cycle");
  });

  it("goes 8 levels deep and no further", async () => {
    expect(await agents(chain(9)).textOf("p8")).toBe("0 1 2 3 4 5 6 7 8".replaceAll(" ", "\n\n"));
    expect((await failureOf(agents(chain(9)).resolve("p9"))).message).toContain("limit of 8");
  });
});
