import {
  loadProfileCatalog,
  type ProfileDiagnostic,
  type ProfileSnapshot,
} from "@po-profiles/prefill-library";
import { escapeLine, failure } from "@po-profiles/profile-diagnostics";
import type { MenuUi } from "./menu-ui.ts";

/** The valid examples as they are now, and how many candidates are not valid. Throws `prefill-failed`. */
export async function readExamples(
  libraryRoot: string,
): Promise<{ examples: readonly ProfileSnapshot[]; invalid: number }> {
  const catalog = await loadProfileCatalog(libraryRoot);
  if (catalog.status === "failed") throw unusable(libraryRoot, catalog.diagnostic);
  return { examples: catalog.profiles, invalid: catalog.diagnostics.length };
}

export function unusable(file: string, { category, code }: ProfileDiagnostic): Error {
  const hint = '"po-profiles check" shows what is wrong with it';
  return failure("prefill-failed", {
    file,
    message: `the library cannot be used (${category}/${code})`,
    hint,
  });
}

export async function findExample(libraryRoot: string, id: string): Promise<ProfileSnapshot | undefined> {
  return (await readExamples(libraryRoot)).examples.find((example) => example.id === id);
}

export async function pickExample(libraryRoot: string, ui: MenuUi): Promise<ProfileSnapshot | undefined> {
  const { examples } = await readExamples(libraryRoot);
  if (examples.length === 0) {
    ui.show("There are no examples yet.", "info");
    return undefined;
  }
  const options = examples.map(({ id, name, description }) => ({
    value: id,
    label: escapeLine(`${id}: ${name} (${description})`),
  }));
  const id = await ui.select("Which example?", options, true);
  return examples.find((example) => example.id === id);
}
