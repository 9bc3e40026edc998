import { mayExtend } from "@po-profiles/profile-config";
import type { FolderFiles } from "@po-profiles/profile-confinement";
import { failure, HINTS, warning } from "@po-profiles/profile-diagnostics";
import type { Persona } from "@po-profiles/profile-discovery";
import { PROFILE_FILE } from "@po-profiles/persona-identity";
import { approveGrants } from "@po-profiles/profile-trust";
import { copyPersona, profileText } from "./copy-persona.ts";
import { type Finished, isPortableName, PersonaWriter } from "./persona-writer.ts";
import { type AuthoringOptions, lookUp, type Target, withoutScope, withTarget } from "./target-scope.ts";

export interface CreatePersonaOptions extends AuthoringOptions {
  /** A persona to copy: its text, identity and tool limits, but not its entry's `env` and `integration`. */
  readonly from?: string | undefined;
  /** A persona to build on. The new one follows its changes, and never allows more tools. */
  readonly extends?: string | undefined;
}

export interface CreatedPersona extends Finished {
  /** Its folder. */
  readonly path: string;
}

/** Creates a persona's folder, and declares it. Nothing is overwritten. */
export async function createPersona(name: string, given: CreatePersonaOptions = {}): Promise<CreatedPersona> {
  const { from, extends: parent, ...options } = { ...given };
  if (typeof name !== "string" || !isPortableName(name)) {
    throw failure("invalid-option", {
      message: `"${name}" cannot be a persona's folder name on every system`,
      hint: "use up to 64 letters, digits, dots, - and _, starting with a letter or a digit and not ending in .md",
    });
  }
  if (from !== undefined && parent !== undefined)
    throw failure("invalid-option", { message: "a persona is a copy of another or extends it, not both" });

  return withTarget(options, async (target) => {
    const writer = await PersonaWriter.open(target);
    if (parent !== undefined)
      return createChild(name, (await lookUp(target, parent, "print")).persona, target, writer);
    const files: FolderFiles =
      from === undefined
        ? new Map([[PROFILE_FILE, profileText({ name }, `You are ${name}.`)]])
        : copyPersona(await lookUp(target, from, "print"), name, target);
    return { path: await writer.write(name, files), ...(await writer.finish()) };
  });
}

async function createChild(
  name: string,
  parent: Persona,
  { workspace, scope }: Target,
  writer: PersonaWriter,
): Promise<CreatedPersona> {
  const { source, selector } = parent;
  if (!mayExtend(scope.name, source.scope)) {
    throw failure("invalid-option", {
      message: `a ${scope.name} persona cannot extend the ${source.scope} persona "${parent.name}"`,
      hint: HINTS.extendElsewhere,
    });
  }
  const isOverTeam = source.scope !== scope.name;
  const reference = isOverTeam ? `${source.scope}:${withoutScope(selector)}` : selector;
  const path = await writer.write(name, new Map([[PROFILE_FILE, profileText({ name, extends: reference })]]));

  // The user has just named the parent, which is all that this grant would ask.
  const grant = { kind: "extend", file: source.path, profile: parent.name } as const;
  if (isOverTeam) await workspace.report.tolerate(() => approveGrants(workspace, [grant]));

  // A repository's folder is over a personal one, and under a personal entry. Its own entry is over both.
  const isNamesake = isOverTeam && name === parent.name;
  if (isNamesake && source.kind === "explicit") {
    const message = `the repository has an entry named "${name}", which wins over any persona of yours`;
    const hint = `select yours as personal:${name}`;
    workspace.report.add([warning("persona-shadowed", { file: path, message, hint })]);
  }
  return { path, ...(await writer.finish({ asEntries: isNamesake })) };
}
