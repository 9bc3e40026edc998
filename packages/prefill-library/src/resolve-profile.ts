import { deepFreeze, Report } from "@po-profiles/profile-diagnostics";
import { ExampleFault, orFault } from "./fault.ts";
import { type Library, type LibraryOptions, openLibraryAt } from "./library.ts";
import type { HostModel, ProfileChoice, ProfileEnvironment, ProfileResolution } from "./resolution.ts";
import { resolveExample } from "./resolve-example.ts";

export interface ResolveProfileOptions extends LibraryOptions {
  readonly libraryRoot: string;
  readonly environment: ProfileEnvironment;
  readonly choice: ProfileChoice;
  /** The model of the session that is about to apply an example, or null without one. */
  readonly model: HostModel | null;
}

/** Which example opens a new conversation. It reads, and never writes. */
export async function resolveProfile(options: ResolveProfileOptions): Promise<ProfileResolution> {
  const { libraryRoot, environment, choice, model } = options;
  // A mistyped "off" must not end in the default example.
  if (!["unset", "off", "profile"].includes(choice.kind))
    return new ExampleFault("identity", "invalid-id").failed;
  const library = (): Library => openLibraryAt(libraryRoot, options);
  const resolution = orFault(() => resolveExample({ environment, choice, model, library }, new Report()));
  // With no persona in the request, no persona is the source.
  return resolution instanceof ExampleFault
    ? resolution.failed
    : (deepFreeze(resolution) as ProfileResolution);
}
