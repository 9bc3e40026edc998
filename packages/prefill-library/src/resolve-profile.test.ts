import { example, FOLDER, realTree, spyOn, slashed } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { resolveProfile } from "./index.ts";

const BINDINGS = [
  { id: "b-00000001", profileId: "provider", provider: "p", model: null },
  { id: "b-00000002", profileId: "model", provider: "p", model: "m" },
];
const config = (changes = {}) => ({
  "lib/config.json": JSON.stringify({
    schemaVersion: 2,
    defaultProfileId: "default",
    bindings: BINDINGS,
    ...changes,
  }),
});
const choose = (profileId) => ({ choice: { kind: "profile", profileId } });
const failed = (category, code, profileId = null) => ({
  status: "failed",
  diagnostic: { category, code, profileId, candidateOrdinal: null },
});
const selected = (source, id) => ({ status: "selected", source, profile: { id } });

function resolve(options, spec = {}, calls = []) {
  const tree = realTree(
    Object.assign(
      config(),
      ...["chosen", "model", "provider", "default"].map((id) => example("lib", id)),
      spec,
    ),
  );
  const fs = spyOn(tree.fs, (call, path) => calls.push(`${call} ${path}`));
  return resolveProfile({
    libraryRoot: tree.path("lib"),
    environment: {},
    choice: { kind: "unset" },
    model: { provider: "p", id: "m" },
    fs,
    ...options,
  });
}

describe("off", () => {
  it.each([
    [
      "the environment, keeping a valid choice",
      { environment: { PI_PREFILL_OFF: "1" }, ...choose("x") },
      "environment",
      "x",
    ],
    [
      "the environment, dropping an invalid choice",
      { environment: { PI_PREFILL_OFF: "1" }, ...choose("../x") },
      "environment",
      null,
    ],
    [
      "the environment before the choice",
      { environment: { PI_PREFILL_OFF: "1" }, choice: { kind: "off" } },
      "environment",
      null,
    ],
    ["the choice", { choice: { kind: "off" } }, "choice", null],
    [
      "the choice, beside an invalid variable",
      { environment: { PI_PREFILL_OFF: "yes" }, choice: { kind: "off" } },
      "choice",
      null,
    ],
  ])("comes from %s, without reading anything", async (_, options, source, retainedProfileId) => {
    const calls = [];
    expect([await resolve(options, {}, calls), calls]).toEqual([
      { status: "off", source, retainedProfileId },
      [],
    ]);
  });

  it.each([undefined, "", "0"])("is not forced by PI_PREFILL_OFF=%j", async (PI_PREFILL_OFF) => {
    expect((await resolve({ environment: { PI_PREFILL_OFF } })).status).toBe("selected");
  });

  it("blocks new selections for any other value", async () => {
    expect(await resolve({ environment: { PI_PREFILL_OFF: "true" }, ...choose("chosen") })).toEqual(
      failed("configuration", "environment-invalid"),
    );
  });
});

it.each([
  [
    "selects an explicit profile, whatever the default",
    choose("chosen"),
    config({ defaultProfileId: "absent" }),
    selected("choice", "chosen"),
  ],
  [
    "prefers a model rule to a provider rule",
    {},
    {},
    { ...selected("binding", "model"), bindingId: "b-00000002" },
  ],
  [
    "uses the provider rule for another model",
    { model: { provider: "p", id: "M" } },
    {},
    { ...selected("binding", "provider"), bindingId: "b-00000001" },
  ],
  [
    "compares a provider as written",
    { model: { provider: "P", id: "m" } },
    {},
    selected("default", "default"),
  ],
  ["matches no rule without a model", { model: null }, {}, selected("default", "default")],
  [
    "gives none where there is no default",
    { model: null },
    config({ defaultProfileId: null }),
    { status: "none" },
  ],
  ["never falls back from an invalid identifier", choose("../x"), {}, failed("identity", "invalid-id")],
  [
    "does not repeat why an explicit profile is unavailable",
    choose("chosen"),
    { "lib/chosen/user.md": "" },
    failed("catalog", "profile-unavailable", "chosen"),
  ],
  [
    "replaces an unavailable bound profile with nothing",
    {},
    { "lib/model/user.md": "" },
    failed("configuration", "binding-profile-unavailable", "model"),
  ],
  [
    "replaces an unavailable default with nothing",
    { model: null },
    config({ defaultProfileId: "absent" }),
    failed("configuration", "default-profile-unavailable", "absent"),
  ],
  [
    "is blocked by a malformed configuration, even for an explicit profile",
    choose("chosen"),
    { "lib/config.json": "{" },
    failed("configuration", "invalid-json"),
  ],
])("%s", async (_, options, spec, expected) => {
  expect(await resolve(options, spec)).toMatchObject(expected);
});

it("is blocked by an unusable catalog even where it would give none, and reports the configuration first", async () => {
  const crowd = Object.fromEntries(Array.from({ length: 97 }, (_, index) => [`lib/x${index}`, FOLDER]));
  expect(await resolve({ model: null }, { ...crowd, ...config({ defaultProfileId: null }) })).toEqual(
    failed("catalog", "candidate-limit-exceeded"),
  );
  expect(await resolve({}, { ...crowd, "lib/config.json": "{" })).toEqual(
    failed("configuration", "invalid-json"),
  );
});

it("opens the chosen example's files twice, no other's, and writes nothing", async () => {
  const calls = [];
  await resolve(choose("chosen"), {}, calls);
  const files = ["chosen/profile.json", "chosen/user.md", "chosen/assistant.md"];
  expect(
    calls.filter((call) => call.startsWith("open")).map((call) => slashed(call).split("/lib/")[1]),
  ).toEqual(["config.json", ...files, ...files]);
  expect(calls.filter((call) => /^(?:write|mkdir|rename|rm)/.test(call))).toEqual([]);
});
