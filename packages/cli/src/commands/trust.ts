import { createInterface } from "node:readline";
import { escapeLine, failure } from "@po-profiles/profile-diagnostics";
import { describeGrant, type Grant } from "@po-profiles/profile-runtime";
import type { JsonFlags } from "../flags.ts";
import { openHost } from "../host.ts";
import { count, printJson, printLines, shortPath } from "../terminal/print.ts";
import { paint } from "../terminal/style.ts";

export async function trust(
  flags: JsonFlags & { readonly yes?: boolean; readonly revoke?: boolean },
): Promise<void> {
  const { runtime } = openHost({});
  const say = (lines: readonly string[]): void => printLines(flags.json ? [] : lines);
  if (flags.revoke) {
    await runtime.revoke();
    return flags.json
      ? printJson(await runtime.pendingGrants(), flags)
      : say(["This repository has no approvals now."]);
  }

  const shown: Grant[] = [];
  // An approved folder can hold a link to another, which can be seen, and asked about, only then.
  for (
    let grants = await runtime.pendingGrants();
    grants.length > 0;
    grants = await runtime.pendingGrants()
  ) {
    shown.push(...grants);
    if (flags.json && !flags.yes) break;
    say(["This repository asks to:", "", ...grants.flatMap(render)]);
    if (!flags.yes) await askForConsent();
    await runtime.approve(grants);
    say([`Approved ${count(grants.length, "grant")}.`]);
  }
  if (flags.json) printJson(shown, flags);
  else if (shown.length === 0) say(["Nothing here awaits approval."]);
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

async function askForConsent(): Promise<void> {
  // With the output redirected, the user would be approving what they have not seen.
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw failure("approval-required", {
      message: "nothing is approved: there is no terminal to ask on",
      hint: "pass --yes",
    });
  }
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await new Promise<string>((resolve) => {
    terminal.once("close", () => resolve("")).question("Approve all of this? [y/N] ", resolve);
  });
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim())) throw failure("cancelled", { message: "nothing is approved" });
}
