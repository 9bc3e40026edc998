import { FOLDER, placesIn, realTree } from "@po-profiles/testing";
import { createProfileRuntime } from "./index.ts";

export const REPO = "repo/.po/profiles.yaml";
export const HOME = "home/.po/profiles.yaml";
export const ROOTS = "profiles: { roots: [agents] }";
const ORIGIN = "https://login.example.com";

export const catalog = (profiles) => JSON.stringify({ profiles });

export const INTEGRATION = {
  provider: "vault",
  organizationId: "org",
  mailboxId: "box",
  credentialRef: "ref",
  secrets: { PASSWORD: { credentialId: "id", field: "password", allowedOrigins: [ORIGIN] } },
};

export function runtimeOver(spec, options = {}, treeOf = realTree) {
  const tree = treeOf({ "repo/.git": FOLDER, ...spec });
  return { tree, ...createProfileRuntime(placesIn(tree), options) };
}

export const persona = (header, text = "text") =>
  `---\n${JSON.stringify({ name: "P", ...header })}\n---\n${text}`;

export const approveAll = async (runtime) => runtime.approve(await runtime.pendingGrants());
