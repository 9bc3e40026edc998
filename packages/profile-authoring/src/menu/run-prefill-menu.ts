import type { ProfilePart, ProfileSnapshot } from "@po-profiles/prefill-library";
import { asProfileError, escapeBody, HINTS } from "@po-profiles/profile-diagnostics";
import type { ExampleEdits } from "../example-edits.ts";
import { createExample, editExample } from "./compose-example.ts";
import { manageBindings } from "./manage-bindings.ts";
import { type MenuUi, pickExample, readExamples, showProblem } from "./menu-ui.ts";

const ACTIONS = [
  { value: "preview", label: "Find and preview an example" },
  { value: "create", label: "Create an example" },
  { value: "edit", label: "Edit an example" },
  { value: "bindings", label: "Manage bindings" },
  { value: "quit", label: "Quit" },
] as const;

const PARTS: readonly { readonly value: ProfilePart; readonly label: string }[] = [
  { value: "user", label: "The user message" },
  { value: "assistant", label: "The assistant message" },
  { value: "metadata", label: "The name and description" },
];

/** The menu of one library, until the user leaves it. Cancelling a step changes nothing. */
export async function runPrefillMenu(edits: ExampleEdits, ui: MenuUi): Promise<void> {
  const { invalid } = await readExamples(edits);
  if (invalid > 0) showProblem(ui, { message: `Left out as not valid: ${invalid}`, hint: HINTS.check });
  for (;;) {
    const action = await ui.select("Prefill examples", ACTIONS);
    if (action === undefined || action === "quit") return;
    try {
      await runAction(action, edits, ui);
    } catch (thrown) {
      for (const diagnostic of asProfileError(thrown).diagnostics) showProblem(ui, diagnostic);
    }
  }
}

async function runAction(action: string, edits: ExampleEdits, ui: MenuUi): Promise<void> {
  if (action === "bindings") return manageBindings(edits, ui);
  if (action === "create") {
    const { examples } = await readExamples(edits);
    return createExample(
      edits,
      ui,
      examples.map(({ id }) => id),
    );
  }
  const example = await pickExample(edits, ui);
  if (example && action === "edit") await editAnyPart(edits, ui, example);
  else if (example) ui.show(previewExample(example), "info");
}

export async function editAnyPart(edits: ExampleEdits, ui: MenuUi, example: ProfileSnapshot): Promise<void> {
  const chosen = await ui.select("Edit which part?", PARTS);
  const part = PARTS.find(({ value }) => value === chosen)?.value;
  if (part) await editExample(edits, ui, example, part);
}

/** An example for a person to read, with its controls spelled out. */
export function previewExample({ id, name, description, userText, assistantText }: ProfileSnapshot): string {
  return escapeBody(
    [
      `${id}: ${name}`,
      description,
      "",
      "user:",
      userText.trimEnd(),
      "",
      "assistant:",
      assistantText.trimEnd(),
    ].join("\n"),
  );
}
