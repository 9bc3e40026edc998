import crypto from "node:crypto";
import os from "node:os";
import { join, resolve } from "node:path";
import { exists, onceClosed, realDisk, removeFile, replaceFile } from "@po-profiles/profile-confinement";
import { attempt, failure, Fault } from "@po-profiles/profile-diagnostics";
import { onExit } from "signal-exit";

// One exit hook serves all sessions, and is there only while one of them has a folder.
const liveFolders = new Set<string>();
let removeExitHook: (() => void) | undefined;

/** A session's private folder on the real disk. It is made at the first write, and goes at close or exit. */
export class RunFolder {
  readonly #path: string;
  readonly personaFile: string;

  constructor(appName: string) {
    this.#path = resolve(os.tmpdir(), `${appName}-run-${crypto.randomUUID()}`);
    this.personaFile = join(this.#path, "persona.md");
  }

  /** Replaces the persona file in one step, or removes it. `commit` is called before each try, with the new text staged. */
  setPersona(text: string | null, commit: () => void): void {
    const result = attempt(() => {
      if (text === null) {
        commit();
        removeFile(realDisk, this.personaFile);
        return;
      }
      this.#create();
      replaceFile(realDisk, this.personaFile, text, { mode: 0o600, beforeRename: commit });
    });
    if (result instanceof Fault) {
      throw failure("session-failed", result.about("the persona file", { file: this.personaFile }));
    }
  }

  remove(): void {
    if (liveFolders.delete(this.#path)) removeFolder(this.#path);
    if (liveFolders.size > 0) return;
    removeExitHook?.();
    removeExitHook = undefined;
  }

  /** Also remakes a folder that a cleaner of temporary files has taken from a long session. */
  #create(): void {
    if (liveFolders.has(this.#path) && exists(realDisk, this.#path)) return;
    realDisk.mkdirSync(this.#path, { mode: 0o700 });
    liveFolders.add(this.#path);
    removeExitHook ??= onExit(() => {
      for (const folder of liveFolders) removeFolder(folder);
    });
  }
}

function removeFolder(path: string): void {
  attempt(() => onceClosed(() => realDisk.rmSync(path, { recursive: true, force: true })));
}
