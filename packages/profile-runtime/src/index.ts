export type {
  Backend,
  ModelDefinition,
  ModelGrant,
  ModelOptions,
  ModelProfile,
  ModelSource,
} from "@po-profiles/fallback-precedence";
export { type Connection, connectionOf } from "@po-profiles/fallback-precedence";
export type {
  ExecuteOptions,
  FinishReason,
  Message,
  PreparedRequest,
  Prompt,
  Reply,
  Usage,
} from "@po-profiles/model-client";
export type {
  ExampleDefinition,
  ExampleLibrary,
  ExampleLoader,
  ApplicationExamples,
  HostModel,
  PrefillResolution,
  ProfileChoice,
  ProfileSnapshot,
} from "@po-profiles/prefill-library";
export type { Environment, Integration, SecretReference, VoiceSettings } from "@po-profiles/profile-config";
export type { FileSystem } from "@po-profiles/profile-confinement";
export {
  type Diagnostic,
  type DiagnosticCode,
  formatDiagnostic,
  ProfileError,
  type TraceEntry,
} from "@po-profiles/profile-diagnostics";
export type {
  ApplicationPersonas,
  CollectionGrant,
  DefaultGrant,
  EntryGrant,
  ExtendGrant,
  FolderGrant,
  HideGrant,
  PersonaLoader,
  PersonaSummary,
  Persona,
  PersonaList,
  PersonaSource,
} from "@po-profiles/profile-discovery";
export type {
  ProviderContext,
  ProviderFactory,
  SecretProvider,
  SecretRequest,
  SessionOptions,
  VoiceCapability,
  VoiceChoice,
} from "@po-profiles/profile-session";
export { describeGrant, type Grant, type GrantDescription } from "@po-profiles/profile-trust";
export { createProfileRuntime, type ProfileRuntime } from "./create-profile-runtime.ts";
export type { RuntimeOptions } from "./options.ts";
export type { PrepareRequest, RunRequest } from "./prompt-methods.ts";
export type { CallOptions, Explanation, Resolution, ResolveRequest, WatchEvent } from "./resolution.ts";
export type { Session } from "./session-methods.ts";
export type { Allows, PersonaDefinition } from "@po-profiles/persona-identity";
export type { Snapshot, SnapshotEvent, SnapshotOptions } from "./snapshot.ts";
