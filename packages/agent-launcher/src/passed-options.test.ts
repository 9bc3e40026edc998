import { expect, it } from "vitest";
import {
  optionValues,
  passedFlags,
  passedLists,
  passedOptions,
  passedWords,
  withoutOptions,
} from "./passed-options.ts";

const MODEL = ["--model", "-m"];

it.each([["--model", "x"], ["--model=x"], ["-m", "x"], ["-mx"], ["-m=x"]])(
  "finds and removes an option written as %s",
  (...written) => {
    const args = ["before", ...written, "after"];
    expect(optionValues(args, MODEL)).toEqual(["x"]);
    expect(withoutOptions(args, passedOptions(args, MODEL))).toEqual(["before", "after"]);
  },
);

it("takes neither a longer name nor one with no value for the option", () => {
  expect(optionValues(["--models", "x", "--model"], MODEL)).toEqual([]);
});

it("takes all that follows -- for text", () => {
  const args = ["-a", "--", "--model", "x", "-na"];
  expect(optionValues(args, MODEL)).toEqual([]);
  expect(passedFlags(args, ["-a", "-na"])).toEqual(["-a"]);
});

it("takes the words after a list's first value for more values, unless that was joined by =", () => {
  const args = ["--tools", "a", "b", "-p", "--tools=c", "question"];
  const lists = passedLists(args, "--tools");
  expect(lists.map(({ value }) => value)).toEqual(["a,b", "c"]);
  expect(withoutOptions(args, lists)).toEqual(["-p", "question"]);
});

it("does not take an option's value for a subcommand", () => {
  expect(passedWords(["-m", "resume", "--json", "exec", "--", "text"], MODEL)).toEqual(["exec"]);
});
