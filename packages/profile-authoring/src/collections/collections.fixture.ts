import { collectionSource } from "@po-profiles/persona-collections";
import { openPlaces } from "@po-profiles/profile-config";
import { Report } from "@po-profiles/profile-diagnostics";
import { checkPersonas, listPersonas, personaSources, selectPersona } from "@po-profiles/profile-discovery";
import { Approvals } from "@po-profiles/profile-trust";
import { DATA, FOLDER, placesIn, realTree, upstreamIn } from "@po-profiles/testing";

export const FILE = "repo/.po/collections.yaml";
export const STORES = `${DATA}/collections`;

export const agent = (text, ...keys) => `---\n${["name: x", ...keys].join("\n")}\n---\n${text}`;

/** A repository, a home folder, and a git repository `team` that has published these files. */
export function withUpstream(files, spec = {}) {
  const tree = realTree({ "repo/.git": FOLDER, home: FOLDER, ...spec });
  const upstream = upstreamIn(tree, "team");
  const commit = upstream.publish(files);
  return { tree, upstream, commit, ...readerAt({ ...placesIn(tree), env: { HOME: tree.path("home") } }) };
}

/** Another checkout of the repository, with the same home folder or another. */
export function cloneOf({ tree, options }, home = "home") {
  tree.write({ "clone/.git": FOLDER, "clone/.po/collections.yaml": tree.read(FILE), [home]: FOLDER });
  return readerAt({ ...options, cwd: tree.path("clone"), home: tree.path(home) });
}

export function readerAt(options) {
  const run = async (work) => {
    const [places, report] = [openPlaces(options), new Report()];
    const { isApproved } = new Approvals(places, false);
    const personas = personaSources(places, { isApproved, collections: collectionSource });
    return { ...(await work({ workspace: { ...places, report }, personas, isApproved })), report };
  };
  return {
    options,
    select: async (name) => (await run((stage) => selectPersona(stage, name, "run"))).persona,
    texts: async () =>
      Object.fromEntries((await run(listPersonas)).personas.map(({ name, text }) => [name, text])),
    check: async () => (await run(checkPersonas)).report.diagnostics,
  };
}

/** Everything below the folder of fetched text. */
export function stored(tree) {
  return tree.fs.existsSync(tree.path(STORES))
    ? tree.fs.readdirSync(tree.path(STORES), { recursive: true }).toSorted()
    : [];
}
