const HELPERS =
  "function append(all, more) { all ??= []; for (const one of more) all.push(one); return all; }" +
  "function problem(instancePath, keyword, params, parentSchema, data, propertyName) { return { instancePath, keyword, params, parentSchema, data, propertyName }; }";

/** What to replace in ajv's code, and what would be left of it if a new ajv wrote it otherwise. */
const REWRITES: readonly (readonly [pattern: RegExp, replacement: string, leftOver: RegExp])[] = [
  // ajv copies the whole error list at each failed reference, which is quadratic in a large broken file.
  [/vErrors\.concat\((\w+\.errors)\)/g, "append(vErrors, $1)", /\.concat\s*\(/],
  // Most of the code builds errors, and every launch parses it. What we never read is left out.
  [
    /if\(vErrors === null\)\{vErrors = \[(\w+)\];\}else \{vErrors\.push\(\1\);\}/g,
    "vErrors = append(vErrors, [$1]);",
    /\.push\s*\(/,
  ],
  [/schemaPath:"[^"]*",/g, "", /\bschemaPath\b/],
  [/,schema:(?:"(?:[^"\\]|\\.)*"|[^,]*)(?=,parentSchema:)/g, "", /[,{]\s*schema\s*:/],
  [
    /(?<=const err\d+ = )\{(?:instancePath:)?(instancePath.*?),keyword:("[^"]+"),params:(\{.*?\}),parentSchema:([^,]+),(?:data:)?(\w+)(?:,propertyName:(\w+))?\}(?=;)/g,
    "problem($1,$2,$3,$4,$5,$6)",
    /\bkeyword\s*:/,
  ],
  [
    /const (err\d+) = (\{\}|problem\(.*?\));vErrors = append\(vErrors, \[\1\]\);/g,
    "vErrors = append(vErrors, [$2]);",
    /const err\d/,
  ],
];

/** Makes a generated validator's error handling linear and short. Throws where a rewrite no longer matches. */
export function rewriteErrors(generated: string): string {
  const rewritten = REWRITES.reduce((code, [pattern, replacement, leftOver]) => {
    const result = code.replaceAll(pattern, replacement);
    if (leftOver.test(result))
      throw new Error(`ajv's output has changed: ${pattern} leaves ${leftOver} in it`);
    return result;
  }, generated);
  return `${rewritten}\n${HELPERS}`;
}
