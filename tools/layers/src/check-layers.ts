import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Manifest {
  readonly nx?: { readonly tags?: readonly string[] };
}

const IMPORT = /(?:from |import\()"@po-profiles\/([a-z-]+)/g;

/**
 * Each import that breaks the layers. A package imports only from a lower `layer:N` than its own, and one that is
 * tagged `adapter` only from those that are tagged `for-adapters`.
 */
export function layerProblems(packages: string): string[] {
  const tags = new Map(
    readdirSync(packages).map((name) => {
      const manifest = JSON.parse(readFileSync(join(packages, name, "package.json"), "utf8")) as Manifest;
      return [name, manifest.nx?.tags ?? []];
    }),
  );
  // A package without a layer gets NaN, which is lower and higher than nothing.
  const layerOf = (name: string): number =>
    Number(
      tags
        .get(name)
        ?.find((tag) => tag.startsWith("layer:"))
        ?.slice("layer:".length),
    );
  const mayImport = (name: string, other: string): boolean =>
    layerOf(other) < layerOf(name) &&
    (!tags.get(name)?.includes("adapter") || tags.get(other)?.includes("for-adapters") === true);

  return [...tags.keys()].flatMap((name) =>
    readdirSync(join(packages, name, "src"), { recursive: true, encoding: "utf8" })
      .filter((file) => /(?<!\.test|\.fixture)\.ts$/.test(file))
      .flatMap((file) =>
        [...readFileSync(join(packages, name, "src", file), "utf8").matchAll(IMPORT)]
          .filter(([, other = ""]) => !mayImport(name, other))
          .map(([, other]) => `${name}/src/${file} may not import ${other}`),
      ),
  );
}
