import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { DIST, PACKAGES } from "./folders.ts";

const IMPORT = /(?<=from "|import\(")(?:@po-profiles\/|\.)[^"]+/g;

/** Copies the declarations that the entries reach, with imports of sibling packages made relative. */
export function copyDeclarations(entries: readonly string[]): void {
  // It grows as it is iterated.
  const modules = new Set(entries);
  for (const module of modules) {
    const source = module.replace(/\.js$/, ".d.ts");
    const text = readFileSync(source, "utf8").replaceAll(IMPORT, (specifier) => {
      const [, name = "", entry = "index"] = specifier.split("/");
      const imported = specifier.startsWith(".")
        ? join(dirname(module), specifier.replace(/\.ts$/, ".js"))
        : join(PACKAGES, name, `dist/${entry}.js`);
      modules.add(imported);
      return `./${relative(dirname(module), imported).replaceAll(sep, "/")}`;
    });
    const target = join(DIST, "types", relative(PACKAGES, source));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
  }
}
