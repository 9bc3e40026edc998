// The API of the prefill format, under the format's own names: the `po-profiles/prefill` export.
export type { ProfileDiagnostic, ProfileDiagnosticCategory, ProfileDiagnosticCode } from "./diagnostic.ts";
export type { ProfilePart } from "./example-files.ts";
export type { LibraryOptions } from "./library.ts";
export {
  loadProfileCatalog,
  loadProfileConfig,
  type ProfileCatalogLoad,
  type ProfileConfigLoad,
} from "./load-library.ts";
export { isProfileId, type ProfileSnapshot } from "./manifest.ts";
export {
  CONFIGURATION_SCHEMA_VERSION,
  type ConfigurationDocument,
  type ProfileBinding,
  type ProfileConfiguration,
} from "./read-config.ts";
export type { HostModel, ProfileChoice, ProfileEnvironment, ProfileResolution } from "./resolution.ts";
export { PROFILE_OFF_ENVIRONMENT_VARIABLE } from "./resolve-example.ts";
export { resolveProfile, type ResolveProfileOptions } from "./resolve-profile.ts";
export {
  addProfileBinding,
  type ConfigWriteFailure,
  type ConfigWriteResult,
  type ProfileBindingRequest,
  removeProfileBinding,
  setDefaultProfile,
} from "./write-config.ts";
export {
  type ProfileWriteFailure,
  type ProfileWriteRequest,
  type ProfileWriteResult,
  writeProfile,
} from "./write-profile.ts";
