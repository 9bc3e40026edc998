import { type Command, Option } from "commander";
import { add, importFiles, install, list, remove, update } from "./collection-handlers.ts";

const PERSONAL = ["--personal", "write below ~/.po instead of in the repository"] as const;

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
