import { join } from "node:path";
import { error, type Place, type Problem, throwIfAny } from "@po-profiles/profile-diagnostics";
import { type KeyPath, type Locate, MAX_PROBLEMS, parseYamlAs } from "@po-profiles/profile-formats";
import { type CatalogForm, type Entries, isProfilesDocument } from "../generated/profiles.js";
import { entryProblems, type Integration } from "./entry-problems.ts";
import { CATALOG_FILE, type Scope } from "./scope.ts";
import { readConfigFile } from "./read-config-file.ts";
import type { Places } from "./workspace.ts";

/** A value of the file, and where it stands. The place is worked out only when a message needs it. */
export interface Declared {
  readonly value: string;
  readonly place: () => Place;
}

export interface CatalogEntry {
  readonly file: string;
  readonly name: string;
  readonly persona: Declared;
  readonly env: Readonly<Record<string, string>>;
  readonly integration: Integration | null;
  readonly place: () => Place;
}

/** One `profiles.yaml`, in either form, as validated values. No folder that it names has been looked at. */
export interface Catalog {
  readonly scope: Scope;
  readonly file: string;
  readonly form: "catalog" | "flat";
  readonly roots: readonly Declared[];
  readonly entries: readonly CatalogEntry[];
  readonly defaultProfile: Declared | null;
}

/** An absent file is an empty catalog. Throws `invalid-config`. */
export function readCatalog(places: Places, scope: Scope): Catalog {
  const file = join(scope.configFolder, CATALOG_FILE);
  const text = readConfigFile(places, scope, CATALOG_FILE);
  if (text === null) return { scope, file, form: "catalog", roots: [], entries: [], defaultProfile: null };
  return { ...places.keep(file, () => parseCatalog(text, scope, places.variables.prefix)), scope };
}

export function parseCatalog(text: string, scope: Scope, reservedPrefix: string): Catalog {
  const file = join(scope.configFolder, CATALOG_FILE);
  const { value, locate } = parseYamlAs(isProfilesDocument, text, file, "invalid-config");
  const profiles = value?.profiles ?? {};
  const isCatalog = isCatalogForm(profiles);
  const { roots, entries, defaultProfile } = isCatalog
    ? profiles
    : ({ entries: profiles } as NonNullable<CatalogForm>);
  const entriesPath = isCatalog ? ["profiles", "entries"] : ["profiles"];

  let problems: Problem[] = [];
  for (const [name, entry] of Object.entries(entries ?? {})) {
    if (problems.length >= MAX_PROBLEMS) break;
    problems = problems.concat(
      entryProblems(entry, reservedPrefix, (path, part) => locate([...entriesPath, name, ...path], part)),
    );
  }
  throwIfAny(problems.slice(0, MAX_PROBLEMS).map((problem) => error("invalid-config", problem)));

  return {
    scope,
    file,
    form: isCatalog || Object.keys(profiles).length === 0 ? "catalog" : "flat",
    roots: (roots ?? []).map((root, index) => declared(root, locate, ["profiles", "roots", String(index)])),
    entries: Object.entries(entries ?? {}).map(([name, entry]) => ({
      file,
      name,
      persona: declared(entry.persona, locate, [...entriesPath, name, "persona"]),
      env: entry.env ?? {},
      integration: entry.integration ?? null,
      place: () => locate([...entriesPath, name], "key"),
    })),
    defaultProfile:
      defaultProfile === undefined ? null : declared(defaultProfile, locate, ["profiles", "defaultProfile"]),
  };
}

function isCatalogForm(profiles: NonNullable<CatalogForm | Entries>): profiles is NonNullable<CatalogForm> {
  return "roots" in profiles || "entries" in profiles || typeof profiles.defaultProfile === "string";
}

function declared(value: string, locate: Locate, path: KeyPath): Declared {
  return { value, place: () => locate(path) };
}
