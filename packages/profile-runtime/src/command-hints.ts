import { HINTS } from "@po-profiles/profile-diagnostics";

const FOR_THE_COMMAND: Readonly<Record<keyof typeof HINTS, string>> = {
  approve: 'run "po-profiles trust" in the repository to review it',
  revoke: 'run "po-profiles trust --revoke" to start afresh',
  listPersonas: '"po-profiles list" shows the personas',
  chooseAgain: 'run "po-profiles use" to choose another, or "po-profiles use --clear"',
  noPersonas: 'no profiles.yaml declares any; "po-profiles init" makes one',
  singleFiles:
    '"po-profiles add FOLDER" reads them where they are, and "po-profiles import FOLDER" makes copies',
  listModels: '"po-profiles models list" shows the model profiles',
  nameModel: 'pass --model-profile, give the persona a modelProfile, or run "po-profiles models default ID"',
  defaultModel: 'choose another with "po-profiles models default ID"',
  listExamples:
    '"po-profiles prefill list" shows the examples; only its own personas can name a repository\'s',
  check: '"po-profiles check" shows what is wrong with it',
  extendElsewhere: "add --personal, or make a copy with --from",
  personal: "pass --personal, or go to a project",
  acceptUrl: 'run "po-profiles install" in a terminal and answer yes, or pass --yes',
  update: 'run "po-profiles update" to pin a commit that it has',
  nameCollection: 'choose another name with --as, or run "po-profiles update" to get what is new in it',
  importPath: 'correct the path; "po-profiles new NAME --from PERSONA" copies a persona by its name',
  install: 'run "po-profiles install"',
};

/** The finding as the command and the Pi extension word it: their users have the command, and not the options. */
export function withCommandHint<T extends { readonly hint?: string | undefined }>(finding: T): T {
  const key = (Object.keys(HINTS) as (keyof typeof HINTS)[]).find((name) => HINTS[name] === finding.hint);
  return key === undefined ? finding : { ...finding, hint: FOR_THE_COMMAND[key] };
}
