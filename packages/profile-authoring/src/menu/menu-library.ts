import type { ProfileSnapshot } from "@po-profiles/prefill-library";
import { escapeLine } from "@po-profiles/profile-diagnostics";
import type { ExampleEdits } from "../example-edits.ts";
import type { MenuUi } from "./menu-ui.ts";

/** The valid examples as they are now, and how many are not valid. Throws `prefill-failed`. */
export async function readExamples(
  edits: ExampleEdits,
): Promise<{ examples: readonly ProfileSnapshot[]; invalid: number }> {
  const { libraries, diagnostics } = await edits.read();
  const invalid = diagnostics.filter(({ code }) => code === "prefill-failed").length;
  return { examples: libraries.flatMap(({ profiles }) => profiles), invalid };
}

export async function findExample(edits: ExampleEdits, id: string): Promise<ProfileSnapshot | undefined> {
  return (await readExamples(edits)).examples.find((example) => example.id === id);
}

export async function pickExample(edits: ExampleEdits, ui: MenuUi): Promise<ProfileSnapshot | undefined> {
  const { examples } = await readExamples(edits);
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
