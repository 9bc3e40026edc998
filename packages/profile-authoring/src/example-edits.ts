import {
  addProfileBinding,
  type ConfigWriteResult,
  type ProfileBindingRequest,
  type ProfilePart,
  type ProfileSnapshot,
  type ProfileWriteFailure,
  type ProfileWriteRequest,
  removeProfileBinding,
  setDefaultProfile,
  writeProfile,
} from "@po-profiles/prefill-library";
import { failure, type Problem } from "@po-profiles/profile-diagnostics";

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
  catalog: [
    "the library is unusable, lacks the example, or is full at 100 examples",
    '"po-profiles check" shows what is wrong with it',
  ],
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
    '"po-profiles prefill list" shows the ids; a provider or model is 1 to 128 characters on one line',
  ],
  "duplicate-binding": ["that provider and model have a binding already", "remove that binding first"],
  "invalid-configuration": ["config.json is not valid", '"po-profiles check" shows what is wrong with it'],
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

/** The writers of one library, for callers that want a refusal thrown with its remedy. */
export class ExampleEdits {
  readonly libraryRoot: string;

  constructor(libraryRoot: string) {
    this.libraryRoot = libraryRoot;
  }

  async save(request: ProfileWriteRequest): Promise<void> {
    const result = await writeProfile(this.libraryRoot, request);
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
    return this.#saved(await addProfileBinding(this.libraryRoot, request));
  }

  async unbind(bindingId: string): Promise<void> {
    this.#saved(await removeProfileBinding(this.libraryRoot, bindingId));
  }

  async setDefault(profileId: string | null): Promise<void> {
    this.#saved(await setDefaultProfile(this.libraryRoot, profileId));
  }

  #saved(result: ConfigWriteResult): string | undefined {
    if (result.status === "failed") throw refusal(this.libraryRoot, result.reason, result.detail);
    return result.bindingId;
  }
}
