import { expect, it } from "vitest";
import { PERSONAL, windowsTree } from "./windows.fixture.ts";

const TWO = {
  [PERSONAL]: `profiles:
    entries:
      ada: { persona: agents/ada, env: { TONE: dry, Pace: slow } }
      bob: { persona: agents/bob, env: { PACE: fast } }`,
  "home/.po/agents/ada/SOUL.md": "Ada.",
  "home/.po/agents/bob/SOUL.md": "Bob.",
};
const PICK =
  "const pick = (env) => Object.entries(env).filter(([name]) => /^(tone|pace|po_profile)$/i.test(name)).map((each) => each.join('=')).sort();";

// Defines `holdOpen`: another program opens a file, and keeps it open for a moment.
const HOLD_OPEN = `
  const { spawn } = await import("node:child_process");
  const { once } = await import("node:events");
  async function holdOpen(file) {
    const holder = "fs.openSync(process.argv[1], 'r'); console.log('open'); setTimeout(() => {}, 300)";
    await once(spawn(process.execPath, ["-e", holder, file]).stdout, "data");
  }`;

it("keeps the caller's variable in any letter case, as explain says", async () => {
  const tree = windowsTree(TWO);
  const options = { env: { Tone: "warm", po_profile: "ada" } };
  const results = await tree.evaluate(
    `${PICK}
    const runtimes = [po.createProfileRuntime(), po.createProfileRuntime({ env: { ...process.env } })];
    const sessions = await Promise.all(runtimes.map((runtime) => runtime.openSession()));
    const { trace } = await runtimes[1].explain();
    return [...sessions.map(({ env }) => pick(env)), trace.find(({ name }) => name === "TONE").outcome];`,
    options,
  );
  const kept = ["Pace=slow", "Tone=warm", "po_profile=ada"];
  expect(results).toEqual([kept, kept, "shadowed"]);
  expect(await tree.po(["exec", "--", "node", "-p", "process.env.TONE"], options)).toBe("warm\n");
});

it("replaces and restores a variable that two personas spell differently", async () => {
  const results = await windowsTree(TWO).evaluate(`${PICK}
    const results = [];
    for (const env of [{ ...process.env }, process.env]) {
      const outer = await po.createProfileRuntime({ env }).openSession({ profile: "ada" }, { env });
      const inner = await po.createProfileRuntime({ env }).openSession({ profile: "bob" }, { env });
      results.push(pick(env));
      await inner.close();
      results.push(pick(env));
      await outer.close();
      results.push(pick(env));
    }
    return results;`);
  const steps = [
    ["PACE=fast", "PO_PROFILE=bob"],
    [expect.stringMatching(/^pace=slow$/i), "PO_PROFILE=ada", "TONE=dry"],
    [],
  ];
  expect(results).toEqual([...steps, ...steps]);
});

it("switches and closes while another program is reading the persona file", async () => {
  const tree = windowsTree(TWO);
  const texts = await tree.evaluate(`${HOLD_OPEN}
    const session = await po.createProfileRuntime().openSession({ profile: "ada" });
    const [file, texts] = [session.personaFile, []];
    for (const name of ["bob", null, "ada"]) {
      if (session.personaFile) await holdOpen(file);
      await session.switchTo(name);
      texts.push(session.personaFile && fs.readFileSync(file, "utf8"));
    }
    await holdOpen(file);
    await session.close();
    return texts;`);
  expect(texts).toEqual(["Bob.", null, "Ada."]);
  expect(tree.fs.readdirSync(tree.path("temp"))).toEqual([]);
});

it("says that the persona file is open elsewhere if it stays so, and switches once it is closed", async () => {
  const [message, text] = await windowsTree(TWO).evaluate(`
    const session = await po.createProfileRuntime().openSession({ profile: "ada" });
    const held = fs.openSync(session.personaFile, "r");
    const { message } = await session.switchTo("bob").catch((error) => error);
    fs.closeSync(held);
    await session.switchTo("bob");
    await session.ready();
    return [message, fs.readFileSync(session.personaFile, "utf8")];`);
  expect(message).toContain("the persona file is open in another program");
  expect(text).toBe("Bob.");
});

it("tells a watcher of an edit, of a save by renaming, and of a persona that is added", async () => {
  const texts = await windowsTree({
    [PERSONAL]: "profiles: { roots: [agents, later] }",
    "home/.po/agents/ada/SOUL.md": "One.",
    "home/.po/later/.keep": "",
  }).evaluate(
    `const texts = [];
    let wake;
    const stop = await po.createProfileRuntime().watch({ profile: "ada" }, ({ resolution }) => wake(resolution?.persona.text));
    const after = async (change) => texts.push(await new Promise((resolve) => { wake = resolve; change(); }));
    await after(() => fs.writeFileSync("agents/ada/SOUL.md", "Two."));
    await after(() => { fs.writeFileSync("saved", "Three."); fs.renameSync("saved", "agents/ada/SOUL.md"); });
    await after(() => { fs.mkdirSync("later/ada"); fs.writeFileSync("later/ada/SOUL.md", "Four."); });
    stop();
    return texts;`,
    { cwd: "home/.po" },
  );
  expect(texts).toEqual(["Two.", "Three.", "Four."]);
});

it("reloads a watching snapshot at an edit, and lets the watched folder be removed", async () => {
  const tree = windowsTree({ "repo/personas/ada/SOUL.md": "One.", "repo/personas/bob/SOUL.md": "Bob." });
  const states = await tree.evaluate(`
    let wake;
    const live = await po.createProfileRuntime({ personas: { dir: "personas" } }).snapshot({ watch: true, onChange: () => wake() });
    const states = [];
    for (const change of [() => fs.writeFileSync("personas/ada/SOUL.md", "Two."), () => fs.rmSync("personas/bob", { recursive: true })]) {
      const before = JSON.stringify(await live.list());
      change();
      while (JSON.stringify(await live.list()) === before) await new Promise((resolve) => (wake = resolve));
      states.push((await live.list()).personas.map(({ text }) => text));
    }
    await live.close();
    return states;`);
  expect(states).toEqual([["Two.", "Bob."], ["Two."]]);
});
