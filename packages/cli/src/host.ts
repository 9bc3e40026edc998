import { sharedWithPi } from "@po-profiles/agent-launcher";
import { attempt, type Diagnostic, failure, Fault } from "@po-profiles/profile-diagnostics";
import { createProfileRuntime, type FileSystem, type ProfileRuntime } from "@po-profiles/profile-runtime";
import type { TrustFlags } from "./flags.ts";

/** The command as a host of the library. */
export interface Host {
  readonly runtime: ProfileRuntime;
  readonly prefillRoot: string | null;
  /** Warnings about the choice of `prefillRoot`, for the commands that use examples. */
  readonly libraryWarnings: readonly Diagnostic[];
}

export function openHost({ trust }: TrustFlags, fs?: FileSystem): Host {
  const { prefillRoot, diagnostics } = sharedWithPi({ fs });
  return {
    runtime: createProfileRuntime({ fs, prefillRoot, trustRepository: trust }),
    prefillRoot,
    libraryWarnings: diagnostics,
  };
}

export function enterFolder(folder: string | undefined): void {
  const entered = attempt(() => (folder === undefined ? process.cwd() : process.chdir(folder)));
  if (entered instanceof Fault) {
    throw failure("invalid-option", entered.about("the working folder", { file: folder }));
  }
}
