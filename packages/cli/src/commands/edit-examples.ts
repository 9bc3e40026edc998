import { resolve } from "node:path";
import { MAX_BODY_BYTES, type ProfileSnapshot } from "@po-profiles/prefill-library";
import {
  editAnyPart,
  type ExampleEdits,
  type MenuUi,
  openExampleLibrary,
  runPrefillMenu,
} from "@po-profiles/profile-authoring";
import { readTextFile, realDisk } from "@po-profiles/profile-confinement";
import { failAs, failure } from "@po-profiles/profile-diagnostics";
import type { ExampleLibrary } from "@po-profiles/profile-runtime";
import { openHost } from "../host.ts";
import { printDiagnostics, printLines } from "../terminal/print.ts";
import { validExample } from "./examples.ts";

interface ContentFlags {
  readonly name?: string;
  readonly description?: string;
  readonly user?: string;
  readonly userFile?: string;
  readonly assistant?: string;
  readonly assistantFile?: string;
  readonly repository?: boolean;
}

interface OpenLibrary {
  readonly edits: ExampleEdits;
  readonly library: ExampleLibrary | undefined;
  readonly example: (id: string) => ProfileSnapshot;
}

export async function create(id: string, flags: ContentFlags): Promise<void> {
  const { name = id, description = name, userText, assistantText } = contentOf(flags);
  if (userText === undefined || assistantText === undefined) {
    const hint =
      'give --user and --assistant, or their -file forms; "po-profiles prefill" opens a menu instead';
    throw failure("invalid-option", { message: "an example needs both messages", hint });
  }
  const { edits } = await openLibrary(flags);
  await edits.save({ kind: "create", profile: { id, name, description, userText, assistantText } });
  printLines([`Created ${id}.`]);
}

export async function edit(id: string, flags: ContentFlags): Promise<void> {
  const content = contentOf(flags);
  const { edits, example } = await openLibrary(flags);
  const original = example(id);
  if (Object.keys(content).length === 0) return editAnyPart(edits, await terminalUi(), original);
  await edits.change(original, content);
  printLines([`Saved ${id}.`]);
}

export async function bind(
  id: string,
  { provider, model }: { readonly provider: string; readonly model?: string },
): Promise<void> {
  const { edits, example } = await openLibrary({});
  printLines([`Added ${await edits.bind({ profileId: example(id).id, provider, model: model ?? null })}.`]);
}

export async function unbind(bindingId: string): Promise<void> {
  await (await openLibrary({})).edits.unbind(bindingId);
  printLines([`Removed ${bindingId}.`]);
}

export async function setDefault(
  id: string | undefined,
  { clear }: { readonly clear?: boolean },
): Promise<void> {
  if (clear && id !== undefined)
    throw failure("invalid-option", { message: "give an example or --clear, not both" });
  const { edits, library, example } = await openLibrary({});
  if (!clear && id === undefined) return printLines([library?.defaultProfileId ?? "none"]);
  await edits.setDefault(id === undefined ? null : example(id).id);
  printLines([`The default is now ${id ?? "none"}.`]);
}

export async function menu(): Promise<void> {
  const ui = await terminalUi();
  await runPrefillMenu((await openLibrary({})).edits, ui);
}

async function terminalUi(): Promise<MenuUi> {
  if (process.stdin.isTTY && process.stdout.isTTY) return (await import("../terminal/menu-ui.ts")).menuUi;
  throw failure("invalid-option", {
    message: "there is no terminal to ask on",
    hint: '"po-profiles prefill --help" shows the flags for scripts',
  });
}

async function openLibrary({ repository }: ContentFlags): Promise<OpenLibrary> {
  const { runtime, prefillRoot, libraryWarnings } = openHost({});
  const scope = repository ? "repository" : "personal";
  const edits = await openExampleLibrary({ prefillRoot }, scope);
  printDiagnostics(libraryWarnings);
  // This also refuses a repository's library that is a link to somewhere else.
  const listed = await runtime.listExamples({ scope });
  return {
    edits,
    library: listed.libraries[0],
    example: (id) => validExample(listed, id),
  };
}

function contentOf({
  name,
  description,
  user,
  userFile,
  assistant,
  assistantFile,
}: ContentFlags): Partial<ProfileSnapshot> {
  const content = {
    name,
    description,
    userText: user ?? readMessage(userFile),
    assistantText: assistant ?? readMessage(assistantFile),
  };
  return Object.fromEntries(Object.entries(content).filter(([, value]) => value !== undefined));
}

function readMessage(given: string | undefined): string | undefined {
  if (given === undefined) return undefined;
  return failAs("write-failed", () => readTextFile(realDisk, resolve(given), MAX_BODY_BYTES));
}
