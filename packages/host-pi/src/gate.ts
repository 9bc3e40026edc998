import { recordedPersona } from "./conversation.ts";
import { LiveSession } from "./live-session.ts";
import type { PiApi, PiContext } from "./pi-api.ts";
import { type Prepared, takeHandover } from "./preparation.ts";
import { startSession } from "./start-session.ts";

type Step = (live: LiveSession) => Promise<unknown>;

/** Decides what a failure means. Pi logs a hook that throws and sends the request anyway, so none may throw. */
export class Gate {
  readonly live: LiveSession;
  /** Settles once the session is open, or has failed to open. */
  readonly opened: Promise<unknown>;
  readonly #isLaunch: boolean;
  readonly #asking: Promise<void>;
  #queue: Promise<unknown> = Promise.resolve();
  #isShut = false;

  constructor(pi: PiApi, context: PiContext, prepared: Prepared | undefined, isReload: boolean) {
    const handover = takeHandover();
    this.#isLaunch = !handover && !isReload;
    this.live = new LiveSession(pi, context, handover);
    this.#asking = new Promise((resolve) => {
      // In RPC mode Pi reads no answer until it has started, so the start cannot wait for a dialog.
      if (context.mode === "rpc") this.live.onAsking = resolve;
    });
    this.opened = this.#enqueue((live) => startSession(live, handover, prepared), this.#isLaunch);
  }

  /** For Pi's start to wait on. */
  whileOpening(): Promise<unknown> {
    return Promise.race([this.opened, this.#asking]);
  }

  /** To be run once every extension has started, since a provider or a model may be another's. */
  finishStart(): Promise<unknown> {
    const check: Step = async (live) => live.isOpen && live.ready();
    return Promise.race([this.#enqueue(check, this.#isLaunch), this.#asking]);
  }

  /** Whether a turn may go ahead. If not, the user has been told why. */
  async admit(prepare: Step): Promise<boolean> {
    return (
      !this.#isShut &&
      this.#enqueue(async (live) => {
        await live.ready();
        await prepare(live);
      })
    );
  }

  /** Takes up the persona of the branch that the user has moved to. */
  followBranch(): Promise<boolean> {
    return this.#enqueue(async (live) => {
      const name = recordedPersona(live.branch)?.name;
      if (name !== undefined && !live.isOpenAs(name)) await live.open(name);
      live.announce();
      await live.adopt();
    });
  }

  /** It is not queued: a command may wait for the user, for a turn to end or for Pi to reload. */
  async runCommand(command: Step): Promise<void> {
    await this.opened;
    await this.#guard(command, false);
  }

  #enqueue(step: Step, failsLaunch = false): Promise<boolean> {
    const done = this.#queue.then(() => this.#guard(step, failsLaunch));
    this.#queue = done;
    return done;
  }

  async #guard(step: Step, failsLaunch: boolean): Promise<boolean> {
    const { live } = this;
    try {
      await step(live);
      return true;
    } catch (thrown) {
      if (live.hasEnded) return false;
      if (failsLaunch) {
        await live.close();
        live.messenger.failLaunch(thrown);
      }
      live.messenger.fail(thrown);
      // With nobody to read the error, the prompts that follow would run as if it had not happened.
      this.#isShut ||= !live.context.hasUI;
      return false;
    }
  }
}
