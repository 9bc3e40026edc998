import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  type Catalog,
  CATALOG_FILE,
  MAX_CONFIG_BYTES,
  openInScope,
  parseCatalog,
} from "@po-profiles/profile-config";
import schema from "@po-profiles/profile-config/schemas/profiles.schema.json" with { type: "json" };
import { exists, updateFile } from "@po-profiles/profile-confinement";
import { asProfileError, failure } from "@po-profiles/profile-diagnostics";
import { inline, prepend } from "./splice-yaml.ts";
import { ensureInScope, type Target, writeFailure } from "./target-scope.ts";

/** What to add to a catalog. Roots are for the catalog form; the flat form has none, so it takes entries. */
export interface Additions {
  readonly roots: readonly string[];
  readonly entries: readonly { readonly name: string; readonly persona: string }[];
}

const SCHEMA_FILE = "profiles.schema.json";
// The schema is copied beside the file, since a path into an installation would hold on one machine only.
const NEW_CATALOG = `# yaml-language-server: $schema=${SCHEMA_FILE}\n`;
const OPTIONS = { limit: MAX_CONFIG_BYTES, shared: true };

/** Adds to the scope's `profiles.yaml`, or creates it. Its comments and layout stay, and a link stays a link. */
export async function addToCatalog(target: Target, additions: Additions): Promise<void> {
  const { workspace, scope } = target;
  const { disk } = workspace;
  const folder = ensureInScope(target, scope.configFolder);
  try {
    const isNew = !exists(disk, join(folder, CATALOG_FILE));
    const file = isNew
      ? join(folder, CATALOG_FILE)
      : openInScope(disk, scope, scope.configFolder).realPathOf(CATALOG_FILE);
    if (isNew && !exists(disk, join(folder, SCHEMA_FILE))) {
      await updateFile(disk, join(folder, SCHEMA_FILE), OPTIONS, (current) =>
        current ? null : `${JSON.stringify(schema, null, 2)}\n`,
      );
    }
    const isHardLinked = !isNew && disk.lstatSync(file).nlink > 1;
    await updateFile(disk, file, OPTIONS, (current) =>
      withAdditions(target, current ? Buffer.from(current).toString() : NEW_CATALOG, additions, isHardLinked),
    );
  } catch (thrown) {
    throw writeFailure(thrown, join(scope.configFolder, CATALOG_FILE));
  }
}

function withAdditions(
  { workspace, scope }: Target,
  stored: string,
  additions: Additions,
  isHardLinked: boolean,
): string | null {
  const parse = (text: string): Catalog => parseCatalog(text, scope, workspace.variables.prefix);
  const mark = stored.startsWith("\ufeff") ? "\ufeff" : "";
  const text = stored.slice(mark.length);
  const before = meaningOf(parse(text));
  const isFlat = parse(text).form === "flat";
  const roots = isFlat ? [] : additions.roots.filter((root) => !before.roots.includes(root));
  const entries = isFlat ? additions.entries.filter(({ name }) => !before.entries.has(name)) : [];
  if (roots.length + entries.length === 0) return null;

  // New roots go first, where they shadow nothing that was declared before.
  const edited = isFlat
    ? prepend(
        text,
        ["profiles"],
        "mapping",
        entries.map(({ name, persona }) => `${inline(name)}: ${inline({ persona })}`),
      )
    : prepend(text, ["profiles", "roots"], "list", roots.map(inline));
  const added = entries.map(({ name, persona }) => [name, { persona, env: {}, integration: null }] as const);
  const expected = {
    ...before,
    roots: [...roots, ...before.roots],
    entries: new Map([...added, ...before.entries]),
  };
  try {
    if (!isHardLinked && isDeepStrictEqual(meaningOf(parse(edited)), expected)) return mark + edited;
  } catch (thrown) {
    asProfileError(thrown);
  }
  throw failure("write-failed", {
    file: parse(text).file,
    message: `the file is unchanged: ${isHardLinked ? "replacing it would break its hard link" : "its layout cannot be edited safely"}`,
    hint: isFlat
      ? `add an entry for ${entries.map(({ persona }) => persona).join(", ")}`
      : `add ${roots.join(", ")} to its roots`,
  });
}

interface Meaning {
  readonly roots: readonly string[];
  readonly entries: ReadonlyMap<string, unknown>;
  readonly defaultProfile: string | undefined;
}

function meaningOf({ roots, entries, defaultProfile }: Catalog): Meaning {
  return {
    roots: roots.map(({ value }) => value),
    entries: new Map(
      entries.map(({ name, persona, env, integration }) => [
        name,
        { persona: persona.value, env, integration },
      ]),
    ),
    defaultProfile: defaultProfile?.value,
  };
}
