import { resolve } from "node:path";
import {
  editAnyPart,
  type ExampleEdits,
  type MenuUi,
  openExampleLibrary,
  runPrefillMenu,
} from "@po-profiles/profile-authoring";
import {
  asProfileError,
  failAs,
  failure,
  MAX_BODY_BYTES,
  readTextFile,
  realDisk,
} from "@po-profiles/profile-runtime/adapter";
import type { ProfileSnapshot } from "@po-profiles/profile-runtime";
import { type Command, Option } from "commander";
import { openHost } from "../host.ts";
import { canAsk } from "../terminal/confirm.ts";
import { printDiagnostics, printLines } from "../terminal/print.ts";

interface ContentFlags {
  readonly name?: string;
  readonly description?: string;
  readonly user?: string;
  readonly userFile?: string;
  readonly assistant?: string;
  readonly assistantFile?: string;
  readonly repository?: boolean;
}

export function defineEdits(prefill: Command): void {
  withContentFlags(prefill.command("create"))
    .description("create an example")
    .argument("<id>")
    .action(create);
  withContentFlags(prefill.command("edit"))
    .description("change an example; with no flag, in your editor")
    .argument("<example>")
    .action(edit);
  prefill
    .command("bind")
    .description("use an example for a provider, or for one of its models")
    .argument("<example>")
    .requiredOption("--provider <name>", "the provider, as the host names it")
    .option("--model <id>", "one model of that provider, in place of all")
    .action(bind);
  prefill.command("unbind").description("remove a binding").argument("<binding>").action(unbind);
  prefill
    .command("default")
    .description("show, set or clear the default example")
    .argument("[example]")
    .option("--clear", "have no default")
    .action(setDefault);
  prefill.command("menu").description("search, preview, create, edit and bind in a terminal").action(menu);
}

function withContentFlags(command: Command): Command {
  command.option("--name <text>", "the display name").option("--description <text>", "a line about it");
  for (const role of ["user", "assistant"]) {
    command
      .option(`--${role} <text>`, `the ${role} message`)
      .addOption(new Option(`--${role}-file <file>`, `the ${role} message, from a file`).conflicts(role));
  }
  return command.option("--repository", "in the repository's library, in place of your own");
}

async function create(id: string, flags: ContentFlags): Promise<void> {
  const { name = id, description = name, userText, assistantText } = contentOf(flags);
  if (userText === undefined || assistantText === undefined) {
    const hint =
      'give --user and --assistant, or their -file forms; "po-profiles prefill" opens a menu instead';
    throw failure("invalid-option", { message: "an example needs both messages", hint });
  }
  const edits = await openLibrary(flags);
  await edits.save({ kind: "create", profile: { id, name, description, userText, assistantText } });
  printLines([`Created ${id}.`]);
}

async function edit(id: string, flags: ContentFlags): Promise<void> {
  const content = contentOf(flags);
  const edits = await openLibrary(flags);
  const original = await exampleToEdit(edits, id, flags);
  if (Object.keys(content).length === 0) return editAnyPart(edits, await terminalUi(), original);
  await edits.change(original, content);
  printLines([`Saved ${id}.`]);
}

async function bind(
  id: string,
  { provider, model }: { readonly provider: string; readonly model?: string },
): Promise<void> {
  const edits = await openLibrary({});
  printLines([
    `Added ${await edits.bind({ profileId: (await edits.example(id)).id, provider, model: model ?? null })}.`,
  ]);
}

async function unbind(bindingId: string): Promise<void> {
  await (await openLibrary({})).unbind(bindingId);
  printLines([`Removed ${bindingId}.`]);
}

async function setDefault(id: string | undefined, { clear }: { readonly clear?: boolean }): Promise<void> {
  if (clear && id !== undefined)
    throw failure("invalid-option", { message: "give an example or --clear, not both" });
  const edits = await openLibrary({});
  if (!clear && id === undefined)
    return printLines([(await edits.read()).libraries[0]?.defaultProfileId ?? "none"]);
  await edits.setDefault(id === undefined ? null : (await edits.example(id)).id);
  printLines([`The default is now ${id ?? "none"}.`]);
}

async function menu(): Promise<void> {
  const ui = await terminalUi();
  await runPrefillMenu(await openLibrary({}), ui);
}

async function terminalUi(): Promise<MenuUi> {
  if (canAsk()) return (await import("../terminal/menu-ui.ts")).menuUi;
  throw failure("invalid-option", {
    message: "there is no terminal to ask on",
    hint: '"po-profiles prefill --help" shows the flags for scripts',
  });
}

async function openLibrary({ repository }: ContentFlags): Promise<ExampleEdits> {
  const { prefillRoot, libraryWarnings } = openHost({});
  const edits = await openExampleLibrary({ prefillRoot }, repository ? "repository" : "personal");
  printDiagnostics(libraryWarnings);
  // This refuses a repository's library that is a link to somewhere else.
  await edits.read();
  return edits;
}

async function exampleToEdit(edits: ExampleEdits, id: string, flags: ContentFlags): Promise<ProfileSnapshot> {
  try {
    return await edits.example(id);
  } catch (thrown) {
    const scope = flags.repository ? "personal" : "repository";
    const other = await openHost({}).runtime.listExamples({ scope }).catch(asProfileError);
    const examples = "libraries" in other ? other.libraries.flatMap(({ profiles }) => profiles) : [];
    if (!examples.some((example) => example.id === id)) throw thrown;
    throw failure("prefill-failed", {
      message: `the example "${id}" is in the ${scope} library`,
      hint: `${flags.repository ? "leave out" : "add"} --repository to edit it there`,
    });
  }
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
