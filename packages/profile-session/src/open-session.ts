import { failure } from "@po-profiles/profile-diagnostics";
import { assertArgument } from "@po-profiles/profile-formats";
import { isSessionOptionSet } from "../generated/session-options.js";
import { Coordinator, sessionClosed, type SessionSource, type WithPersona } from "./coordinator.ts";
import type { SessionOf, SessionOptions } from "./session.ts";
import { voiceHandoff } from "./voice-handoff.ts";

/**
 * The session is a plain object over hidden state. Cordis can provide it as it is, and logging it shows
 * neither the provider nor the environment, with whatever keys that holds.
 */
export async function openSession<Resolution extends WithPersona>(
  source: SessionSource<Resolution>,
  request: { readonly profile?: string | null | undefined; readonly signal?: AbortSignal | undefined },
  options: SessionOptions,
): Promise<SessionOf<Resolution>> {
  assertArgument(isSessionOptionSet, options, "the session's options object");
  const first = await source.resolve(request.profile, request.signal);
  const coordinator = new Coordinator(source, options, first, request.profile);
  const { broker } = coordinator;

  const switchTo = async (name: string | null): Promise<Resolution> => {
    if (name !== null && typeof name !== "string")
      throw misuse("switchTo takes a persona's name, or null for none");
    return coordinator.switchTo(name);
  };
  const listPersonas: typeof source.listPersonas = async () => {
    coordinator.assertOpen();
    return source.listPersonas();
  };

  const session: SessionOf<Resolution> = {
    get current() {
      return coordinator.current;
    },
    get env() {
      return coordinator.env;
    },
    get personaFile() {
      return coordinator.personaFile;
    },
    voice: voiceHandoff(listPersonas, switchTo),
    switchTo,
    attachProvider(name, factory) {
      coordinator.assertOpen();
      if (typeof name !== "string" || typeof factory !== "function")
        throw misuse("attachProvider takes a name and a factory");
      return broker.attach(name, factory);
    },
    ready: () => coordinator.ready(),
    resolveSecret: (alias, secretRequest) =>
      coordinator.isClosed ? Promise.reject(sessionClosed()) : broker.resolveSecret(alias, secretRequest),
    close: () => coordinator.close(),
    [Symbol.asyncDispose]: () => coordinator.close(),
  };
  return Object.defineProperty(session, "env", { enumerable: false });
}

function misuse(message: string): Error {
  return failure("invalid-option", { message });
}
