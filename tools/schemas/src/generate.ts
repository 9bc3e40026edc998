// Run in a package: turns each `schemas/NAME.schema.json` into `generated/NAME.js` and its types.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { build } from "esbuild";
import { compile } from "json-schema-to-typescript";
import { rewriteErrors } from "./rewrite-errors.ts";

interface TitledSchema {
  readonly title: string;
}

const SUFFIX = ".schema.json";

/** The validator embeds its schema, and needs none of what is there for editors and for the types. */
function withoutDocumentation(schema: TitledSchema): object {
  const isForPeople = (key: string, value: unknown): boolean =>
    key === "examples"
      ? Array.isArray(value)
      : ["description", "title", "tsType", "$schema"].includes(key) && typeof value === "string";
  return JSON.parse(
    JSON.stringify(schema, (key, value: unknown) => (isForPeople(key, value) ? undefined : value)),
  ) as object;
}

async function writeValidator(name: string, schema: TitledSchema): Promise<void> {
  const ajv = new Ajv({
    code: { source: true, esm: true },
    allErrors: true,
    messages: false,
    // A definition becomes a function of its own, which a launch compiles only if its file uses it.
    inlineRefs: false,
    // Errors then carry their schema, whose annotations word the message.
    verbose: true,
    allowUnionTypes: true,
    strictTypes: false,
    keywords: ["errorMessage", "x-hint", "x-refused", "x-code", "tsType"],
  });
  ajv.addSchema(withoutDocumentation(schema), name);
  const code = standalone.default(ajv, { [`is${schema.title}`]: name });
  const contents = rewriteErrors(code);
  // Its module output still calls `require` for a few helpers, so they are bundled in.
  await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    format: "esm",
    outfile: `generated/${name}.js`,
  });
}

async function writeTypes(name: string, schema: TitledSchema): Promise<void> {
  const types = await compile(schema, schema.title, {
    bannerComment: "",
    format: false,
    ignoreMinAndMaxItems: true,
    unreachableDefinitions: true,
  });
  writeFileSync(
    `generated/${name}.d.ts`,
    `import type { Validator } from "@po-profiles/profile-formats";\n${types}\n` +
      `export declare const is${schema.title}: Validator<${schema.title}>;\n`,
  );
}

rmSync("generated", { recursive: true, force: true });
mkdirSync("generated");
for (const file of readdirSync("schemas").filter((name) => name.endsWith(SUFFIX))) {
  const schema = JSON.parse(readFileSync(`schemas/${file}`, "utf8")) as TitledSchema;
  const name = file.slice(0, -SUFFIX.length);
  await writeValidator(name, schema);
  await writeTypes(name, schema);
}
