import { expect, it } from "vitest";
import { rewriteErrors } from "./rewrite-errors.ts";

it.each([
  "errs = errs.concat(validate1.errors)",
  "if (vErrors === null) { vErrors = [err0]; } else { vErrors.push(err0); }",
  'const err0 = { schemaPath: "#/type" };',
  "const err0 = { keyword, schema: schema1, parentSchema };",
])("fails the build if ajv starts to write %s", (code) => {
  expect(() => rewriteErrors(code)).toThrow("ajv's output has changed");
});
