import type { Persona } from "@po-profiles/profile-runtime";
import type { JsonFlags } from "../flags.ts";
import { HIDDEN, printJson, printLines } from "../terminal/print.ts";
import { fields } from "../terminal/table.ts";
import type { Plan } from "@po-profiles/agent-launcher/launch";
import type { Child } from "@po-profiles/agent-launcher/launch";

/** What a launch would do. Of the environment it shows what differs from ours. */
export function printPlan(child: Child, persona: Persona | null, file: Plan["file"], flags: JsonFlags): void {
  const command = [child.program, ...child.args];
  const set = Object.entries(child.env).filter(([name, value]) => value !== process.env[name]);
  const unset = Object.keys(process.env).filter((name) => child.env[name] === undefined);
  const files = [child.env["PO_PERSONA_FILE"], file?.path].filter((path) => path !== undefined);
  if (flags.json)
    return printJson(
      { persona: persona?.name ?? null, command, env: Object.fromEntries(set), unset, files },
      flags,
    );
  printLines(
    fields([
      ["persona", persona?.name ?? "none"],
      ["command", command.map(quoted).join(" ")],
      ...set.map(([name, value]) => ["set", `${name}=${flags.showValues ? value : HIDDEN}`] as const),
      ...unset.map((name) => ["unset", name] as const),
      ...files.map((path) => ["temporary", path] as const),
    ]),
  );
}

/** As a POSIX shell would take it, so that the reader sees where each argument ends. */
function quoted(arg: string): string {
  return /^[\w./:=@%+,-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`;
}
