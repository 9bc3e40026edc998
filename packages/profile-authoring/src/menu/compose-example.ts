import {
  type ProfilePart,
  type ProfileSnapshot,
  type ProfileWriteRequest,
  refuseProfile,
} from "@po-profiles/prefill-library";
import { escapeBody } from "@po-profiles/profile-diagnostics";
import { type ExampleEdits, PART_FIELDS, refusalProblem } from "../example-edits.ts";
import { type MenuUi, readExamples, showProblem } from "./menu-ui.ts";

type Field = keyof ProfileSnapshot;

const TITLES: Readonly<Record<Field, string>> = {
  id: "Id",
  name: "Name",
  description: "Description",
  userText: "User message",
  assistantText: "Assistant message",
};
// Each answer is judged alone, inside an example that is otherwise valid.
const VALID: ProfileSnapshot = { id: "id", name: "-", description: "-", userText: "-", assistantText: "-" };

export async function createExample(
  edits: ExampleEdits,
  ui: MenuUi,
  takenIds: readonly string[],
): Promise<void> {
  let draft: ProfileSnapshot | undefined = {
    id: "",
    name: "",
    description: "",
    userText: "",
    assistantText: "",
  };
  draft = await askFields(ui, draft, Object.keys(TITLES) as Field[], takenIds);
  while (draft && (await save(edits, ui, { kind: "create", profile: draft })) !== "saved") {
    if (!(await ui.confirm("Your text is kept. Try again?"))) return;
    draft = await askFields(ui, draft, ["id", "name", "description"], takenIds);
  }
}

export async function editExample(
  edits: ExampleEdits,
  ui: MenuUi,
  example: ProfileSnapshot,
  part: ProfilePart,
): Promise<void> {
  let original = example;
  for (
    let draft = await askFields(ui, example, PART_FIELDS[part]);
    draft;
    draft = await askFields(ui, draft, PART_FIELDS[part])
  ) {
    const profile = draft;
    if (PART_FIELDS[part].every((field) => profile[field] === original[field]))
      return ui.show("Nothing changed.", "info");
    const outcome = await save(edits, ui, { kind: "edit", profile, part, original });
    if (outcome === "saved") return ui.afterEdit?.(example.id);
    if (outcome === "changed") {
      // Only a version that the user has been shown may be replaced.
      const { examples } = await readExamples(edits);
      original = examples.find(({ id }) => id === example.id) ?? original;
      ui.show(
        `It now reads:\n${escapeBody(PART_FIELDS[part].map((field) => original[field]).join("\n"))}`,
        "info",
      );
    }
    if (
      !(await ui.confirm(
        `Your text is kept. Edit it again${outcome === "changed" ? ", and replace that version" : ""}?`,
      ))
    )
      return;
  }
}

async function save(edits: ExampleEdits, ui: MenuUi, request: ProfileWriteRequest): Promise<string> {
  const result = await edits.trySave(request);
  if (result.status === "saved") ui.show(`Saved ${request.profile.id}.`, "info");
  else showProblem(ui, refusalProblem(result.reason));
  return result.status === "saved" ? "saved" : result.reason;
}

/** Asks for each field until it is valid, always starting from what the user last wrote. Undefined if they cancel. */
async function askFields(
  ui: MenuUi,
  start: ProfileSnapshot,
  fields: readonly Field[],
  takenIds: readonly string[] = [],
): Promise<ProfileSnapshot | undefined> {
  const draft = { ...start };
  for (const field of fields) {
    const isBody = field === "userText" || field === "assistantText";
    for (;;) {
      const answer = await (isBody
        ? ui.edit(TITLES[field], draft[field])
        : ui.input(TITLES[field], draft[field]));
      if (answer === undefined) return undefined;
      draft[field] = answer;
      const reason =
        field === "id" && takenIds.includes(answer) ? "exists" : refuseProfile({ ...VALID, [field]: answer });
      if (reason === null) break;
      showProblem(ui, refusalProblem(reason));
      // An editor fills the screen at once, which would hide the message.
      if (isBody && !(await ui.confirm("Your text is kept. Edit it again?"))) return undefined;
    }
  }
  return draft;
}
