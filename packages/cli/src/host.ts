import { sharedWithPi } from "@po-profiles/agent-launcher";
import {
  createProfileRuntime,
  type Diagnostic,
  type FileSystem,
  type ProfileRuntime,
  type RuntimeOptions,
} from "@po-profiles/profile-runtime";
import { concerning, failAs } from "@po-profiles/profile-runtime/adapter";
import type { TrustFlags } from "./flags.ts";

/** The command as a host of the library. */
export interface Host {
  readonly runtime: ProfileRuntime;
  /** What `runtime` was made from. */
  readonly options: RuntimeOptions;
  readonly prefillRoot: string | null;
  /** Warnings about the choice of `prefillRoot`, for the commands that use examples. */
  readonly libraryWarnings: readonly Diagnostic[];
}

/** The options for a command that reads no example. */
export function optionsOf({ trust }: TrustFlags): RuntimeOptions {
  return { trustRepository: trust };
}

export function openHost(flags: TrustFlags, fs?: FileSystem): Host {
  const { prefillRoot, diagnostics } = sharedWithPi({ fs });
  const options = { ...optionsOf(flags), fs, prefillRoot };
  return { runtime: createProfileRuntime(options), options, prefillRoot, libraryWarnings: diagnostics };
}

export function enterFolder(folder: string | undefined): void {
  failAs("invalid-option", () =>
    concerning("the working folder", { file: folder }, () =>
      folder === undefined ? process.cwd() : process.chdir(folder),
    ),
  );
}
