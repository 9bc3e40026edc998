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
  /** Switches to the persona that the token stands for. */
  redeem(token: string): Promise<Resolution>;
}

export function voiceHandoff<Resolution>(
  listPersonas: () => Promise<readonly Persona[]>,
  switchTo: (name: string) => Promise<Resolution>,
): VoiceCapability<Resolution> {
  const queued = new Map<string, { readonly name: string; readonly at: number }>();
  const dropExpired = (): void => {
    for (const [token, { at }] of queued)
      if (Math.abs(Date.now() - at) >= TOKEN_LIFE_MS) queued.delete(token);
  };

  return Object.freeze({
    list: async () =>
      (await listPersonas()).map(({ name, displayName, description }) => ({
        name,
        displayName,
        description,
      })),

    async queueSwitch(name: string): Promise<string> {
      const names = (await listPersonas()).map((persona) => persona.name);
      if (!names.includes(name)) {
        const hint = didYouMean(String(name), names) ?? "voice.list() gives the names";
        throw failure("profile-not-found", { message: `no persona is named "${name}"`, hint });
      }
      dropExpired();
      const token = crypto.randomBytes(24).toString("hex");
      queued.set(token, { name, at: Date.now() });
      return token;
    },

    async redeem(token: string): Promise<Resolution> {
      dropExpired();
      const name = queued.get(token)?.name;
      if (name === undefined) {
        throw failure("voice-token-invalid", {
          message: "the voice switch token is unknown, used or expired",
          hint: "ask for the switch again",
        });
      }
      queued.delete(token);
      return switchTo(name);
    },
  });
}
