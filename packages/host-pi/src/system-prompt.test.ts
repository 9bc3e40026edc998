import { expect, it } from "vitest";
import { addPersona, addPersonaToReplacement } from "./system-prompt.ts";

function sectionsWith(text, addendum) {
  const messages = [{ role: "system", sections: { addendum: `<addendum>\n${addendum}\n</addendum>` } }];
  addPersona(messages, text);
  return Object.values(messages[0].sections);
}

it("appends a persona that merely occurs inside a sentence of the prompt", () => {
  expect(sectionsWith("Be concise", "Be concise in your responses").at(-1)).toBe("Be concise");
});

it("does not repeat a persona that --append-system-prompt has added", () => {
  expect(sectionsWith("You are Ada.\nYou count.", "You are Ada.\nYou count.")).toHaveLength(1);
});

it("gives a system prompt to a conversation that starts without one", () => {
  const messages = [{ role: "user", content: "Hello" }];
  addPersona(messages, "You are Ada.");
  expect(messages).toMatchObject([{ role: "system", content: "You are Ada." }, { role: "user" }]);
});

it("adds the persona to a replaced prompt once, however often a run starts over", () => {
  const options = { forceSystemPrompt: "Mine." };
  for (let start = 0; start < 2; start += 1) addPersonaToReplacement(options, "$& You are Ada.");
  expect(options.forceSystemPrompt).toBe("Mine.\n\n$& You are Ada.");
});
