import crypto from "node:crypto";
import { didYouMean, failure } from "@po-profiles/profile-diagnostics";
import type { Persona } from "@po-profiles/profile-discovery";

const TOKEN_LIFE_MS = 60_000;

export type VoiceChoice = Pick<Persona, "name" | "displayName" | "description">;

/** Lets a voice front end switch personas without the name passing through a transcript that can be edited. */
export interface VoiceCapability<Resolution> {
  list(): Promise<readonly VoiceChoice[]>;
  /** Gives an unguessable token that stands for the name, once, for 60 seconds. */
  queueSwitch(name: string): Promise<string>;
  /** Uses the token up, and gives the persona's selector, for a host that makes the switch itself. */
  claim(token: string): string;
  /** Switches to the persona that the token stands for. */
  redeem(token: string): Promise<Resolution>;
}

export function voiceHandoff<Resolution>(
  listPersonas: () => Promise<readonly Persona[]>,
  switchTo: (name: string) => Promise<Resolution>,
): VoiceCapability<Resolution> {
  const queued = new Map<string, { readonly selector: string; readonly at: number }>();
  const dropExpired = (): void => {
    for (const [token, { at }] of queued)
      if (Math.abs(Date.now() - at) >= TOKEN_LIFE_MS) queued.delete(token);
  };

  function claim(token: string): string {
    dropExpired();
    const selector = queued.get(token)?.selector;
    if (selector === undefined) {
      throw failure("voice-token-invalid", {
        message: "the voice switch token is unknown, used or expired",
        hint: "ask for the switch again",
      });
    }
    queued.delete(token);
    return selector;
  }

  return Object.freeze({
    list: async () =>
      (await listPersonas()).map(({ name, displayName, description }) => ({
        name,
        displayName,
        description,
      })),

    async queueSwitch(name: string): Promise<string> {
      const personas = await listPersonas();
      const persona =
        personas.find((each) => each.selector === name) ?? personas.find((each) => each.name === name);
      if (!persona) {
        const names = personas.map((each) => each.name);
        const hint = didYouMean(String(name), names) ?? "voice.list() gives the names";
        throw failure("profile-not-found", { message: `no persona is named "${name}"`, hint });
      }
      dropExpired();
      const token = crypto.randomBytes(24).toString("hex");
      queued.set(token, { selector: persona.selector, at: Date.now() });
      return token;
    },

    claim,
    redeem: async (token: string) => switchTo(claim(token)),
  });
}
