import { discoverPersonas } from "@po-profiles/profile-discovery";
import { FOLDER, placesIn, realTree } from "@po-profiles/testing";

export const REPO = "repo/.po/profiles.yaml";

export function authoringOver(spec = {}) {
  const tree = realTree({ repo: FOLDER, home: FOLDER, ...spec });
  const options = placesIn(tree);
  const personas = async () =>
    (await discoverPersonas({ ...options, isApproved: () => true })).value.personas;
  return {
    tree,
    options,
    personas,
    names: async () => (await personas()).map(({ name }) => name),
    listing: () => tree.fs.readdirSync(tree.root, { recursive: true }).toSorted(),
  };
}
