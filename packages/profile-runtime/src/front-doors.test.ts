// A package that is used alone must give the answer that the runtime gives.
import { readPersona } from "@po-profiles/persona-identity";
import { loadConfig } from "@po-profiles/profile-config";
import { readConfined } from "@po-profiles/profile-confinement";
import { resolvePersona } from "@po-profiles/profile-discovery";
import { codeOf, link, placesIn } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { catalog, persona, REPO, runtimeOver } from "./runtime.fixture.ts";

const FILES = {
  [REPO]: catalog({
    roots: ["agents"],
    defaultProfile: "ada",
    entries: { armed: { persona: "agents/ada", env: { A: "a" } } },
  }),
  "repo/agents/ada/profile.md": persona({ tools: ["read"] }, "You are Ada."),
};

it("resolvePersona gives the runtime's persona, and approves nothing by itself", async () => {
  const { tree, resolve } = runtimeOver(FILES);
  expect((await resolvePersona(placesIn(tree))).value.persona).toEqual((await resolve()).persona);
  expect(await codeOf(resolvePersona({ ...placesIn(tree), profile: "armed" }))).toBe("approval-required");
});

it("readPersona gives the text and the tool limits that the runtime finds in the folder", async () => {
  const { tree, resolve } = runtimeOver(FILES);
  const { text, allows } = (await resolve({ profile: "ada" })).persona;
  expect((await readPersona({ dir: tree.path("repo/agents/ada") })).value).toMatchObject({ text, allows });
});

it("loadConfig gives the default that the runtime goes by", async () => {
  const { tree, list } = runtimeOver(FILES);
  const { defaultProfile } = await list();
  expect((await loadConfig(placesIn(tree))).value.at(-1)).toMatchObject({
    scope: "repository",
    defaultProfile,
  });
});

it("readConfined follows no link out of its folder", () => {
  const { tree } = runtimeOver({
    "repo/own.md": "own",
    "repo/out.md": link("/private.md"),
    "private.md": "x",
  });
  const read = (path) => new TextDecoder().decode(readConfined({ root: tree.path("repo"), path }));
  expect(read("own.md")).toBe("own");
  expect(() => read("out.md")).toThrow("leads outside");
});
