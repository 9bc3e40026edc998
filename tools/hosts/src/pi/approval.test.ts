import { FOLDER } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { installPi, PERSONAS, UNAPPROVED } from "./pi.fixture.ts";

it("fails with both remedies where there is no dialog, and trusts for one run with the flag", async () => {
  const pi = await installPi(UNAPPROVED);
  await pi.run(["--trust-profiles", "-p", "Hello"]);
  const refused = await pi.run(["--approve", "-p", "Hello"]);
  expect(refused.status).toBe(1);
  expect(refused.stderr).toMatch(/approval-required.*po-profiles trust.*--trust-profiles/s);
  expect(pi.sent()).toMatchObject([{ personas: ["house"] }]);
});

it("asks an RPC client at launch, holds its prompt until it answers, and remembers a yes", async () => {
  const pi = await installPi(UNAPPROVED);
  const rpc = pi.rpc();
  const prompted = rpc.prompt("Hello");
  await rpc.call("get_state");
  expect((await rpc.answer({ confirmed: true })).message).toContain('env.TONE = "warm"');
  await prompted;
  await rpc.quit();
  await pi.run(["-p", "Again"]);
  expect(pi.sent()).toMatchObject([{ personas: ["house"] }, { personas: ["house"] }]);
});

it("starts with no persona and none of its variables after a no, says so, and asks again at /profile", async () => {
  const pi = await installPi(UNAPPROVED);
  const rpc = pi.rpc();
  await rpc.answer({ confirmed: false });
  await rpc.prompt("One");
  expect(rpc.notices()).toEqual([expect.stringContaining("starts with no persona")]);
  expect((await rpc.call("bash", { command: "echo tone=$TONE" })).output).toBe("tone=\n");

  await Promise.all([rpc.prompt("/profile house"), rpc.answer({ confirmed: false })]);
  await rpc.prompt("Two");
  await Promise.all([rpc.prompt("/profile house"), rpc.answer({ confirmed: true })]);
  await rpc.prompt("Three");
  expect(pi.sent().map(({ personas }) => personas)).toEqual([[], [], ["house"]]);
});

it("ends cleanly when the client leaves a dialog unanswered", async () => {
  const pi = await installPi(UNAPPROVED);
  const rpc = pi.rpc();
  await rpc.call("get_state");
  await rpc.quit();
  expect((await pi.run(["-p", "Hello"])).status).toBe(1);
});

it("does not carry the flag's trust into another repository's conversation", async () => {
  const pi = await installPi({ ...PERSONAS, ...UNAPPROVED, "other/.git": FOLDER });
  const first = pi.rpc(["--trust-profiles"]);
  await first.prompt("One");
  const { sessionFile } = await first.call("get_state");
  await first.quit();

  const rpc = pi.rpc(["--trust-profiles"], {}, "other");
  await rpc.call("switch_session", { sessionPath: sessionFile });
  expect((await rpc.answer({ confirmed: false })).message).toContain('"house"');
});
