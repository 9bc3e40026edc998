import { isDeepStrictEqual } from "node:util";
import { type Diagnostic, warning } from "@po-profiles/profile-diagnostics";
import type { Resolution } from "@po-profiles/profile-runtime";
import { changedByUser, recordedPersona, recordPersona } from "./conversation.ts";
import { givenThinkingLevel, isModelGiven } from "./flags.ts";
import { applyModel, currentModel, restoreModel } from "./model/apply-model.ts";
import type { PiApi, PiContext } from "./pi-api.ts";

/**
 * Brings Pi's model and the conversation's record in line with the session, whoever switched it. A model or
 * a thinking level that the user picked under this persona stays. It changes nothing when run again.
 */
export async function adoptPersona(
  pi: PiApi,
  context: PiContext,
  { persona, model: profile }: Resolution,
): Promise<Diagnostic[]> {
  const branch = context.sessionManager.getBranch();
  const record = recordedPersona(branch);
  const name = persona?.name ?? null;
  const isKept = record?.name === name;
  const picked = changedByUser(branch);
  const before = currentModel(pi, context);
  const diagnostics: Diagnostic[] = [];

  let replaced = picked.model ? undefined : record?.replaced;
  if (profile && !(isKept && picked.model)) {
    const usersLevel = isKept && picked.thinking ? pi.getThinkingLevel() : givenThinkingLevel();
    diagnostics.push(...(await applyModel(pi, context, profile, usersLevel)));
    replaced ??= before;
  } else if (replaced && !isKept && !isModelGiven()) {
    diagnostics.push(...(await restoreModel(pi, context, replaced)));
    replaced = undefined;
  }

  const hasChanged = isKept && record.digest !== persona?.digest;
  if (hasChanged) {
    const message = `the text of the persona "${name}" has changed since this conversation last used it`;
    diagnostics.push(warning("conversation-changed", { message, hint: "the new text applies from here on" }));
  }
  if (!isKept || hasChanged || !isDeepStrictEqual(before, currentModel(pi, context)))
    recordPersona(pi, { name, digest: persona?.digest, replaced });
  return diagnostics;
}
