import type { Context } from "@deepseek-ai/cordis";
import {
  createProfileRuntime,
  type ProfileRuntime,
  type ResolveRequest,
  type Session,
  type SessionOptions,
} from "@po-profiles/profile-runtime";
import { failure } from "@po-profiles/profile-runtime/adapter";

/** The name to list under a plugin's `inject`. */
export const PROFILE_RUNTIME_SERVICE = "po/profile-runtime";

export interface ProfileRuntimeConfig extends SessionOptions {
  /** Default: `createProfileRuntime()`. */
  readonly runtime?: ProfileRuntime | undefined;
  readonly request?: ResolveRequest | undefined;
}

/** Opens a session, provides it as `po/profile-runtime`, and closes it when the plugin is disposed. */
export const profileRuntimePlugin = {
  name: "po-profiles",
  provide: PROFILE_RUNTIME_SERVICE,
  async apply(context: Context, config: ProfileRuntimeConfig = {}): Promise<void> {
    const { runtime = createProfileRuntime(), request, ...options } = config;
    const opening = runtime.openSession(request, options);
    // Registered before the wait, so that a plugin that is disposed meanwhile still closes its session.
    context.effect(
      () => () =>
        opening.then(
          (session) => session.close(),
          () => undefined,
        ),
    );
    context.provide(PROFILE_RUNTIME_SERVICE, await opening);
  },
};

/** The session, for a plugin that injects `po/profile-runtime`. */
export function requireProfileRuntime(context: Context): Session {
  const session = context.get(PROFILE_RUNTIME_SERVICE) as Session | undefined;
  if (session) return session;
  throw failure("session-failed", {
    message: `no ${PROFILE_RUNTIME_SERVICE} service is provided`,
    hint: `load profileRuntimePlugin, and list "${PROFILE_RUNTIME_SERVICE}" under inject`,
  });
}
