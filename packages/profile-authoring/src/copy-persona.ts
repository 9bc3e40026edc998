import { normalize, sep } from "node:path";
import { Folder, type FolderFiles } from "@po-profiles/profile-confinement";
import { failure, warning } from "@po-profiles/profile-diagnostics";
import type { SelectedPersona } from "@po-profiles/profile-discovery";
import { type Allows, MAX_PERSONA_FILE_BYTES, PROFILE_FILE } from "@po-profiles/persona-identity";
import { splitFrontMatter } from "@po-profiles/profile-formats";
import { stringify } from "yaml";
import { inline, replaceValue } from "./splice-yaml.ts";
import { type Target, writing } from "./target-scope.ts";

/** A `profile.md`. Keys with no value are left out. */
export function profileText(header: object, text = ""): string {
  return `---\n${stringify(header, { lineWidth: 0 })}---\n${text && `\n${text}\n`}`;
}

/** The value of `tools` that sets these limits. Undefined where there are none. */
export function toolsKey(allows: Allows): string | undefined {
  const kinds = Object.entries(allows).flatMap(([kind, isAllowed]) => (isAllowed ? kind : []));
  return kinds.length === Object.keys(allows).length ? undefined : ["read", ...kinds].join(", ");
}

/** An icon's data URL as the first file of a new folder. `name` is undefined where there is no icon. */
export function iconFiles(url: string | null): { name?: string; files: Map<string, string | Uint8Array> } {
  const [, type, image] = /^data:image\/(\w+);base64,(.*)/s.exec(url ?? "") ?? [];
  if (!image) return { files: new Map() };
  const name = `icon.${type}`;
  return { name, files: new Map([[name, Buffer.from(image, "base64")]]) };
}

/** The files of a persona that says the same as this one, and depends on no other. */
export function copyPersona(original: SelectedPersona, name: string, target: Target): FolderFiles {
  const { persona, content } = original;
  const losesExample = persona.prefill !== null && persona.source.scope !== target.scope.name;
  if (losesExample) {
    const message = `the copy leaves out the example "${persona.prefill}", which is in the ${persona.source.scope} library`;
    const hint = `create a ${target.scope.name} example, and name it under prefill`;
    target.workspace.report.add([warning("prefill-failed", { ...original.prefill.place, message, hint })]);
  }
  const isSelfContained =
    content.files !== undefined &&
    content.header.extends === undefined &&
    persona.source.kind !== "collection" &&
    persona.source.scope !== "application";
  return isSelfContained && !losesExample
    ? sameFiles(original, name, target)
    : oneFile(original, name, losesExample);
}

/** The files that make up the persona, and no others: its folder may hold private notes too. */
function sameFiles({ persona, content }: SelectedPersona, name: string, { workspace }: Target): FolderFiles {
  const { read = [], icon } = content.files ?? {};
  const { path, scope } = persona.source;
  const names = [...read, ...(icon ? [normalize(icon)] : [])];
  if (names.some((file) => file.startsWith(`..${sep}`))) {
    throw failure("invalid-persona", {
      ...content.locate([]),
      message:
        "an include or the icon is named by a path that leaves the folder, so a copy could not keep it",
      hint: 'name it from inside the folder, with no ".."',
    });
  }
  const links = scope === "personal" ? workspace.personal?.links : undefined;
  const folder = writing(path, () => Folder.open(workspace.disk, path, links).confined());
  return new Map(
    names.map((file) => {
      const bytes = writing(path, () => folder.read(file, { limit: MAX_PERSONA_FILE_BYTES }));
      const hasName = content.header.name !== undefined && file === read[0];
      return [file, hasName ? renamed(Buffer.from(bytes).toString(), name) : bytes];
    }),
  );
}

function renamed(profile: string, name: string): string {
  const header = splitFrontMatter(profile.replace(/^\ufeff/, ""))?.header ?? "";
  return profile.replace(header, () => replaceValue(header, ["name"], inline(name)));
}

/** Writes out all that the persona inherits, so that its tool limits are the copy's own to widen. */
function oneFile({ persona, content }: SelectedPersona, name: string, losesExample: boolean): FolderFiles {
  const { allows, source } = persona;
  const tools = toolsKey(allows);
  const { name: icon, files } = iconFiles(persona.icon);
  const header = {
    name,
    description: persona.description ?? undefined,
    icon,
    voice: content.header.voice,
    modelProfile: persona.modelProfile ?? undefined,
    prefill: losesExample ? undefined : (persona.prefill ?? undefined),
    // A collection's other keys are another agent's settings, which could mean something else here.
    ...(source.kind === "collection" ? {} : persona.meta),
    ...(tools && { tools }),
  };
  const profile = profileText(header, persona.text);
  if (Buffer.byteLength(profile) > MAX_PERSONA_FILE_BYTES) {
    const message = "the persona's whole text is larger than the limit of 1 MiB for one file";
    throw failure("invalid-persona", { file: source.path, message, hint: "extend it instead" });
  }
  return files.set(PROFILE_FILE, profile);
}
