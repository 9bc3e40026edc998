import { expect, it } from "vitest";
import { voiceHandoff } from "./voice-handoff.ts";

it("lets a token stand for the persona's selector, once, whether it is redeemed or claimed", async () => {
  const personas = [{ name: "volt/rev", selector: "volt/quality/rev" }];
  const voice = voiceHandoff(
    async () => personas,
    async (selector) => `switched to ${selector}`,
  );
  expect(await voice.redeem(await voice.queueSwitch("volt/rev"))).toBe("switched to volt/quality/rev");
  const token = await voice.queueSwitch("volt/rev");
  expect(voice.claim(token)).toBe("volt/quality/rev");
  expect(() => voice.claim(token)).toThrow("unknown, used or expired");
});
