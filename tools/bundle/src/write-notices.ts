import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DIST, ROOT } from "./folders.ts";

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license: string;
}

/** Ships the licence of each third-party package that has code in the bundle. */
export function writeNotices(inputs: readonly string[]): void {
  const folders = inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  // ajv's code is in the generated validators, where the bundler does not see its origin.
  const notices = [...new Set(["node_modules/ajv", ...folders])].toSorted().map((folder) => {
    const read = (name: string): string => readFileSync(join(ROOT, folder, name), "utf8");
    const { name, version, license } = JSON.parse(read("package.json")) as Manifest;
    const texts = readdirSync(join(ROOT, folder))
      .filter((file) => /^(?:licen[cs]e|notice)/i.test(file))
      .map(read);
    return [`${name} ${version} (${license})`, ...texts].join("\n\n").trim();
  });
  writeFileSync(join(DIST, "THIRD-PARTY-NOTICES.txt"), `${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
}
