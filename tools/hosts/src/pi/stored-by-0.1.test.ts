import { example } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { adaOn, LIBRARY } from "./pi.fixture.ts";

const ours = (kind: string, data: string) =>
  `"type":"custom","customType":"po-profiles/${kind}","data":${data}`;
const model = (id: string) => `"type":"model_change","provider":"chat","modelId":"${id}"`;

// Our entries are byte for byte what 0.1.0 wrote for
// `pi --profile ada --prefill brief -p One "/prefill off" "/profile --none"`. Pi's own are cut down.
const BEGUN = [
  model("plain"),
  model("deep"),
  ours(
    "persona",
    '{"name":"ada","digest":"239c722f35f7857773a41d3a67c8389872395124910f8b82015fca119175e3dc","replaced":{"provider":"chat","id":"plain","thinkingLevel":"off"}}',
  ),
  ours(
    "prefill",
    '{"id":"brief","revision":"529aabf67ffc817cdd7b819ed063995279aac04d90978cce2b7ba8da117ae11b"}',
  ),
  '"type":"message","message":{"role":"user","content":[{"type":"text","text":"One"}],"timestamp":1}',
];
const SWITCHED_OFF = [
  ...BEGUN,
  ours("prefill", '{"id":null}'),
  model("plain"),
  ours("persona", '{"name":null}'),
];

async function resume(entries: readonly string[], ...prompts: string[]) {
  const fields = "backend: openai, model: deep, endpoint: ORIGIN/chat/v1, temperature: 0.2";
  const pi = await adaOn(fields, () => example(LIBRARY, "brief"));
  const timestamp = "2027-01-01T00:00:00.000Z";
  const header = JSON.stringify({
    type: "session",
    version: 3,
    id: "old",
    timestamp,
    cwd: pi.tree.path("repo"),
  });
  const lines = entries.map(
    (entry, at) =>
      `{${entry},"id":"e${at}","parentId":${at ? `"e${at - 1}"` : null},"timestamp":"${timestamp}"}`,
  );
  pi.tree.write({ "old.jsonl": [header, ...lines, ""].join("\n") });
  const run = await pi.run(["--session", pi.tree.path("old.jsonl"), "-p", ...prompts]);
  expect(run).toMatchObject({ status: 0, stderr: "" });
  return pi
    .sent()
    .map(({ personas, body, turns }) => [personas, body["model"], body["temperature"], turns[0]]);
}

it("resumes a conversation of 0.1 with its persona, its example and the model to go back to", async () => {
  expect(await resume(BEGUN, "Two", "/profile bob", "Three")).toEqual([
    [["ada"], "deep", 0.2, "user: Question of brief"],
    [["bob"], "plain", undefined, "user: Question of brief"],
  ]);
});

it("leaves off the persona and the example that were switched off under 0.1", async () => {
  expect(await resume(SWITCHED_OFF, "Two")).toEqual([[[], "plain", undefined, "user: One"]]);
});
