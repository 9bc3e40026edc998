export { openSession } from "./open-session.ts";
export { refuseIntegration } from "./secret-broker.ts";
export type { ProviderContext, ProviderFactory, SecretProvider, SecretRequest } from "./secret-provider.ts";
export type { SessionOf, SessionOptions } from "./session.ts";
export type { VoiceCapability, VoiceChoice } from "./voice-handoff.ts";
