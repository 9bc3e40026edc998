import { example, runProcess, type TreeSpec } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { PACKAGE } from "../installed.ts";
import { OWN_MODEL, PERSONA, PERSONAL_RULE, PROFILE_MODEL, userOf } from "./agents.fixture.ts";
import { ANSWER, QUESTION } from "./model-server.fixture.ts";

const WITH_MODEL_AND_EXAMPLE = {
  ...example("home/.po/prefills", "note"),
  "home/.po/agents/ada/profile.md": "---\nname: Ada\nmodelProfile: capped\nprefill: note\n---\n",
  "home/.po/models/capped.yaml": `{ id: capped, backend: anthropic, model: ${PROFILE_MODEL}, max_tokens: 31000 }`,
};

async function userWithExtension(more: TreeSpec = {}) {
  const user = await userOf("pi", more);
  expect((await runProcess(["pi", "install", PACKAGE], user.options)).status).toBe(0);
  return user;
}

const EITHER_WAY = [
  ["with", userWithExtension],
  ["without", (files: TreeSpec) => userOf("pi", files)],
] as const;

it.each(EITHER_WAY)(
  "sends the persona once, with its model profile and example, %s pi install",
  async (_, open) => {
    const { ask } = await open(WITH_MODEL_AND_EXAMPLE);
    const { text, body, stderr } = await ask();
    expect(text.split(PERSONA)).toHaveLength(2);
    expect(text).toContain(PERSONAL_RULE);
    expect(text).toContain("Answer of note");
    expect([body.model, body.max_tokens]).toEqual([PROFILE_MODEL, 31_000]);
    expect(stderr).toMatch(/^persona: ada .*\n$/);
  },
);

it("lets the flags win over what the extension would apply", async () => {
  const { ask } = await userWithExtension({
    ...WITH_MODEL_AND_EXAMPLE,
    "home/.po/models/other.yaml": `{ id: other, backend: anthropic, model: ${OWN_MODEL} }`,
  });
  const { text, model } = await ask(["--model-profile", "other", "--no-prefill"]);
  expect([model, text.includes("Answer of note")]).toEqual([OWN_MODEL, false]);
  const { text: bare } = await ask(["--no-profile", "--prefill", "note"]);
  expect([bare.includes(PERSONA), bare.includes("Answer of note")]).toEqual([false, true]);
});

it.each(EITHER_WAY)("trusts a repository for one run %s pi install", async (_, open) => {
  const { ask, launch } = await open({
    "repo/.po/profiles.yaml": "profiles: { entries: { team: { persona: agents/team, env: { TONE: dry } } } }",
    "repo/agents/team/SOUL.md": "You speak for the team.",
  });
  expect((await ask(["--profile", "team", "--trust"])).text.split("You speak for the team.")).toHaveLength(2);
  expect((await launch(["--profile", "team"], ["-p", QUESTION])).stderr).toContain("approval-required");
});

it("lets /profile replace the launched persona", async () => {
  const { open, server } = await userWithExtension({
    "home/.po/agents/bob/SOUL.md": "You are Bobbin.",
  });
  const terminal = open([], ["/profile bob"]);
  await terminal.waitFor("Reloaded");
  terminal.type(QUESTION);
  terminal.press("Enter");
  await terminal.waitFor(ANSWER);
  const { text } = server.turn();
  expect(["You are Bobbin.", PERSONAL_RULE, PERSONA].map((part) => text.includes(part))).toEqual([
    true,
    true,
    false,
  ]);
});

it("changes a resumed conversation's persona only for a flag", async () => {
  const { ask } = await userWithExtension({ "home/.po/agents/bob/SOUL.md": "You are Bobbin." });
  const personasIn = ({ text }: { text: string }) =>
    [PERSONA, "You are Bobbin."].filter((each) => text.includes(each));
  await ask(["--profile", "bob"]);
  expect(personasIn(await ask([], ["--continue"]))).toEqual(["You are Bobbin."]);
  expect(personasIn(await ask(["--profile", "ada"], ["--continue"]))).toEqual([PERSONA]);
  expect(personasIn(await ask(["--no-profile"], ["--continue"]))).toEqual([]);
});
