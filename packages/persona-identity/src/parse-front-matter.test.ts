import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseFrontMatter } from "./parse-front-matter.ts";

const parse = (text) => parseFrontMatter(text, "profile.md");
const CLEAN = "---\nname: Rhea\nvoice:\n  rate: 175\n---\nBody";

describe("an identity block", () => {
  it.each([
    ["clean", CLEAN, "Body"],
    ["with CRLF", CLEAN.replaceAll("\n", "\r\n"), "Body"],
    ["with lone CRs", CLEAN.replaceAll("\n", "\r"), "Body"],
    ["with mixed line ends", CLEAN.replace("175\n", "175\r\n"), "Body"],
    ["with a space after each fence", CLEAN.replaceAll("---", "--- \t"), "Body"],
    ["with the closing fence at the end of the file", CLEAN.replace("\nBody", ""), ""],
    ["before a body with a rule in it", `${CLEAN}\n---\nMore`, "Body\n---\nMore"],
  ])("is recognised and removed when it is %s", (_, text, body) => {
    expect(parse(text)).toMatchObject({ header: { name: "Rhea", voice: { rate: 175 } }, body, warnings: [] });
  });

  it.each(["name: Ada", "icon: a.png", "voice: { rate: 1 }"])("needs no more than %s", (line) => {
    expect(parse(`---\n${line}\n---\nBody`).body).toBe("Body");
  });

  it("ends only at a whole line of ---", () => {
    expect(parse("---\nname: Ada --- reviewer\n---\nBody").header.name).toBe("Ada --- reviewer");
  });

  it("ignores other tools' keys, but warns of a misspelling of ours", () => {
    const { warnings } = parse("---\nname: Ada\nmodel: opus\ntools: [a]\nmodel_profile: x\n---\n");
    expect(warnings).toMatchObject([{ line: 5, hint: 'did you mean "modelProfile"?' }]);
  });

  it.each([
    ["tool: [read]", 'did you mean "tools"?'],
    ["extend: base", 'did you mean "extends"?'],
    ["disallowedTools: Bash", "list what it may use under tools"],
  ])("warns that %s sets no limit", (line, hint) => {
    expect(parse(`---\nname: Ada\n${line}\n---\n`).warnings).toMatchObject([{ line: 3, hint }]);
  });

  it.each(["name: Ada", "name: a: b"])("is refused where extends is unusable, beside %s", (line) => {
    expect(() => parse(`---\n${line}\nextends: [base]\n---\n`)).toThrow("extends");
  });

  it("loses only an unusable field, with a warning", () => {
    const { header, warnings } = parse(
      "---\nname: 7\ndescription: Kept\nvoice: { voice: Karen, rate: fast }\n---\n",
    );
    expect(header).toEqual({ description: "Kept", voice: { voice: "Karen" } });
    expect(warnings).toMatchObject([
      { code: "front-matter", line: 2 },
      { code: "front-matter", line: 4 },
    ]);
  });

  it("can never override the engine", () => {
    const { header, warnings } = parse("---\nvoice: { engine: other, rate: 1 }\n---\n");
    expect([header.voice, warnings.length]).toEqual([{ rate: 1 }, 1]);
  });

  it("is refused past 64 KiB, by a message that names the limit", () => {
    expect(() => parse(`---\nname: ${"a".repeat(65_536)}\n---\n`)).toThrow("64 KiB");
  });
});

describe("anything else stays in the text, byte for byte", () => {
  it.each([
    ["is not on the very first line", "\n---\nname: Ada\n---\nBody", 1],
    ["is not closed", "---\nname: Ada\nBody", 1],
    ["has an unquoted colon", "---\nname: Ada\ndescription: Use for: reviews\n---\nBody", 3],
    ["has name twice", "---\nname: Ada\nname: Bea\n---\nBody", 3],
    ["is not a mapping", "---\nname:Ada\n---\nBody", 2],
    ["has no key that makes it front matter", "---\ndescription: Ada\nmodel: base\n---\nBody", 1],
    ["is opened by ---js, which is not evaluated", "---js\n{ name: process.exit(1) }\n---\nBody", 1],
    ["has fences that a word processor turned into dashes", "—\nname: Ada\n—\nBody", 1],
  ])("with a warning, where the block %s", (_, text, line) => {
    const { header, body, warnings } = parse(text);
    expect([header, body]).toEqual([{}, text]);
    expect(warnings).toMatchObject([
      { code: "front-matter", file: "profile.md", line, hint: expect.any(String) },
    ]);
  });

  it.each(["---\ndescription: Use for: audits", "<<<<<<< HEAD\n---\nname: Ada"])(
    "but for its limits, parent and model profile, after %j",
    (start) => {
      const text = `${start}\ntools: [read]\nextends: base\nmodelProfile: local\n---\nBody`;
      const { header, meta, body, warnings } = parse(text);
      expect([header, meta, body, warnings.length]).toEqual([
        { extends: "base", modelProfile: "local" },
        { tools: ["read"] },
        text,
        1,
      ]);
    },
  );

  it.each(["---\nYou are Ada.\n", "---\nYou are Ada.\n---\nBe brief.", "---\n---\nBody", "Plain text"])(
    "with no warning, for prose such as %j",
    (text) => {
      expect(parse(text)).toMatchObject({ body: text, warnings: [] });
    },
  );

  it("whatever it is made of", () => {
    const line = fc.oneof(
      fc.constantFrom("---", "--- ", "", "a: b", "- x", "? [", "title: x", "...", "\r"),
      fc.string({ unit: "binary" }),
    );
    fc.assert(
      fc.property(fc.array(line), (lines) => {
        const text = `---\n${lines.join("\n")}`;
        fc.pre(!/name|icon|voice/.test(text));
        expect(parse(text).body).toBe(text);
      }),
      { seed: 2, numRuns: 500 },
    );
  });
});
