// Bundles the server, its page, its personas and its model profile into `dist/chat-server.mjs`, or the file given.
import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { build } from "esbuild";
import { models, page, personas } from "./shipped.mjs";

/** The code of a `{ files }` source that holds what a `{ dir }` source does. */
function embed({ dir }) {
  const entries = readdirSync(dir, { recursive: true })
    .filter((path) => statSync(join(dir, path)).isFile())
    .map((path) => {
      const bytes = readFileSync(join(dir, path));
      const code = isUtf8(bytes)
        ? JSON.stringify(String(bytes))
        : `Buffer.from("${bytes.toString("base64")}", "base64")`;
      return `${JSON.stringify(path.replaceAll(sep, "/"))}: ${code}`;
    });
  return `{ files: { ${entries.join(", ")} } }`;
}

const contents = `
  export const personas = ${embed(personas)};
  export const models = ${embed(models)};
  export const page = ${JSON.stringify(page)};`;

await build({
  entryPoints: [join(import.meta.dirname, "server.mjs")],
  outfile: process.argv[2] ?? join(import.meta.dirname, "dist/chat-server.mjs"),
  bundle: true,
  minify: true,
  format: "esm",
  platform: "node",
  plugins: [
    { name: "embed", setup: (bundler) => bundler.onLoad({ filter: /shipped\.mjs$/ }, () => ({ contents })) },
  ],
});
