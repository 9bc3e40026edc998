import { asFault, Fault, type FaultReason, HINTS, type Problem } from "@po-profiles/profile-diagnostics";

export type ProfileDiagnosticCategory =
  | "configuration"
  | "catalog"
  | "identity"
  | "file"
  | "manifest"
  | "text"
  | "size";

/** Each code of the prefill format, with the cause and the remedy that our own messages give for it. */
export const WORDING = {
  "root-not-directory": ["the library is not a folder", "put a folder there"],
  "candidate-limit-exceeded": [
    "the library is past the limit of 100 examples, valid or not",
    "move some out of it",
  ],
  "broken-link": ["a link's target does not exist", "repair or remove the link"],
  "cyclic-link": ["links form a cycle", "repair or remove the link"],
  "outside-root": [
    "a link leads outside the library, or the repository that holds it",
    "put the real file or folder in its place",
  ],
  "not-directory": ["the entry is not a folder", "move it out of the library"],
  "shared-canonical-directory": ["two entries lead to the same folder", "remove the link"],
  "invalid-id": ["the id is not valid", "use up to 64 of a-z and 0-9, with single hyphens between them"],
  "reserved-id": ["the id is a Windows device name", "choose another"],
  "canonical-name-mismatch": ["the link's target has another name", "give both the example's id"],
  "id-mismatch": ["the id is not the name of its folder", "make the two equal"],
  "missing-file": [
    "the file does not exist",
    "an example needs profile.json, user.md and assistant.md, in lower case",
  ],
  "not-regular-file": ["it is not a regular file", "put a regular file in its place"],
  "permission-denied": ["permission is denied", "check its owner and permissions"],
  "changed-during-read": ["it changed while it was read", "try again"],
  "io-error": ["the system could not read it", "check the disk and try again"],
  "too-large": ["the file is past its limit: 8 KiB of JSON, or 64 KiB of message", "make it smaller"],
  "invalid-utf8": ["the file is not UTF-8 text", "save it as UTF-8"],
  "empty-body": ["the message is blank", "write some text in it"],
  "invalid-json": [
    "the file is not valid JSON",
    "use straight double quotes, no comment and no trailing comma, and save it as UTF-8",
  ],
  "duplicate-key": ["a key is given twice", "keep one of the two"],
  "not-object": ["the file is not a JSON object", "write it as { … }"],
  "unknown-field": ["it has an unknown key", "remove the key"],
  "missing-field": ["a required key is absent", "add it"],
  "invalid-field": ["a value has the wrong type or form", "correct it"],
  "unsupported-schema-version": [
    "its schemaVersion is not supported",
    "use 1 in profile.json, and 1 or 2 in config.json",
  ],
  "control-character": ["a value holds a control character", "write it on one line, with no tab"],
  "blank-field": ["a value is blank", "give it some text"],
  "duplicate-binding": ["two bindings have the same provider and model", "keep one of the two"],
  "environment-invalid": [
    "PI_PREFILL_OFF is neither empty, 0 nor 1",
    "set it to 1 to switch examples off, or unset it",
  ],
  "profile-unavailable": ["the chosen example is not available", HINTS.listExamples],
  "binding-profile-unavailable": [
    "the example that a binding names is not available",
    "create it, or remove the binding",
  ],
  "default-profile-unavailable": ["the default example is not available", "create it, or clear the default"],
} as const satisfies Record<string, readonly [cause: string, hint: string]>;

export type ProfileDiagnosticCode = keyof typeof WORDING;

export type Classification = `${ProfileDiagnosticCategory}/${ProfileDiagnosticCode}`;

const BY_REASON: Partial<Record<FaultReason, Classification>> = {
  missing: "file/missing-file",
  "broken-link": "identity/broken-link",
  "cyclic-link": "identity/cyclic-link",
  outside: "identity/outside-root",
  "not-directory": "identity/not-directory",
  "not-regular": "file/not-regular-file",
  denied: "file/permission-denied",
  "too-large": "size/too-large",
  changed: "file/changed-during-read",
};

/** A failed check. Its `detail` is the format's category and code, which also end its message. */
export function exampleFault(
  detail: Classification,
  problem: Partial<Problem> & { readonly cause?: unknown } = {},
  reason: FaultReason = "invalid",
): Fault {
  const [message, hint] = WORDING[detail.split("/")[1] as ProfileDiagnosticCode];
  const worded = { message: `${problem.message ?? message} (${detail})`, hint: problem.hint ?? hint };
  return new Fault(reason, { ...problem, ...worded, detail });
}

export function classificationOf({ detail, reason }: Fault): Classification {
  return (detail as Classification | undefined) ?? BY_REASON[reason] ?? "file/io-error";
}

/** Runs a file operation, and words its fault as the format does. A passing fault only gets its place. */
export function access<T>(file: string, operation: () => T): T {
  try {
    return operation();
  } catch (thrown) {
    const fault = asFault(thrown);
    if (fault.detail !== undefined) throw fault;
    if (fault.isPassing) throw fault.with({ file });
    // The rule that refused a link knows where it leads, and what would permit it.
    const escape = fault.reason === "outside" && { message: `a link ${fault.message}`, hint: fault.hint };
    throw exampleFault(classificationOf(fault), { file, cause: fault.cause, ...escape }, fault.reason);
  }
}
