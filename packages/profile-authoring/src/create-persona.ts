import { normalize, sep } from "node:path";
import { Folder, type FolderFiles } from "@po-profiles/profile-confinement";
import { failure } from "@po-profiles/profile-diagnostics";
import { personaSources, type SelectedPersona, selectPersona } from "@po-profiles/profile-discovery";
import { MAX_PERSONA_FILE_BYTES, PROFILE_FILE } from "@po-profiles/persona-identity";
import { splitFrontMatter } from "@po-profiles/profile-formats";
import { Approvals } from "@po-profiles/profile-trust";
import { type Finished, isPortableName, PersonaWriter } from "./persona-writer.ts";
import { inline, replaceValue } from "./splice-yaml.ts";
import { type AuthoringOptions, openTarget, type Target, writing } from "./target-scope.ts";

export interface CreatePersonaOptions extends AuthoringOptions {
  /** A persona to copy. Its entry's `env` and `integration` are not part of it. */
  readonly from?: string;
}

export interface CreatedPersona extends Finished {
  readonly path: string;
}

export async function createPersona(
  name: string,
  options: CreatePersonaOptions = {},
): Promise<CreatedPersona> {
  if (!isPortableName(name)) {
    const hint =
      "use up to 64 letters, digits, dots, - and _, starting with a letter or a digit and not ending in .md";
    throw failure("invalid-option", {
      message: `"${name}" cannot be a persona's folder name on every system`,
      hint,
    });
  }
  const target = openTarget(options);
  const writer = await PersonaWriter.open(target);
  const files =
    options.from === undefined
      ? new Map([[PROFILE_FILE, `---\nname: ${inline(name)}\n---\n\nYou are ${name}.\n`]])
      : await copyOf(options.from, name, target);
  const path = await writer.write(name, files);
  return { path, ...(await writer.finish()) };
}

/** The files that make up the persona, and no others: its folder may hold private notes too. */
async function copyOf(from: string, name: string, { workspace, scope }: Target): Promise<FolderFiles> {
  const { isApproved } = new Approvals(workspace, false);
  const selected = await selectPersona(
    { workspace, isApproved, personas: personaSources(workspace, { isApproved, voice: null }) },
    from,
    "inspect",
  );
  const { persona, content } = selected as SelectedPersona;
  const { header, files, locate } = content;
  const read = files?.read ?? [];
  const { path } = persona.source;
  const bound = (["extends", "prefill"] as const).find((key) => header[key] !== undefined);
  if (bound && persona.source.scope !== scope.name) {
    const message = `the persona's ${bound} names something of the ${persona.source.scope} scope, which a ${scope.name} copy cannot reach`;
    throw failure("invalid-persona", {
      ...locate([bound]),
      message,
      hint: "make the copy in the same scope",
    });
  }

  const names = [...read, ...(files?.icon ? [normalize(files.icon)] : [])];
  if (names.some((file) => file.startsWith(`..${sep}`))) {
    const message =
      "an include or the icon is named by a path that leaves the folder, so a copy could not keep it";
    throw failure("invalid-persona", {
      ...locate([]),
      message,
      hint: 'name it from inside the folder, with no ".."',
    });
  }
  return new Map(
    names.map((file) => {
      const bytes = writing(path, () =>
        Folder.open(
          workspace.disk,
          path,
          workspace.personal && persona.source.scope === "personal" ? workspace.personal.links : undefined,
        )
          .confined()
          .read(file, { limit: MAX_PERSONA_FILE_BYTES }),
      );
      return [
        file,
        header.name !== undefined && file === read[0] ? renamed(Buffer.from(bytes).toString(), name) : bytes,
      ];
    }),
  );
}

function renamed(profile: string, name: string): string {
  const header = splitFrontMatter(profile.replace(/^\ufeff/, ""))?.header ?? "";
  return profile.replace(header, () => replaceValue(header, ["name"], inline(name)));
}
