import { isUsersOwn, writeProjectChoice } from "@po-profiles/profile-config";
import { asProfileError, type Diagnostic, failure, HINTS, warning } from "@po-profiles/profile-diagnostics";
import { setCatalogDefault } from "./edit-catalog.ts";
import { type Authoring, type AuthoringOptions, lookUp, withoutScope, withTarget } from "./target-scope.ts";

export interface Choice {
  /** The selector that is stored now. Null is a choice of no persona, and undefined no choice. */
  readonly selector: string | null | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Stores the user's own choice for this project, outside the repository. With `personal` it sets their default for
 * everywhere instead. Null chooses no persona, and undefined forgets the choice.
 */
export function usePersona(name: string | null | undefined, options: AuthoringOptions = {}): Promise<Choice> {
  // Whichever is chosen, it is the user's own setting, so the working folder never becomes a repository for it.
  return withTarget({ ...options, personal: true }, async (target) => {
    const selector = await (options.personal ? useEverywhere(name, target) : useHere(name, target));
    return { selector, diagnostics: target.workspace.report.diagnostics };
  });
}

async function useHere(name: string | null | undefined, target: Authoring): Promise<Choice["selector"]> {
  if (!target.workspace.repository)
    throw failure("invalid-option", {
      message: "there is no project here to choose for",
      hint: HINTS.personal,
    });
  const selector = typeof name === "string" ? await projectSelector(name, target) : name;
  await writeProjectChoice(target.workspace, selector);
  return selector;
}

/** The choice holds for the whole repository, and a persona of one of its packages does not. */
async function projectSelector(name: string, target: Authoring): Promise<string> {
  const { selector, source } = (await lookUp(target, name, "inspect")).persona;
  const { report, repository } = target.workspace;
  if (source.scope !== "repository" || !repository || repository.scopes.length === 1) return selector;
  const atRoot = { ...target, options: { ...target.options, cwd: repository.folder.path } };
  const found = await lookUp(atRoot, selector, "inspect").catch(asProfileError);
  if ("code" in found && found.code === "profile-not-found") {
    const message = `the choice is for the whole repository, and "${selector}" exists only in this part of it`;
    const hint = "elsewhere, name a persona with each call; or make it this package's defaultProfile instead";
    report.add([warning("persona-advice", { message, hint })]);
  }
  return selector;
}

async function useEverywhere(
  name: string | null | undefined,
  target: Authoring,
): Promise<string | undefined> {
  const selector = typeof name === "string" ? await personalSelector(name, target) : undefined;
  await setCatalogDefault(target, selector);
  return selector;
}

/** A default that named a repository's persona would fail in every other folder. */
async function personalSelector(name: string, target: Authoring): Promise<string> {
  try {
    const own = name === withoutScope(name) ? `personal:${name}` : name;
    const { persona } = await lookUp(target, own, "inspect");
    if (isUsersOwn(persona.source.scope)) return persona.selector;
  } catch (thrown) {
    if (asProfileError(thrown).code !== "profile-not-found") throw thrown;
  }
  const { persona } = await lookUp(target, name, "inspect");
  throw failure("invalid-option", {
    message: `"${persona.name}" is the ${persona.source.scope}'s persona, so it cannot be your default everywhere`,
    hint: "choose it for this project alone, or make a personal copy of it",
  });
}
