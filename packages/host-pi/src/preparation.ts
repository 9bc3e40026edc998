// What exists before a load of the extension has a conversation: what the last load left, or an early session.
import { sharedWithPi } from "@po-profiles/agent-launcher";
import {
  createProfileRuntime,
  type Diagnostic,
  type ProfileChoice,
  type ProfileRuntime,
  type ResolveRequest,
  type Session,
} from "@po-profiles/profile-runtime";
import { type Choice, isModelGiven, isResuming, readFlags } from "./command-line.ts";
import { registerEndpoint } from "./model/own-provider.ts";
import type { EndReason, PiApi } from "./pi-api.ts";

/** A working folder, with its runtime. */
export interface Workplace {
  readonly cwd: string;
  readonly runtime: ProfileRuntime;
  /** The personal library of examples, and what there is to say about its place. */
  readonly library: { readonly prefillRoot: string | null; readonly diagnostics: readonly Diagnostic[] };
}

/** A session whose environment is in place, and which no other extension has been given yet. */
export interface Prepared {
  readonly workplace: Workplace;
  readonly request: ResolveRequest;
  readonly session: Session;
}

/** What one load of the extension leaves for the next, when Pi reloads or moves to another conversation. */
export interface Handover {
  readonly reason: EndReason;
  readonly workplace: Workplace;
  /** Still open, so that the extensions that load meanwhile see its environment. */
  readonly session: Session | undefined;
  /** That session again, if `/profile` opened it for the next load. */
  readonly prepared: Prepared | undefined;
  readonly profile: Choice;
  readonly exampleChoice: ProfileChoice;
  readonly launchFolder: string;
}

// Pi may evaluate this module afresh, so a variable of its own would not last.
const SLOT = Symbol.for("po-profiles/pi/handover");
const shared = globalThis as { [SLOT]?: Handover };

export function leaveHandover(handover: Handover): void {
  shared[SLOT] = handover;
}

export function takeHandover(): Handover | undefined {
  const handover = shared[SLOT];
  delete shared[SLOT];
  return handover;
}

export function openWorkplace(cwd: string, trustRepository: boolean): Workplace {
  const library = sharedWithPi({ cwd });
  const runtime = createProfileRuntime({ cwd, trustRepository, prefillRoot: library.prefillRoot });
  return { cwd, runtime, library };
}

/** The example belongs to the conversation, not to the session, so the session asks for none. */
export function sessionRequest(profile: Choice, modelProfile: Choice): ResolveRequest {
  return { profile, modelProfile: isModelGiven() ? null : modelProfile, prefill: { kind: "off" } };
}

/** Runs while Pi loads its extensions, so that the later ones load with the persona's environment. */
export async function prepare(pi: PiApi): Promise<Prepared | undefined> {
  const handover = shared[SLOT];
  let prepared = handover?.prepared;
  try {
    const flags = readFlags();
    const workplace = handover?.workplace ?? openWorkplace(process.cwd(), flags.trustProfiles);
    const resumes = handover ? handover.reason === "resume" || handover.reason === "fork" : isResuming();
    // A resumed conversation's persona is not known yet, and another's environment would be worse than none.
    if (!handover && (!resumes || flags.profile !== undefined)) {
      const request = sessionRequest(flags.profile, flags.modelProfile);
      const session = await workplace.runtime.openSession(request, { env: process.env });
      prepared = { workplace, request, session };
    }
    // Pi looks for a resumed conversation's model before we can see the conversation.
    const profiles = resumes ? await workplace.runtime.listModels() : [];
    // And it warns if it starts with no model at all.
    const own = (prepared ?? handover)?.session?.current.model;
    for (const profile of own ? [...profiles, own] : profiles) registerEndpoint(pi, profile);
  } catch {
    // The session's start meets the same failure, and can ask or report.
  }
  return prepared;
}
