import { expect, it } from "vitest";
import { promptWith } from "./system-prompt.ts";

function piPrompt(appendSystemPrompt = "", context = "") {
  const systemPrompt = `Be concise in your responses\n<addendum>\n${appendSystemPrompt}\n</addendum>\n${context}`;
  return { systemPrompt, systemPromptOptions: { appendSystemPrompt } };
}

it("appends a persona that merely occurs inside one of Pi's sentences", () => {
  expect(promptWith(piPrompt(), "Be concise", null)).toMatch(/\n\nBe concise$/);
});

it("does not repeat a persona that the prompt has already", () => {
  const event = piPrompt("You are Ada.\nYou count.");
  expect(promptWith(event, "You are Ada.\nYou count.", null)).toBe(event.systemPrompt);
});

it("keeps a persona's text literal", () => {
  expect(promptWith(piPrompt("old $&"), "$& $1 ${X}", "old $&")).toMatch(
    /<addendum>\n<\/addendum>\n\n\n\$& \$1 \$\{X\}$/,
  );
});

it("takes a launched persona out of the command line's addition alone", () => {
  const event = piPrompt("Be kind.", "You are Ada.\n");
  expect(promptWith(event, null, "You are Ada.")).toBe(event.systemPrompt);
});
