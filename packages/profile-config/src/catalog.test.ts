import { normalize } from "node:path";
import { failureOf } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { parseCatalog } from "./index.ts";

const scope = { name: "repository", base: "/r", configFolder: "/r/.po", boundary: null };
const parse = (text) => parseCatalog(text, scope, "PO_");
const withEntry = (entry) =>
  JSON.stringify({ profiles: { entries: { ada: { persona: "agents/ada", ...entry } } } });
async function refusal(text) {
  const failed = await failureOf(() => parse(text));
  expect(failed.diagnostics[0]).toMatchObject({
    code: "invalid-config",
    file: normalize("/r/.po/profiles.yaml"),
    line: expect.any(Number),
  });
  return failed.message;
}

describe("the shape of profiles.yaml", () => {
  it("reads the catalog form", () => {
    expect(
      parse(
        "profiles:\n  roots: [agents]\n  entries:\n    ada: { persona: agents/ada, env: { A: b } }\n  defaultProfile: ada",
      ),
    ).toMatchObject({
      roots: [{ value: "agents" }],
      entries: [{ name: "ada", persona: { value: "agents/ada" }, env: { A: "b" }, integration: null }],
      defaultProfile: { value: "ada" },
    });
  });

  it("reads the flat form, where even defaultProfile can name an entry", () => {
    const catalog = parse(
      "profiles:\n  ada: { persona: agents/ada }\n  defaultProfile: { persona: agents/d }",
    );
    expect([catalog.entries.map(({ name }) => name), catalog.defaultProfile]).toEqual([
      ["ada", "defaultProfile"],
      null,
    ]);
  });

  it.each([
    "",
    "# a comment",
    "profiles:",
    "profiles: { roots: , entries: }",
    "profiles: { roots: [], entries: {} }",
  ])("takes %j as empty", (text) => {
    expect(parse(text)).toMatchObject({ roots: [], entries: [], defaultProfile: null });
  });

  it("loads with only defaultProfile", () => {
    expect(parse("profiles: { defaultProfile: ada }").defaultProfile.value).toBe("ada");
  });

  it.each([
    ["allows only the profiles mapping", "profile: {}", 'did you mean "profiles"?'],
    ["says where roots belongs", "roots: [agents]", 'below a "profiles:" line'],
    [
      "allows only roots, entries and defaultProfile in catalog form",
      "profiles: { roots: [], defaultprofile: a }",
      'did you mean "defaultProfile"?',
    ],
    [
      "names the catalog's keys where a slip made it flat",
      "profiles: { root: [agents] }",
      "roots, entries and defaultProfile",
    ],
    ["wants roots as a list", "profiles: { roots: agents }", "roots: [agents]"],
    ["allows only persona, env and integration in an entry", withEntry({ envv: {} }), 'did you mean "env"?'],
    ["requires an entry's persona", withEntry({ persona: undefined }), 'has no "persona"'],
  ])("%s", async (_, text, expected) => {
    expect(await refusal(text)).toContain(expected);
  });

  it.each(["", " ", "/etc", "C:\\agents", "C:/agents", "\\\\host\\share", "~/agents"])(
    "refuses the persona path %j, which is not relative",
    async (persona) => {
      expect(await refusal(withEntry({ persona }))).toContain("relative path");
    },
  );

  it.each(["\r\n", "\r"])("reads lines that end in %j, after a comment too", (end) => {
    expect(parse(["# mine", "profiles:", "  defaultProfile: ada", ""].join(end)).defaultProfile.value).toBe(
      "ada",
    );
  });

  it.each([
    ["```yaml\nprofiles:\n  roots: []\n```", "```"],
    ["profiles:\n  roots: []\n  defaultProfile:\u00a0ada\n  entries: {}", "no-break"],
    ["profiles:\n\u00a0\u00a0roots: []", "no-break"],
    ["profiles:\n  defaultProfile\uff1aada", "full-width colon"],
    ["profiles:\n  ada:\n    persona: a\n    env:\n      COLOUR: #fff", "COLOUR is empty"],
    ["Profiles:\n  roots: []", 'did you mean "profiles"?'],
  ])("names the cause for %j, as people paste and type it", async (text, expected) => {
    expect(await refusal(text)).toContain(expected);
  });

  it("does not repeat a key that looks like a credential", async () => {
    expect(await refusal(withEntry({ "sk-fake-1a2b": null }))).not.toContain("fake");
    expect(await refusal("profiles: { a: { persona: a, env: { PASSWORD: abc,fake2 } } }")).not.toContain(
      "fake",
    );
  });
});

describe("env", () => {
  it("refuses a value that is not a string, with its place and the hint to quote it", async () => {
    const { diagnostics } = await failureOf(() =>
      parse("profiles:\n  ada:\n    persona: agents/ada\n    env:\n      PORT: 8080"),
    );
    expect(diagnostics).toMatchObject([
      {
        line: 5,
        column: 13,
        message: expect.stringContaining("PORT must be a string"),
        hint: "put the value in quotes",
      },
    ]);
  });

  it.each([
    ["a secret alias expression", { A: "x${secrets.PASSWORD}" }, "secret alias"],
    ["a name that is not portable", { "A-B": "" }, "portable"],
    ["a PO_ name", { PO_PROFILE: "a" }, "reserved"],
    ["a PO_ name in lower case", { po_profile: "a" }, "reserved"],
    ["a NUL", { A: "a\0" }, "NUL"],
  ])("refuses %s", async (_, env, expected) => {
    expect(await refusal(withEntry({ env }))).toContain(expected);
  });

  it("takes __proto__ and toString as ordinary names", () => {
    const [{ env }] = parse("profiles: { ada: { persona: a, env: { __proto__: a, toString: b } } }").entries;
    expect(Object.entries(env)).toEqual([
      ["__proto__", "a"],
      ["toString", "b"],
    ]);
  });
});

describe("integration", () => {
  const ORIGIN = "https://login.example.com";
  const secret = { credentialId: "id", field: "password", allowedOrigins: [ORIGIN] };
  const valid = {
    provider: "p",
    organizationId: "o",
    mailboxId: "m",
    credentialRef: "c",
    secrets: { PASSWORD: secret },
  };
  const text = (changes) => withEntry({ integration: { ...valid, ...changes } });

  it("binds one provider, with an optional browser and possibly no secrets", () => {
    const browser = { profileName: "worker", allowedOrigins: [ORIGIN, "http://localhost:8080"] };
    expect(parse(text({ browser })).entries[0].integration).toEqual({ ...valid, browser });
    expect(parse(text({ secrets: {} })).entries[0].integration.secrets).toEqual({});
  });

  it.each(Object.keys(valid))("requires %s", async (key) => {
    expect(await refusal(text({ [key]: undefined }))).toContain(`has no "${key}"`);
  });

  it.each([
    `${ORIGIN}/`,
    `${ORIGIN}/path`,
    "https://*.example.com",
    "https://user@example.com",
    "ftp://example.com",
    "example.com",
    `${ORIGIN}:443`,
    "https://EXAMPLE.com",
  ])("refuses the inexact origin %s", async (origin) => {
    expect(await refusal(text({ secrets: { A: { ...secret, allowedOrigins: [origin] } } }))).toContain(
      "exact HTTP(S) origin",
    );
  });

  it.each([
    ["unknown metadata", { apiKey: "x" }, "unknown key"],
    ["a secret's value", { secrets: { A: { ...secret, value: "x" } } }, "unknown key"],
    ["an alias in lower case", { secrets: { password: secret } }, "uppercase"],
    ["a secret with no origin", { secrets: { A: { ...secret, allowedOrigins: [] } } }, "must not be empty"],
    [
      "a browser profile that is a path",
      { browser: { profileName: "../x", allowedOrigins: [ORIGIN] } },
      "not a path",
    ],
    ["a browser with no origin", { browser: { profileName: "x", allowedOrigins: [] } }, "must not be empty"],
    [
      "a browser that lacks a secret's origin",
      { browser: { profileName: "x", allowedOrigins: ["https://example.com"] } },
      "not among the browser's",
    ],
  ])("refuses %s", async (_, changes, expected) => {
    expect(await refusal(text(changes))).toContain(expected);
  });
});
