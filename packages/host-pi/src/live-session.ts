import type {
  Allows,
  Persona,
  ProfileChoice,
  ProfileRuntime,
  Resolution,
  ResolveRequest,
  Session,
} from "@po-profiles/profile-runtime";
import { escapeLine, failure, warning } from "@po-profiles/profile-runtime/adapter";
import { adoptPersona } from "./adopt-persona.ts";
import { withApproval } from "./ask-for-approval.ts";
import { type Choice, type Flags, readFlags, TRUST_FLAG } from "./command-line.ts";
import { recordedPersona } from "./conversation.ts";
import { Messenger } from "./messenger.ts";
import type { EndReason, PiApi, PiContext, PiEntry, PiModel } from "./pi-api.ts";
import {
  type Handover,
  leaveHandover,
  openWorkplace,
  type Prepared,
  sessionRequest,
  type Workplace,
} from "./preparation.ts";
import { lendSearchTools } from "./tool-limits.ts";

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
  exampleChoice: ProfileChoice;
  /** Called as the approval dialog opens. */
  onAsking: (() => void) | undefined;
  readonly #launchFolder: string;
  readonly #ending = new AbortController();
  #workplace: Workplace | undefined;
  #flags: Flags | undefined;
  #session: Session | undefined;
  #announced: Session | undefined;
  #opened: { profile: Choice; modelProfile: Choice; first?: Resolution } | undefined;
  #failure: unknown;
  #adopted: { readonly resolution: Resolution; readonly model: PiModel | undefined } | undefined;

  constructor(pi: PiApi, context: PiContext, handover: Handover | undefined) {
    this.pi = pi;
    this.context = context;
    this.messenger = new Messenger(context);
    this.exampleChoice = handover?.exampleChoice ?? { kind: "unset" };
    this.#launchFolder = handover?.launchFolder ?? context.cwd;
  }

  get flags(): Flags {
    return (this.#flags ??= readFlags(this.pi));
  }

  get workplace(): Workplace {
    const { cwd } = this.context;
    // A resumed conversation can lead to another repository, which the flag did not mean.
    const isTrusted = this.pi.getFlag(TRUST_FLAG) === true && cwd === this.#launchFolder;
    return (this.#workplace ??= openWorkplace(cwd, isTrusted));
  }

  get runtime(): ProfileRuntime {
    return this.workplace.runtime;
  }

  /** Throws, while there is none, the reason why it could not be opened. */
  get session(): Session {
    if (this.#session) return this.#session;
    throw this.#failure ?? failure("session-closed", { message: "there is no session", hint: "run /reload" });
  }

  get isOpen(): boolean {
    return this.#session !== undefined;
  }

  get persona(): Persona | null {
    return this.#session?.current.persona ?? null;
  }

  /** The tool limits that hold now. */
  get allows(): Allows | undefined {
    return this.persona && !this.flags.allTools ? this.persona.allows : undefined;
  }

  /** Pi's objects throw from here on. */
  get hasEnded(): boolean {
    return this.#ending.signal.aborted;
  }

  get branch(): readonly PiEntry[] {
    return this.context.sessionManager.getBranch();
  }

  request(profile: Choice): ResolveRequest {
    return { ...sessionRequest(profile, this.#modelChoice(profile)), signal: this.#ending.signal };
  }

  /** Whether the open session is the one that this persona would get. */
  isOpenAs(profile: string | null): boolean {
    const isSameModel = this.#opened?.modelProfile === this.#modelChoice(profile);
    return this.isOpen && (this.persona?.selector ?? null) === profile && isSameModel;
  }

  /** Runs `attempt`, with a dialog for what awaits approval. Undefined means that the user declined. */
  approving<Result>(attempt: () => Promise<Result>): Promise<Result | undefined> {
    const { runtime, context, onAsking } = this;
    return withApproval({ runtime, context, onAsking, signal: this.#ending.signal }, attempt);
  }

  /** Replaces the session. After a failure there is none, so that no turn runs as the wrong persona. */
  async open(profile: Choice, prepared?: Prepared): Promise<void> {
    const open = (name: Choice): Promise<Session> => {
      this.#opened = { profile: name, modelProfile: this.#modelChoice(name) };
      if (prepared && this.#fits(prepared, name)) return Promise.resolve(prepared.session);
      return this.runtime.openSession(this.request(name), { env: process.env });
    };
    await this.close();
    if (prepared && this.#fits(prepared, profile)) this.#workplace = prepared.workplace;
    else await prepared?.session.close();
    try {
      this.#session = await this.approving(() => open(profile));
      if (!this.#session) {
        this.#session = await open(null);
        this.messenger.warn([warning("approval-required", DECLINED)]);
      }
    } catch (thrown) {
      throw (this.#failure = thrown);
    }
    if (this.#opened) this.#opened.first = this.#session.current;
  }

  /** Gives the session to the other extensions, once. One of them may then start a secret provider. */
  announce(): void {
    if (this.#announced === this.session) return;
    this.#announced = this.session;
    this.pi.events.emit(PROFILE_RUNTIME_EVENT, this.session);
  }

  /** Makes Pi follow the session, and rejects unless a turn may start. */
  async ready(): Promise<void> {
    this.announce();
    // It also waits for a switch under way. Pi follows that even if the provider has failed.
    const readiness = this.session.ready();
    await Promise.allSettled([readiness]);
    const adopted = this.#adopted;
    if (this.session.current !== adopted?.resolution || this.context.model !== adopted.model)
      await this.adopt();
    return readiness;
  }

  async adopt(): Promise<void> {
    const { pi, context } = this;
    const { current } = this.session;
    this.#adopted = undefined;
    context.ui.setStatus("po-profiles", current.persona ? titleOf(current.persona) : undefined);
    lendSearchTools(pi, this.branch, this.allows);
    const changes = await adoptPersona(pi, context, current, this.#opened?.modelProfile);
    this.messenger.warn([...current.diagnostics, ...changes]);
    this.#adopted = { resolution: current, model: context.model };
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }

  async end(reason: EndReason): Promise<void> {
    this.#ending.abort();
    if (reason === "quit") return this.close();
    const { workplace, exampleChoice } = this;
    const session = this.#session;
    // Where the usual selection found no persona, it gets another try.
    const isAsOpened = !session || (!this.persona && session.current === this.#opened?.first);
    const profile = isAsOpened ? this.#opened?.profile : (this.persona?.selector ?? null);
    const request = sessionRequest(profile, this.#opened?.modelProfile);
    const prepared = session && session !== this.#announced ? { workplace, request, session } : undefined;
    const launchFolder = this.#launchFolder;
    leaveHandover({ reason, workplace, session, prepared, profile, exampleChoice, launchFolder });
  }

  /** The flag's model profile. A conversation that began under the flag keeps it while it keeps its persona. */
  #modelChoice(profile: Choice): Choice {
    if (this.flags.modelProfile !== undefined) return this.flags.modelProfile;
    const record = recordedPersona(this.branch);
    return record?.name === profile ? record?.modelProfile : undefined;
  }

  #fits({ workplace, request }: Prepared, profile: Choice): boolean {
    const isSameModel = request.modelProfile === this.request(profile).modelProfile;
    return workplace.cwd === this.context.cwd && request.profile === profile && isSameModel;
  }
}

/** The name that selects a persona, and its display name where that differs. */
export function titleOf({
  name,
  selector,
  displayName,
}: Pick<Persona, "name" | "selector" | "displayName">): string {
  return escapeLine(displayName === name ? selector : `${selector} (${displayName})`);
}
