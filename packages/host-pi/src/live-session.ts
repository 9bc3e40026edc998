import { escapeLine, failure, warning } from "@po-profiles/profile-diagnostics";
import {
  createProfileRuntime,
  type ProfileChoice,
  type ProfileRuntime,
  type Resolution,
  type ResolveRequest,
  type RuntimeOptions,
  type Session,
} from "@po-profiles/profile-runtime";
import { adoptPersona } from "./adopt-persona.ts";
import { type Ask, showApprovalDialog, withApproval } from "./ask-for-approval.ts";
import { exportedPersona, isModelGiven, TRUST_FLAG } from "./flags.ts";
import { type Handover, leaveHandover } from "./handover.ts";
import { Messenger } from "./messenger.ts";
import type { EndReason, PiApi, PiContext, PiEntry, PiModel } from "./pi-api.ts";

/** The event on Pi's bus that carries each new session to other extensions. */
export const PROFILE_RUNTIME_EVENT = "po/profile-runtime";

const DECLINED = {
  message: "nothing is approved, so Pi starts with no persona",
  hint: "/profile asks again",
};

/** The profile session of one load of the extension. Pi loads it anew for each reload and conversation. */
export class LiveSession {
  readonly pi: PiApi;
  readonly context: PiContext;
  readonly messenger: Messenger;
  readonly options: RuntimeOptions;
  readonly runtime: ProfileRuntime;
  exampleChoice: ProfileChoice;
  /** Called as the approval dialog opens. */
  onAsking: (() => void) | undefined;
  readonly #launchFolder: string;
  readonly #ending = new AbortController();
  #session: Session | undefined;
  #requested: string | null | undefined;
  #failure: unknown;
  #adopted: Resolution | undefined;
  #adoptedModel: PiModel | undefined;

  constructor(pi: PiApi, context: PiContext, handover: Handover | undefined) {
    this.pi = pi;
    this.context = context;
    this.messenger = new Messenger(context);
    this.exampleChoice = handover?.exampleChoice ?? { kind: "unset" };
    this.#launchFolder = handover?.launchFolder ?? context.cwd;
    // A resumed conversation can lead to another repository, which the flag did not mean.
    const trustRepository = pi.getFlag(TRUST_FLAG) === true && context.cwd === this.#launchFolder;
    this.options = { cwd: context.cwd, trustRepository };
    this.runtime = createProfileRuntime(this.options);
  }

  /** Throws, while there is none, the reason why it could not be opened. */
  get session(): Session {
    if (this.#session) return this.#session;
    throw this.#failure ?? failure("session-closed", { message: "there is no session", hint: "run /reload" });
  }

  get isOpen(): boolean {
    return this.#session !== undefined;
  }

  /** Pi's objects throw from here on. */
  get hasEnded(): boolean {
    return this.#ending.signal.aborted;
  }

  get branch(): readonly PiEntry[] {
    return this.context.sessionManager.getBranch();
  }

  /** The example belongs to the conversation, not to the session, so it is resolved on its own. */
  request(profile: string | null | undefined): ResolveRequest {
    const modelProfile = isModelGiven() ? null : undefined;
    return { profile, modelProfile, prefill: { kind: "off" }, signal: this.#ending.signal };
  }

  /** Runs `attempt`, with a dialog for what awaits approval. Undefined means that the user declined. */
  approving<Result>(attempt: () => Promise<Result>): Promise<Result | undefined> {
    const ask: Ask = (grants) => {
      this.onAsking?.();
      return showApprovalDialog(this.context, grants, this.#ending.signal);
    };
    return withApproval(this.runtime, this.context.hasUI ? ask : null, attempt);
  }

  /** Replaces the session. After a failure there is none, so that no turn runs as the wrong persona. */
  async open(profile: string | null | undefined): Promise<void> {
    const open = (name: typeof profile): Promise<Session> =>
      this.runtime.openSession(this.request(name), { env: process.env });
    await this.close();
    this.#requested = profile;
    try {
      this.#session = await this.approving(() => open(profile));
      if (!this.#session) {
        this.#session = await open(null);
        this.messenger.warn([warning("approval-required", DECLINED)]);
      }
    } catch (thrown) {
      throw (this.#failure = thrown);
    }
    this.pi.events.emit(PROFILE_RUNTIME_EVENT, this.#session);
  }

  /** Makes Pi follow the session, and rejects unless a turn may start. */
  async ready(): Promise<void> {
    // It also waits for a switch under way. Pi follows that even if the provider has failed.
    const readiness = this.session.ready();
    await Promise.allSettled([readiness]);
    if (this.session.current !== this.#adopted || this.context.model !== this.#adoptedModel)
      await this.adopt();
    return readiness;
  }

  async adopt(): Promise<void> {
    const { current } = this.session;
    const { persona, diagnostics } = current;
    this.#adopted = undefined;
    this.context.ui.setStatus("po-profiles", persona ? escapeLine(persona.displayName) : undefined);
    this.messenger.warn([...diagnostics, ...(await adoptPersona(this.pi, this.context, current))]);
    this.#adopted = current;
    this.#adoptedModel = this.context.model;
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }

  async end(reason: EndReason): Promise<void> {
    this.#ending.abort();
    if (reason === "quit") return this.close();
    leaveHandover({
      reason,
      session: this.#session,
      profile: this.#session ? (this.#session.current.persona?.name ?? exportedPersona()) : this.#requested,
      exampleChoice: this.exampleChoice,
      cwd: this.context.cwd,
      launchFolder: this.#launchFolder,
    });
  }
}
