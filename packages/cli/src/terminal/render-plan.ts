import type { LaunchPlan } from "@po-profiles/agent-launcher/launch";
import { escapeLine } from "@po-profiles/profile-runtime/adapter";
import type { JsonFlags } from "../flags.ts";
import { HIDDEN, printJson, printLines, shortPath } from "./print.ts";
import { toolsOf } from "./render-persona.ts";
import { paint } from "./style.ts";
import { fields } from "./table.ts";

/** One line on standard error, so that the agent's output stays its own. */
export function printStart(plan: LaunchPlan): void {
  const parts = summaryOf(plan).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
  process.stderr.write(`${paint("dim", escapeLine(parts.join("; ")), process.stderr)}\n`);
}

/** What a launch would do. Of the environment it shows what differs from ours. */
export function printPlan(plan: LaunchPlan, flags: JsonFlags): void {
  const { child, persona, model, limits, overridden } = plan;
  const command = [child.program, ...child.args];
  const set = Object.entries(child.env).filter(([name, value]) => value !== process.env[name]);
  const unset = Object.keys(process.env).filter((name) => child.env[name] === undefined);
  const files = [child.env["PO_PERSONA_FILE"] ?? [], plan.files.map(({ path }) => path)].flat();
  if (flags.json) {
    const allows = limits ?? { edit: true, shell: true, web: true };
    const chosen = {
      persona: persona?.selector ?? null,
      modelProfile: model?.id ?? null,
      allows,
      overridden,
    };
    return printJson({ ...chosen, command, env: Object.fromEntries(set), unset, files }, flags);
  }
  printLines(
    fields([
      ...summaryOf(plan),
      ["command", command.map(quoted).join(" ")],
      ...set.map(([name, value]) => ["set", `${name}=${flags.showValues ? value : HIDDEN}`] as const),
      ...unset.map((name) => ["unset", name] as const),
      ...files.map((path) => ["temporary", path] as const),
    ]),
  );
}

function summaryOf({ persona, model, limits, overridden }: LaunchPlan): [label: string, value: string][] {
  const from = persona && [persona.source.scope, persona.source.path && shortPath(persona.source.path)];
  const at = model?.endpoint ? ` at ${model.endpoint.baseURL}` : "";
  return [
    ["persona", persona ? `${persona.selector} (${from?.filter(Boolean).join(", ")})` : "none"],
    ["model", model ? `${model.id} (${model.model}${at})` : "the agent's own"],
    ["tools", limits ? toolsOf(limits) : "all"],
    ["your env overrides", overridden.join(", ")],
  ];
}

/** As a POSIX shell would take it, so that the reader sees where each argument ends. */
function quoted(arg: string): string {
  return /^[\w./:=@%+,-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`;
}
