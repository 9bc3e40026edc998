import { error, throwIfAny } from "@po-profiles/profile-diagnostics";
import { schemaProblems, type Validator } from "./schema-problems.ts";

/** Holds a caller's argument to a schema. Throws `invalid-option`. */
export function assertArgument(validator: Validator<unknown>, value: unknown, name: string): void {
  if (validator(value)) return;
  throwIfAny(schemaProblems(validator, undefined, name).map((problem) => error("invalid-option", problem)));
}
