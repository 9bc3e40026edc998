import {
  addCollection,
  type CollectionOptions,
  type CollectionUpdate,
  importAgents,
  installCollections,
  listCollections,
  type PinnedCollection,
  removeCollection,
  updateCollections,
} from "@po-profiles/profile-authoring";
import { describeGrant } from "@po-profiles/profile-runtime";
import { failure } from "@po-profiles/profile-runtime/adapter";
import { type Command, Option } from "commander";
import { type JsonFlags, PERSONAL } from "../flags.ts";
import { canAsk, confirm } from "../terminal/confirm.ts";
import {
  count,
  noteScopesBelow,
  printDiagnostics,
  printJson,
  printLines,
  say,
  shortPath,
} from "../terminal/print.ts";
import { showProgress, stopProgress } from "../terminal/progress.ts";
import { renderImport, renderLeft, renderUpdate, short } from "../terminal/render-collections.ts";
import { table } from "../terminal/table.ts";

interface Flags extends JsonFlags {
  readonly personal?: boolean;
  readonly yes?: boolean;
  readonly check?: boolean;
  readonly dryRun?: boolean;
}

interface AddFlags extends Flags {
  readonly as?: string;
  readonly ref?: string;
  readonly path?: string[];
  readonly include?: string[];
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function defineCollections(program: Command): void {
  program
    .command("add")
    .description("use the personas of a git repository or a folder, without copying them")
    .argument("<source>", "a git URL, OWNER/REPOSITORY on GitHub, or a folder")
    .option("--as <name>", "what its personas' names start with")
    .option("--ref <ref>", "the branch or tag to follow")
    .option("--path <path>", "read only this folder of it (repeatable)", repeated)
    .option("--include <file>", "also read this file of each persona folder (repeatable)", repeated)
    .option(...PERSONAL)
    .action(add);
  program
    .command("install")
    .description("fetch the pinned commits that are missing")
    .option("-y, --yes", "accept the repository's URLs without asking")
    .action(install);
  program
    .command("update")
    .description("show what has changed in collections, and move their pins")
    .argument("[collections...]")
    .option("--check", "change nothing, and exit 1 if there is an update")
    .addOption(new Option("-y, --yes", "update without asking").conflicts("check"))
    .action(update);
  program
    .command("remove")
    .description("take a collection out of collections.yaml")
    .argument("<collection>")
    .option("--personal", "your own, where the repository has one of that name too")
    .action(remove);
  program
    .command("collections")
    .description("list the collections, with their state")
    .option("--json", "print the library's result")
    .action(list);
  program
    .command("import")
    .description("copy other tools' agents into personas of your own")
    .argument("<paths...>", "agent files, or folders of them")
    .option("--dry-run", "show what would be imported, and write nothing")
    .option(...PERSONAL)
    .action(importFiles);
}

async function add(source: string, { path: paths, ...flags }: AddFlags): Promise<void> {
  const { name, file, commit, personas, left } = await longWork((options) =>
    addCollection(source, { ...flags, paths, ...options }),
  );
  say(
    `Added ${name} to ${shortPath(file)}${commit ? `, at ${short(commit)}` : ""}: ${count(personas.length, "persona")}.`,
  );
  printLines(renderLeft(left));
  say(`Next: po-profiles list ${name}`);
}

async function install({ yes }: Flags): Promise<void> {
  const accept = async (collections: readonly PinnedCollection[]): Promise<boolean> => {
    const described = collections.map((collection) => describeGrant({ kind: "collection", ...collection }));
    say("This repository takes personas from:");
    printLines(
      table(
        collections.map(({ name }, index) => [[name, "bold"], described[index]?.details.join(" ") ?? ""]),
        "  ",
      ),
    );
    return (
      described.every(({ isWhole }) => isWhole) &&
      (yes === true || (canAsk() && confirm("Fetch and use them?")))
    );
  };
  const installed = await longWork((options) =>
    installCollections({
      ...options,
      confirm: accept,
      onEach({ name, commit, outcome }) {
        stopProgress();
        say(
          `${name} is ${{ fetched: "installed", repaired: "repaired", present: "installed already" }[outcome]}, at ${short(commit)}.`,
        );
      },
    }),
  );
  if (installed.length === 0) say("There is no git collection to install.");
  noteScopesBelow();
}

async function update(names: string[], { check, yes }: Flags): Promise<void> {
  const review = async (found: CollectionUpdate): Promise<boolean> => {
    stopProgress();
    printLines(renderUpdate(found));
    printDiagnostics(found.breaks);
    return !check && (yes === true || (canAsk() && confirm(`Update ${found.name}?`)));
  };
  noteScopesBelow();
  const updates = await longWork((options) =>
    updateCollections(names, {
      ...options,
      confirm: review,
      onEach({ name, file, commit, latest, outcome }) {
        stopProgress();
        if (outcome === "current") say(`${name} is up to date, at ${short(commit)}.`);
        else if (outcome === "updated") say(`Updated ${name} to ${short(latest)} in ${shortPath(file)}.`);
        else say(`${name} stays at ${short(commit)}.`);
      },
    }),
  );
  if (updates.length === 0) say("There is no git collection to update. A folder is always read as it is.");
  if (!updates.some(({ outcome }) => outcome === "available")) return;
  process.exitCode = 1;
  if (!check && !canAsk())
    throw failure("approval-required", {
      message: "nothing is updated: there is no terminal to ask on",
      hint: "pass --yes",
    });
}

async function remove(name: string, { personal }: Flags): Promise<void> {
  const { file, breaks } = await removeCollection(name, { personal });
  say(`Removed ${name} from ${shortPath(file)}.`);
  printDiagnostics(breaks);
  noteScopesBelow();
}

async function list(flags: Flags): Promise<void> {
  const collections = await listCollections();
  if (flags.json) return printJson(collections, flags);
  const rows = collections.map(({ name, scope, state, personas, source, ref, commit }) => [
    [name, "bold"] as const,
    scope,
    state === "ready" ? count(personas ?? 0, "persona") : ([state.replace("-", " "), "yellow"] as const),
    [ref, commit && short(commit)].filter(Boolean).join(" at "),
    source,
  ]);
  printLines(
    rows.length > 0 ? table(rows) : ['There are no collections. "po-profiles add SOURCE" adds one.'],
  );
  printDiagnostics(collections.flatMap(({ diagnostics }) => diagnostics));
}

async function importFiles(paths: string[], { personal, dryRun = false }: Flags): Promise<void> {
  const result = await longWork((options) => importAgents(paths, { personal, dryRun, ...options }));
  printLines(renderImport(result, dryRun));
  printDiagnostics(result.diagnostics);
  if (result.agents.length === 0 || result.diagnostics.some(({ severity }) => severity === "error"))
    process.exitCode = 1;
}

/** Shows progress, and turns Ctrl-C into a cancellation, so that git is ended and no scratch files stay. A second one kills. */
async function longWork<T>(work: (options: CollectionOptions) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  for (const signal of STOP_SIGNALS) process.once(signal, cancel);
  try {
    return await work({ signal: controller.signal, onProgress: showProgress });
  } finally {
    stopProgress();
    for (const signal of STOP_SIGNALS) process.off(signal, cancel);
  }
}
