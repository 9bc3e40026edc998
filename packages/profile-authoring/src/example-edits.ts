import {
  addBinding,
  type ConfigWriteResult,
  type DiskLibrary,
  exampleIn,
  type ExampleLibrary,
  type ExampleOptions,
  exampleSources,
  librariesOf,
  listLibraries,
  type ProfileBindingRequest,
  type ProfilePart,
  type ProfileSnapshot,
  type ProfileWriteFailure,
  type ProfileWriteRequest,
  type ProfileWriteResult,
  removeBinding,
  setDefault,
  writeExample,
} from "@po-profiles/prefill-library";
import { withWorkspace, type WorkspaceOptions } from "@po-profiles/profile-config";
import {
  asProfileError,
  type Diagnostic,
  failure,
  HINTS,
  type Problem,
} from "@po-profiles/profile-diagnostics";

type ConfigFailure = Extract<ConfigWriteResult, { status: "failed" }>;

// The format's writers give bare reasons. These are their words for a person.
const WORDING: Readonly<
  Record<ProfileWriteFailure | ConfigFailure["reason"], readonly [cause: string, hint: string]>
> = {
  "invalid-id": [
    "the id is not valid",
    "use up to 64 of a-z and 0-9, with single hyphens between them, and no Windows device name",
  ],
  "invalid-label": [
    "the name or the description is blank or holds a control character",
    "write each as one line of text",
  ],
  "empty-body": ["a message is blank", "write some text in it"],
  "invalid-text": ["a message is not valid Unicode", "remove the broken character"],
  "too-large": ["it is past a limit: 64 KiB for a message, 8 KiB for the labels", "make it shorter"],
  exists: ["an example has that id already", "choose another id, or edit that example"],
  changed: ["the example was changed by something else meanwhile", "look at it again, and redo the edit"],
  catalog: ["the library is unusable, lacks the example, or is full at 100 examples", HINTS.check],
  "unsafe-path": [
    "the file is a link or not a regular file",
    "edit its target by hand, or put a regular file in its place",
  ],
  io: [
    "the system refused the write",
    "check the disk, and the permissions of the library and of the folder that holds it",
  ],
  "invalid-binding": [
    "the change is not valid",
    "use an id that the library lists; a provider or model is 1 to 128 characters on one line",
  ],
  "duplicate-binding": ["that provider and model have a binding already", "remove that binding first"],
  "invalid-configuration": ["config.json is not valid", HINTS.check],
  size: ["config.json would be past its limit", "remove a binding first"],
  "config-changed": ["config.json was changed by something else meanwhile", "try again"],
};

export const PART_FIELDS: Readonly<Record<ProfilePart, readonly (keyof ProfileSnapshot)[]>> = {
  metadata: ["name", "description"],
  user: ["userText"],
  assistant: ["assistantText"],
};

export function refusalProblem(reason: keyof typeof WORDING, detail?: string | null): Problem {
  const [cause, hint] = WORDING[reason];
  return { message: `nothing is saved: ${cause} (${detail ? `${reason}: ${detail}` : reason})`, hint };
}

function refusal(file: string, reason: keyof typeof WORDING, detail?: string | null): Error {
  return failure(reason === "exists" ? "already-exists" : "write-failed", {
    file,
    ...refusalProblem(reason, detail),
  });
}

type EditedScope = "personal" | "repository";
type LibraryOptions = WorkspaceOptions & ExampleOptions;

/** The personal example library or the repository's, as a runtime with these options sees it. */
export async function openExampleLibrary(
  options: LibraryOptions,
  scope: EditedScope = "personal",
): Promise<ExampleEdits> {
  const { value } = await withWorkspace(options, (workspace) => {
    const [nearest, ...others] = librariesOf(workspace, options, scope);
    if (nearest) return new ExampleEdits(options, scope, nearest, others);
    const [message, hint] =
      scope === "personal"
        ? ["there is no home folder to keep examples in", "set HOME, or give the option home or prefillRoot"]
        : ["there is no repository here", "go to a git repository, or to a folder with a .po/profiles.yaml"];
    throw failure("invalid-option", { message, hint: workspace.withheld ?? hint });
  });
  return value;
}

/** Reads and changes the examples of one scope. A refusal is thrown with its remedy. */
export class ExampleEdits {
  /** Where new examples go: the personal library, or the repository's nearest. */
  readonly libraryRoot: string;
  readonly #options: LibraryOptions;
  readonly #scope: EditedScope;
  readonly #nearest: DiskLibrary;
  readonly #others: readonly DiskLibrary[];

  constructor(
    options: LibraryOptions,
    scope: EditedScope,
    nearest: DiskLibrary,
    others: readonly DiskLibrary[],
  ) {
    this.libraryRoot = nearest.path;
    this.#options = options;
    this.#scope = scope;
    this.#nearest = nearest;
    this.#others = others;
  }

  /** The scope's libraries as they are now, the nearest first. An invalid example is left out, with a warning. */
  async read(): Promise<{ libraries: readonly ExampleLibrary[]; diagnostics: readonly Diagnostic[] }> {
    const { value, diagnostics } = await withWorkspace(this.#options, (workspace) =>
      listLibraries({ workspace, examples: exampleSources(workspace, this.#options) }, this.#scope),
    );
    return { libraries: value, diagnostics };
  }

  /** Throws `prefill-failed`, with the warnings that may say why the example is not among the valid ones. */
  async example(id: string): Promise<ProfileSnapshot> {
    const { libraries, diagnostics } = await this.read();
    try {
      return exampleIn(libraries, id);
    } catch (thrown) {
      throw asProfileError(thrown).followedBy(diagnostics);
    }
  }

  /** Gives a refusal as a status, for a menu that asks again. An edit goes to the library that has the example. */
  async trySave(request: ProfileWriteRequest): Promise<ProfileWriteResult> {
    const libraries = request.kind === "edit" && this.#others.length > 0 ? (await this.read()).libraries : [];
    const holder = libraries.find(({ profiles }) => profiles.some(({ id }) => id === request.profile.id));
    return writeExample(this.#others.find(({ path }) => path === holder?.path) ?? this.#nearest, request);
  }

  async save(request: ProfileWriteRequest): Promise<void> {
    const result = await this.trySave(request);
    if (result.status === "failed") throw refusal(this.libraryRoot, result.reason);
  }

  /** Writes each file that the changes touch. The first write judges them all, so invalid text changes none. */
  async change(original: ProfileSnapshot, changes: Partial<ProfileSnapshot>): Promise<void> {
    for (const [part, fields] of Object.entries(PART_FIELDS)) {
      if (!fields.some((field) => field in changes)) continue;
      await this.save({
        kind: "edit",
        profile: { ...original, ...changes },
        part: part as ProfilePart,
        original,
      });
    }
  }

  /** Gives the new binding's id. */
  async bind(request: ProfileBindingRequest): Promise<string | undefined> {
    return this.#saved(await addBinding(this.#nearest, request));
  }

  async unbind(bindingId: string): Promise<void> {
    this.#saved(await removeBinding(this.#nearest, bindingId));
  }

  async setDefault(profileId: string | null): Promise<void> {
    this.#saved(await setDefault(this.#nearest, profileId));
  }

  #saved(result: ConfigWriteResult): string | undefined {
    if (result.status === "failed") throw refusal(this.libraryRoot, result.reason, result.detail);
    return result.bindingId;
  }
}
