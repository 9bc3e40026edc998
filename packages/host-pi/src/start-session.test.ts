import { expect, it } from "vitest";
import { choosePersona, type Claims } from "./start-session.ts";
import type { EndReason } from "./pi-api.ts";

const after = (reason: EndReason, cwd = "/here") => ({ reason, profile: "running", cwd });

it.each<[string, Partial<Claims>, string | null | undefined]>([
  ["leaves a plain launch to the usual selection", {}, undefined],
  ["lets the flag beat the record at launch", { flagged: "flag", recorded: "record" }, "flag"],
  ["lets --no-profile beat the record", { flagged: null, recorded: "record" }, null],
  ["keeps a recorded lack of a persona", { recorded: null, last: after("resume") }, null],
  ["keeps a switch over a reload", { flagged: "flag", recorded: "record", last: after("reload") }, "running"],
  ["keeps a switch in a new conversation", { flagged: "flag", last: after("new") }, "running"],
  [
    "takes a resumed conversation's own",
    { flagged: "flag", recorded: "record", last: after("resume") },
    "record",
  ],
  ["carries no name into another folder", { flagged: "flag", last: after("resume", "/there") }, undefined],
])("%s", (_rule, claims, chosen) => {
  const nothing = { flagged: undefined, recorded: undefined, last: undefined, cwd: "/here" };
  expect(choosePersona({ ...nothing, ...claims })).toBe(chosen);
});
