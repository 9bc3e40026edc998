import { openPlaces } from "@po-profiles/profile-config";
import { Report } from "@po-profiles/profile-diagnostics";
import {
  checkPersonas,
  listPersonas,
  personaGrants,
  personaSources,
  selectPersona,
} from "@po-profiles/profile-discovery";
import { FOLDER, placesIn, realTree } from "@po-profiles/testing";
import { collectionSource } from "./index.ts";

export const FILE = "repo/.po/collections.yaml";

export const agent = (name, text = name) => `---\nname: ${name}\n---\n${text}`;

/** The persona stage over a tree, with collections. */
export function stageOver(spec, { isApproved = () => false, fs } = {}) {
  const tree = realTree({ "repo/.git": FOLDER, home: FOLDER, ...spec });
  const run = async (work) => {
    const places = openPlaces({ ...placesIn(tree), ...(fs && { fs: fs(tree.fs) }) });
    const report = new Report();
    const personas = personaSources(places, { isApproved, collections: collectionSource });
    const value = await work({ workspace: { ...places, report }, personas, isApproved });
    return { ...value, diagnostics: report.diagnostics };
  };
  const list = () => run(listPersonas);
  return {
    tree,
    list,
    names: async () => (await list()).personas.map(({ name }) => name),
    select: async (name) => (await run((stage) => selectPersona(stage, name, "run"))).persona,
    check: async () => (await run(checkPersonas)).diagnostics,
    grants: async () => (await run(personaGrants)).grants,
  };
}

/** The same over one collection `c`, in the repository's folder `c`. */
export function collectionOf(files, keys = {}, options = {}) {
  const inFolder = Object.entries(files).map(([path, file]) => [`repo/c/${path}`, file]);
  const declared = JSON.stringify({ collections: { c: { folder: "c", ...keys } } });
  return stageOver({ [FILE]: declared, ...Object.fromEntries(inFolder) }, options);
}
