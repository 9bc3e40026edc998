import { isDeepStrictEqual } from "node:util";
import { type Declaration, type GitDeclaration, parseDeclarations } from "@po-profiles/persona-collections";
import schema from "@po-profiles/persona-collections/schemas/collections.schema.json" with { type: "json" };
import { COLLECTIONS_FILE, type Workspace } from "@po-profiles/profile-config";
import { exists } from "@po-profiles/profile-confinement";
import { failure, HINTS } from "@po-profiles/profile-diagnostics";
import { appendMapping, inline, removeBlock, replaceValue } from "../splice-yaml.ts";
import { addSchemaFile, editScopeFile, verifyEdit } from "../target-scope.ts";

/** The keys of one collection, in the order in which they are written. */
export type Entry = Readonly<Record<string, string | readonly string[] | undefined>>;

interface Edit {
  readonly text: string;
  /** What the file must say afterwards. */
  readonly declarations: readonly Declaration[];
}

const SCHEMA_FILE = "collections.schema.json";
const NEW_FILE = `# yaml-language-server: $schema=${SCHEMA_FILE}\n`;

export function alreadyDeclared({ name, place }: Declaration): Error {
  const message = `there is a collection named "${name}" already`;
  return failure("already-exists", { ...place(), message, hint: HINTS.nameCollection });
}

export async function addEntry(workspace: Workspace, added: Declaration, entry: Entry): Promise<void> {
  const { scope, name, file } = added;
  const isNew = !exists(workspace.disk, file);
  await edit(
    workspace,
    added,
    `add ${name}: ${inline(entry)} to its collections`,
    (text, before, namesake) => {
      if (namesake) throw alreadyDeclared(namesake);
      return { text: appendMapping(text, "collections", name, entry), declarations: [...before, added] };
    },
  );
  if (isNew) await addSchemaFile({ workspace, scope }, SCHEMA_FILE, schema);
}

/** Pins another commit, unless somebody has changed the collection since it was shown. */
export function setCommit(workspace: Workspace, shown: GitDeclaration, commit: string): Promise<void> {
  const updated = { ...shown, commit };
  return edit(workspace, shown, `set the commit of ${shown.name} to ${commit}`, (text, before, current) => {
    if (!current || ![shown, updated].some((expected) => isSame([current], [expected]))) {
      const message = `the collection "${shown.name}" was changed meanwhile, so it is not updated`;
      throw failure("write-failed", { file: shown.file, message, hint: "try again" });
    }
    return {
      text: replaceValue(text, ["collections", shown.name, "commit"], inline(commit)),
      declarations: before.map((declaration) => (declaration === current ? updated : declaration)),
    };
  });
}

export function removeEntry(workspace: Workspace, removed: Declaration): Promise<void> {
  return edit(workspace, removed, `remove ${removed.name} from it`, (text, before, current) => ({
    text: removeBlock(text, ["collections", removed.name]),
    declarations: before.filter((declaration) => declaration !== current),
  }));
}

async function edit(
  workspace: Workspace,
  { scope, name, file }: Declaration,
  byHand: string,
  change: (text: string, before: readonly Declaration[], current: Declaration | undefined) => Edit,
): Promise<void> {
  await editScopeFile({ workspace, scope }, COLLECTIONS_FILE, (stored) => {
    const before = parseDeclarations(stored ?? NEW_FILE, scope);
    const current = before.find((declaration) => declaration.name === name);
    const { text, declarations } = change(stored ?? NEW_FILE, before, current);
    verifyEdit(file, byHand, () => isSame(parseDeclarations(text, scope), declarations));
    return { text, byHand };
  });
}

function isSame(some: readonly Declaration[], others: readonly Declaration[]): boolean {
  const meaningOf = (declarations: readonly Declaration[]): unknown =>
    new Map(
      declarations.map((declaration) => [declaration.name, { ...declaration, scope: null, place: null }]),
    );
  return isDeepStrictEqual(meaningOf(some), meaningOf(others));
}
