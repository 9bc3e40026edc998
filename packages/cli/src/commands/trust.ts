import {
  createProfileRuntime,
  describeGrant,
  type Grant,
  type ProfileRuntime,
} from "@po-profiles/profile-runtime";
import { escapeLine, failure, reviewGrants } from "@po-profiles/profile-runtime/adapter";
import { type Command, Option } from "commander";
import { type JsonFlags, withJsonFlags } from "../flags.ts";
import { canAsk, confirm } from "../terminal/confirm.ts";
import { count, jsonText, printJson, printLines, printWhole, shortPath } from "../terminal/print.ts";
import { paint } from "../terminal/style.ts";

interface TrustCommandFlags extends JsonFlags {
  readonly yes?: boolean;
  readonly revoke?: boolean;
}

export function defineTrust(program: Command): void {
  withJsonFlags(program.command("trust"))
    .description("review and approve what this repository asks for")
    .option("-y, --yes", "approve without asking")
    .addOption(new Option("--revoke", "forget this repository's approvals").conflicts("yes"))
    .action(trust);
}

async function trust(flags: TrustCommandFlags): Promise<void> {
  const runtime = createProfileRuntime();
  if (flags.revoke) await runtime.revoke();
  if (flags.json) return flags.yes ? approveAsJson(runtime) : printJson(await runtime.pendingGrants(), flags);
  if (flags.revoke) return printLines(["This repository has no approvals now."]);

  const approved = await reviewGrants(runtime, async (grants) => {
    await show(["This repository asks to:", "", ...grants.flatMap(render), ""].join("\n"));
    return flags.yes ?? askForConsent();
  });
  if (!approved) throw failure("cancelled", { message: "this is not approved" });
  printLines([
    approved.length > 0 ? `Approved ${count(approved.length, "grant")}.` : "Nothing here awaits approval.",
  ]);
}

/** One array, whose items are printed before they are approved: with their values, and in ASCII as on the screen. */
async function approveAsJson(runtime: ProfileRuntime): Promise<void> {
  let isOpen = false;
  try {
    await reviewGrants(runtime, async (grants) => {
      const items = jsonText(grants, { showValues: true })
        .slice(1, -2)
        .replaceAll(/[^\n -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
      await show((isOpen ? "," : "[") + items);
      return (isOpen = true);
    });
  } finally {
    if (isOpen) printLines(["\n]"]);
  }
  if (!isOpen) printLines(["[]"]);
}

async function show(text: string): Promise<void> {
  if (await printWhole(text)) return;
  throw failure("approval-required", {
    message: "this is not approved, because it could not be printed",
    hint: "send the output to a terminal or a file",
  });
}

function render(grant: Grant): string[] {
  const { title, details } = describeGrant(grant);
  return [
    `  ${paint("bold", title)}`,
    ...details.map((detail) => `    ${detail}`),
    `    ${paint("dim", `in ${escapeLine(shortPath(grant.file))}`)}`,
    "",
  ];
}

function askForConsent(): Promise<boolean> {
  if (canAsk()) return confirm("Approve all of this?");
  throw failure("approval-required", {
    message: "nothing is approved: there is no terminal to ask on",
    hint: "pass --yes",
  });
}
