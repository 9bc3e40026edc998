import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Catalog, CATALOG_FILE, parseCatalog } from "@po-profiles/profile-config";
import schema from "@po-profiles/profile-config/schemas/profiles.schema.json" with { type: "json" };
import { exists } from "@po-profiles/profile-confinement";
import { inline, prepend, removeKey, replaceValue } from "./splice-yaml.ts";
import { addSchemaFile, editScopeFile, type Target, verifyEdit } from "./target-scope.ts";

/** What to add to a catalog. One in the flat form takes no roots. */
export interface Additions {
  readonly roots?: readonly string[];
  readonly entries?: readonly { readonly name: string; readonly persona: string }[];
}

/** What a catalog says, apart from its layout. */
interface Meaning {
  readonly roots: readonly string[];
  readonly entries: ReadonlyMap<string, unknown>;
  readonly defaultProfile: string | undefined;
}

interface Edit {
  readonly text: string;
  /** What the new text must mean. */
  readonly meaning: Meaning;
  /** The same change, as the user would make it. */
  readonly byHand: string;
}

const SCHEMA_FILE = "profiles.schema.json";
const NEW_CATALOG = `# yaml-language-server: $schema=${SCHEMA_FILE}\n`;

/** Adds to the scope's `profiles.yaml`, or creates it. Tells whether it changed. */
export function addToCatalog(target: Target, additions: Additions): Promise<boolean> {
  return editCatalog(target, (text, before, isFlat) => {
    const roots = additions.roots?.filter((root) => !before.roots.includes(root)) ?? [];
    const entries = additions.entries?.filter(({ name }) => !before.entries.has(name)) ?? [];
    const lines = entries.map(({ name, persona }) => `${inline(name)}: ${inline({ persona })}`);
    // New roots go first, where they hide nothing that was declared before.
    const rooted = roots.length > 0 ? prepend(text, ["profiles", "roots"], "list", roots.map(inline)) : text;
    const entriesPath = isFlat ? ["profiles"] : ["profiles", "entries"];
    const added = entries.map(
      ({ name, persona }) => [name, { persona, env: {}, integration: null }] as const,
    );
    return {
      text: lines.length > 0 ? prepend(rooted, entriesPath, "mapping", lines) : rooted,
      meaning: {
        ...before,
        roots: [...roots, ...before.roots],
        entries: new Map([...added, ...before.entries]),
      },
      byHand:
        roots.length > 0
          ? `add ${roots.join(", ")} to its roots`
          : `add an entry for ${entries.map(({ persona }) => persona).join(", ")}`,
    };
  });
}

/** Sets the scope's `defaultProfile`, or removes it. Tells whether the file changed. */
export function setCatalogDefault(target: Target, defaultProfile: string | undefined): Promise<boolean> {
  const path = ["profiles", "defaultProfile"];
  return editCatalog(target, (text, before, isFlat) => {
    const meaning = { ...before, defaultProfile };
    if (defaultProfile === undefined)
      return { text: removeKey(text, path), meaning, byHand: "remove its defaultProfile" };
    const line = `defaultProfile: ${inline(defaultProfile)}`;
    return {
      text:
        before.defaultProfile === undefined
          ? prepend(text, ["profiles"], "mapping", [line])
          : replaceValue(text, path, inline(defaultProfile)),
      meaning,
      byHand: `${isFlat ? 'move its personas below "entries:", and ' : ""}write "${line}" below "profiles:"`,
    };
  });
}

async function editCatalog(
  target: Target,
  plan: (text: string, before: Meaning, isFlat: boolean) => Edit,
): Promise<boolean> {
  const { workspace, scope } = target;
  const file = join(scope.configFolder, CATALOG_FILE);
  const parse = (text: string): Catalog => parseCatalog(text, scope, workspace.variables.prefix);
  const isNew = !exists(workspace.disk, file);

  const isEdited = await editScopeFile(target, CATALOG_FILE, (stored) => {
    const catalog = parse(stored ?? NEW_CATALOG);
    const before = meaningOf(catalog);
    const { text, meaning, byHand } = plan(stored ?? NEW_CATALOG, before, catalog.form === "flat");
    if (isDeepStrictEqual(meaning, before)) return null;
    verifyEdit(file, byHand, () => isDeepStrictEqual(meaningOf(parse(text)), meaning));
    return { text, byHand };
  });
  if (isNew && isEdited) await addSchemaFile(target, SCHEMA_FILE, schema);
  return isEdited;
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
