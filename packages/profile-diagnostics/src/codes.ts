/** Every code that a diagnostic or an error can carry. `docs/errors.md` explains each one. */
export const DIAGNOSTIC_CODES = [
  // Any call
  "invalid-option",
  "cancelled",
  "read-failed",
  "unexpected",
  // Personas
  "invalid-config",
  "invalid-persona",
  "profile-not-found",
  "profile-ambiguous",
  "misnamed-file",
  "root-unmatched",
  "persona-ignored",
  "persona-shadowed",
  "persona-passed-over",
  "front-matter",
  "icon-dropped",
  "persona-advice",
  "env-literal",
  "source-failed",
  // Collections
  "collection-missing",
  "collection-changed",
  "fetch-failed",
  // Repository approval
  "approval-required",
  "approval-store",
  // Model profiles
  "model-profile-not-found",
  "model-profile-load",
  "model-profile-invalid",
  "unknown-backend",
  // Prefill examples
  "prefill-failed",
  "prefill-library-hidden",
  // Model calls
  "unsupported-setting",
  "credential-missing",
  "provider-error",
  "timed-out",
  "reply-incomplete",
  "prompt-truncated",
  "input-skipped",
  // Sessions
  "session-closed",
  "session-failed",
  "secret-provider-missing",
  "secret-provider-failed",
  "secret-provider-conflict",
  "secret-denied",
  "secret-failed",
  "voice-token-invalid",
  "watch-failed",
  "kept-last-good",
  // Authoring
  "already-exists",
  "write-failed",
  "import-skipped",
  // Hosts
  "launch-failed",
  "host-unsupported",
  "conversation-changed",
] as const;

export type DiagnosticCode = (typeof DIAGNOSTIC_CODES)[number];
