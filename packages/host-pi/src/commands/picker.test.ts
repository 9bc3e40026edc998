import { expect, it } from "vitest";
import { openPicker } from "./picker.ts";

const KEYS = {
  "\r": "tui.select.confirm",
  "\x1b": "tui.select.cancel",
  "\x1b[B": "tui.select.down",
  "\x7f": "tui.editor.deleteCharBackward",
  "\x17": "tui.editor.deleteWordBackward",
};
const OPTIONS = [
  { value: "a", label: "writer" },
  { value: "b", label: "reviewer", isCurrent: true },
  { value: "c", label: "tester" },
];

function press(options, ...inputs) {
  const answers = [];
  const host = {
    theme: { fg: (_colour, text) => text },
    keys: { matches: (data, key) => KEYS[data] === key },
  };
  const picker = openPicker("Title", options, host, (value) => answers.push(value));
  for (const data of inputs) picker.handleInput(data);
  return { answers, render: picker.render };
}

it.each([
  ["opens on the current option", ["\r"], ["b"]],
  ["stops at the end of the list", ["\x1b[B", "\x1b[B", "\r"], ["c"]],
  ["returns to the current option once the search is deleted", ["tes", "\x17", "w", "\x7f", "\r"], ["b"]],
  ["chooses nothing while nothing matches", ["zzzz", "\r"], []],
  ["cancels", ["w", "\x1b"], [undefined]],
  ["takes a paste, whose line break chooses nothing", ["\x1b[200~test\r\x1b[201~", "\r"], ["c"]],
  ["takes letters that the terminal reports by code", ["\x1b[119u", "\x1b[27;2;82~", "\r"], ["a"]],
  ["takes no other key for text", ["\x1b[D", "\x1b[119;5u", "\x1b[57376u", "\t", "\r"], ["b"]],
])("%s", (_rule, inputs, answers) => {
  expect(press(OPTIONS, ...inputs).answers).toEqual(answers);
});

it.each([1, 2, 9, 40])("stays inside a terminal of %i columns, with wide characters too", (width) => {
  const lines = press([{ value: "a", label: "猫".repeat(99), hint: "猫".repeat(999) }], "猫").render(width);
  expect(Math.max(...lines.map((line) => line.replaceAll("猫", "..").length))).toBe(width);
});

it("allows a column for each letter of a cluster, as Pi does", () => {
  const row = press([{ value: "a", label: "क्ष".repeat(99) }])
    .render(40)
    .find((line) => line.includes("→"));
  expect(row.match(/[कष]/g).length).toBeLessThan(40);
});

it("keeps its height while the matches change", () => {
  const options = [...OPTIONS, { value: "d", label: "poet", hint: "word ".repeat(99), note: "Tools: all" }];
  const heights = ["", "poet", "zzzz"].map((words) => press(options, words).render(40).length);
  expect(new Set(heights).size).toBe(1);
});
