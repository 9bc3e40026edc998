import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { MenuUi } from "@po-profiles/profile-authoring";
import { attempt, decodeUtf8, Fault, readNamedFile, realDisk } from "@po-profiles/profile-runtime/adapter";

// Far above a message's own limit, so that a text that is too long comes back to be shortened.
const MAX_BYTES = 16 * 1024 * 1024;

/** Edits text in `$VISUAL` or `$EDITOR`. An editor that exits with a failure cancels, as it does for git. */
export async function editInEditor(
  title: string,
  text: string,
  ui: Pick<MenuUi, "show" | "confirm">,
): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), "po-edit-"));
  const file = join(folder, `${title.toLowerCase().replaceAll(" ", "-")}.md`);
  try {
    writeFileSync(file, text);
    do {
      if (!runEditor(file)) {
        ui.show(
          "The editor failed or was cancelled, so nothing is saved. $VISUAL or $EDITOR names the editor.",
          "error",
        );
        return undefined;
      }
      const bytes = attempt(() => readNamedFile(realDisk, file, MAX_BYTES));
      const edited = bytes instanceof Fault ? null : decodeUtf8(bytes);
      if (edited !== null) return edited;
      ui.show(
        `The file ${bytes instanceof Fault ? bytes.message : "is not UTF-8 text: save it as UTF-8"}.`,
        "error",
      );
    } while (await ui.confirm("Your text is kept. Edit it again?"));
    return undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The setting is a command line, such as `code --wait`. The file's name is passed beside it, never inside it. */
function runEditor(file: string): boolean {
  const isWindows = process.platform === "win32";
  const editor = process.env["VISUAL"] || process.env["EDITOR"] || (isWindows ? "notepad" : "vi");
  const { status } = spawnSync(`${editor} ${isWindows ? '"%PO_EDITED_FILE%"' : '"$PO_EDITED_FILE"'}`, {
    shell: true,
    stdio: "inherit",
    // Without the second, cmd.exe would prefer a notepad.cmd in the working folder.
    env: { ...process.env, PO_EDITED_FILE: file, NoDefaultCurrentDirectoryInExePath: "1" },
  });
  return status === 0;
}
