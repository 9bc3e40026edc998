import { parse } from "node:path";
import type { TreeFile } from "@po-profiles/profile-confinement";
import { asProfileError, attempt, Fault, type Problem, warning } from "@po-profiles/profile-diagnostics";
import { MAX_PERSONA_FILE_BYTES, PROFILE_FILE } from "@po-profiles/persona-identity";
import { decodeText, MAX_HEADER_BYTES } from "@po-profiles/profile-formats";
import { stringify } from "yaml";
import { type AgentFile, parseAgentFile } from "./parse-agent-file.ts";
import { readAgents } from "./read-agents.ts";
import { type Finished, isPortableName, PersonaWriter } from "./persona-writer.ts";
import { type AuthoringOptions, openTarget } from "./target-scope.ts";

export interface ImportedAgent {
  readonly name: string;
  readonly from: string;
  readonly path: string;
  readonly leftKeys: readonly string[];
}

export interface ImportResult extends Finished {
  readonly imported: readonly ImportedAgent[];
  /** How many files were not imported. Each has a diagnostic. */
  readonly left: number;
}

/** Turns single-file agents, or trees of them, into persona folders. No body is changed, and no file overwritten. */
export async function importAgents(
  paths: readonly string[],
  options: AuthoringOptions = {},
): Promise<ImportResult> {
  const target = openTarget(options);
  const writer = await PersonaWriter.open(target);
  // Every path is read before anything is written, so that a mistyped one changes nothing.
  const files = new Map<string, TreeFile>();
  for (const path of paths) for (const file of await readAgents(target, path)) files.set(file.path, file);

  const imported: ImportedAgent[] = [];
  const { report } = target.workspace;
  const leave = (problem: Problem): void => {
    report.add([warning("import-skipped", { ...problem, message: `not imported: ${problem.message}` })]);
  };
  await target.workspace.pacer.eachAsync(files.values(), async (file) => {
    const persona = toPersona(file);
    if ("message" in persona) return leave(persona);
    const { name, profile, leftKeys } = persona;
    try {
      imported.push({
        name,
        from: file.path,
        path: await writer.write(name, new Map([[PROFILE_FILE, profile]])),
        leftKeys,
      });
    } catch (thrown) {
      const failed = asProfileError(thrown);
      if (failed.code !== "already-exists") report.add(failed.diagnostics);
      else
        leave({
          file: file.path,
          message: `the name "${name}" is taken`,
          hint: "change the name in its header to import it too",
        });
    }
  });
  return { imported, left: files.size - imported.length, ...(await writer.finish()) };
}

function toPersona({
  path: file,
  content,
}: TreeFile): (Pick<AgentFile, "name" | "leftKeys"> & { readonly profile: string }) | Problem {
  if (content === null) return { file, message: "it is not a .md file" };
  if (content instanceof Fault) return content.about("it", { file });
  const text = attempt(() => decodeText(content, file));
  const agent = typeof text === "string" ? parseAgentFile(text, file) : text;
  if ("message" in agent) return agent;

  const name = [agent.name, slug(agent.name), slug(parse(file).name)].find(isPortableName);
  if (name === undefined)
    return { file, message: "its name cannot be a folder's", hint: "give it a name of letters and digits" };
  const header = stringify(
    { name: agent.name, description: agent.description ?? undefined },
    { lineWidth: 0 },
  );
  const profile = `---\n${header}---\n${agent.body}`;
  if (Buffer.byteLength(header) > MAX_HEADER_BYTES || Buffer.byteLength(profile) > MAX_PERSONA_FILE_BYTES) {
    return {
      file,
      message: "it would be past the limits of a persona file: 1 MiB, with 64 KiB of header",
      hint: "shorten it",
    };
  }
  return { name, profile, leftKeys: agent.leftKeys };
}

function slug(name: string): string {
  return (name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-");
}
