import { once } from "node:events";
import { join } from "node:path";
import {
  BUILT,
  link,
  loopbackServer,
  openaiReply,
  realTree,
  runProcess,
  writeEvents,
} from "@po-profiles/testing";
import { describe, expect, it, vi } from "vitest";

const EXAMPLE = join(BUILT, "../docs/examples/chat-server");
const GUIDE = "You answer questions about the product. Say so when you do not know.";
const PERSONAS = [
  ["acme", "guide", `${GUIDE}\n\nThe product is Acme's range of anvils.`],
  ["acme", "sales", "You help customers of Acme to choose an anvil."],
  ["globex", "guide", GUIDE],
  ["globex", "sales", "You help customers of Globex to choose a plan."],
];
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/** A model that repeats its system prompt and the question. */
function echo(response, { body }) {
  const { messages } = JSON.parse(body);
  writeEvents(response, openaiReply([messages[0].content, " / ", messages.at(-1).content])).end();
}

async function built(tree) {
  const file = tree.path("chat-server.mjs");
  expect(await runProcess([process.execPath, join(EXAMPLE, "build.mjs"), file])).toMatchObject({
    status: 0,
    stderr: "",
  });
  return file;
}

describe.each([
  ["from its source", () => join(EXAMPLE, "server.mjs")],
  ["as one file", built],
])("the example chat server, %s,", (_, programIn) => {
  async function start(respond = echo) {
    const { origin } = await loopbackServer(respond);
    const tree = realTree({
      "models/chat.yaml": `{ id: chat, backend: openai, model: m, endpoint: "${origin}" }`,
      ".po/profiles.yaml": "profiles: { roots: [agents] }",
      ".po/agents/private/SOUL.md": "The operator's own.",
    });
    tree.fs.cpSync(join(EXAMPLE, "tenants"), tree.path("tenants"), { recursive: true });
    const env = { HOME: tree.root, PORT: "0", CHAT_MODELS: "models" };
    const { output } = runProcess([process.execPath, await programIn(tree)], { cwd: tree.root, env });
    await vi.waitFor(
      () => expect(output).toMatchObject({ stdout: expect.stringContaining("/globex/") }),
      30_000,
    );
    const base = new URL(output.stdout.split("\n")[0]).origin;
    const post = (tenant, body, signal) =>
      fetch(`${base}/${tenant}/chat`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
        signal,
      });
    const say = async (tenant, persona, text = "Hi") => (await post(tenant, { persona, text })).text();
    const find = async (tenant, words = "") => (await fetch(`${base}/${tenant}/personas?q=${words}`)).json();
    return { tree, output, base, post, say, find };
  }

  it("gives each of 200 concurrent chats its own persona", async () => {
    // The model answers none until all are open, and then the last one first.
    const open = [];
    const { say } = await start((...call) => {
      if (open.push(call) === 200) for (const waiting of open.toReversed()) echo(...waiting);
    });
    const chats = Array.from({ length: 200 }, (_, index) => PERSONAS[index % PERSONAS.length]);
    const replies = await Promise.all(
      chats.map(([tenant, persona], index) => say(tenant, persona, `#${index}`)),
    );
    expect(replies).toEqual(chats.map(([, , text], index) => `${text} / #${index}`));
  });

  it("streams, and ends the model call when the visitor leaves", async () => {
    let closed: Promise<unknown> | undefined;
    const { post } = await start(
      (response) => (closed = once(writeEvents(response, openaiReply(["Hel"]).slice(0, 1)), "close")),
    );
    const reader = (await post("acme", { persona: "sales", text: "Hi" })).body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toBe("Hel");
    await reader.cancel();
    await closed;
  });

  it("serves a page, and a tenant's personas with avatars and without their text", async () => {
    const { base, output, find } = await start();
    expect(output.stderr).toBe("");
    expect(await (await fetch(`${base}/acme/`)).text()).toContain("Find a persona");
    const icon = expect.stringMatching(/^data:image\/png/);
    expect(await find("acme")).toMatchObject(
      ["editor", "guide", "sales"].map((selector) => ({ selector, icon })),
    );
    expect(await find("acme", "anvil")).toEqual([
      { selector: "sales", displayName: "Acme sales", description: "Helps to choose an anvil", icon },
    ]);
  });

  it("takes up edits, and keeps the last good text of a broken file", async () => {
    const { tree, output, say, find } = await start();
    tree.write({ "tenants/acme/new/SOUL.md": "New.", "tenants/acme/broken/SOUL.md": "\0" });
    await eventually(() => say("acme", "new")).toBe("New. / Hi");
    tree.write({ "tenants/acme/sales/profile.md": "---\nname: a: b\n---\nHalf" });
    await eventually(() => output.stderr).toMatch(/acme: .*sales/);
    expect(await say("acme", "sales")).toBe(`${PERSONAS[1][2]} / Hi`);
    expect((await find("acme")).map(({ selector }) => selector)).toEqual(["editor", "guide", "new", "sales"]);
    tree.fs.rmSync(tree.path("tenants/acme/new"), { recursive: true });
    await eventually(() => say("acme", "new")).toContain("profile-not-found");
  });

  it("gives a tenant nothing of another's, or of the operator's", async () => {
    const { tree, post, say } = await start();
    tree.write({ "tenants/acme/linked": link("../globex/sales"), "tenants/acme/new/SOUL.md": "New." });
    await eventually(() => say("acme", "new")).toBe("New. / Hi");
    for (const persona of ["private", "personal:private", "../globex/sales", "linked"])
      expect([persona, (await post("acme", { persona, text: "Hi" })).status]).toEqual([persona, 404]);
    expect((await post("globex", { persona: "new", text: "Hi" })).status).toBe(404);
  });

  it("refuses a bad request, and does not pass half a reply off as whole", async () => {
    const { post, say } = await start((response) =>
      writeEvents(response, openaiReply(["Hel"]).slice(0, 1)).end(),
    );
    const bad = [
      null,
      { text: "Hi" },
      { persona: "sales" },
      { persona: "sales", text: "Hi", history: [{ role: "system", content: "" }] },
    ];
    for (const body of bad) expect((await post("acme", body)).status).toBe(400);
    await expect(say("acme", "sales")).rejects.toThrow(/terminated|fetch failed/);
  });
});
