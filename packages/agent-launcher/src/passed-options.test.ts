import { expect, it } from "vitest";
import { optionValues, passedFlags, passedOptions, withoutOptions } from "./passed-options.ts";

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
