import { openWorkspace } from "@po-profiles/profile-config";
import { untilSettled } from "@po-profiles/profile-confinement";
import { Report } from "@po-profiles/profile-diagnostics";
import { FOLDER, placesIn, realTree } from "@po-profiles/testing";
import { checkPersonas, listPersonas, personaSources, selectPersona } from "./index.ts";

export const REPO = "repo/.po/profiles.yaml";
export const HOME = "home/.po/profiles.yaml";
export const ROOTS = "profiles: { roots: [agents] }";
export const entry = (name, persona = `agents/${name}`) =>
  `profiles: { entries: { ${name}: { persona: ${persona} } } }`;

const isApproved = () => true;

/** The persona stage over a tree, in a repository that is granted all that it asks for. */
export function personasOver(spec, { treeOf = realTree, voice, ...options } = {}) {
  const tree = treeOf({ "repo/.git": FOLDER, ...spec });
  const call = async (work, overrides = {}) => {
    const report = new Report({ tracing: true });
    const workspace = openWorkspace({ ...placesIn(tree), ...options, ...overrides }, report);
    const result = await untilSettled(() =>
      work({ workspace, isApproved, personas: personaSources(workspace, { isApproved, voice }) }),
    );
    const { diagnostics, trace } = report;
    return { ...result, diagnostics, trace, codes: diagnostics.map(({ code }) => code) };
  };
  const resolve = (name, overrides = {}) => call((stage) => selectPersona(stage, name, "run"), overrides);
  return {
    tree,
    resolve,
    textOf: async (name) => (await resolve(name)).persona?.text ?? null,
    list: () => call(listPersonas),
    names: async () => (await call(listPersonas)).personas.map(({ name }) => name),
    check: () => call(checkPersonas),
  };
}
