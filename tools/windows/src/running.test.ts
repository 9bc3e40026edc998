import { loopbackServer, openaiReply, writeEvents } from "@po-profiles/testing";
import pnpmShim from "@zkochan/cmd-shim";
import npmShim from "cmd-shim";
import { expect, it } from "vitest";
import { PERSONAL, ROOTS, windowsTree } from "./windows.fixture.ts";
import { IS_WINDOWS, WINDOWS_NODE } from "./wine.ts";

const ADA = { [PERSONAL]: ROOTS, "home/.po/agents/ada/SOUL.md": 'Say "100%".\nThen & stop.' };
const ECHO = "#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)))";
const TEXTS = [
  "two\nlines",
  '" & echo injected & "',
  "%PATH% !PATH! ^",
  "",
  "C:\\a b\\",
  "é 語",
  "x".repeat(9000),
];

it.each([
  { maker: "npm", shim: (from, to) => npmShim(from, to) },
  { maker: "pnpm", shim: (from, to) => pnpmShim(from, to, { createCmdFile: true, nodePath: ["modules"] }) },
])("passes any text whole to a command that $maker installed", async ({ shim }) => {
  const tree = windowsTree({ "bin/node_modules/my tool/echo.js": ECHO });
  await shim(tree.path("bin/node_modules/my tool/echo.js"), tree.path("bin/tool"));
  expect(JSON.parse(await tree.po(["exec", "--", "tool", ...TEXTS]))).toEqual(TEXTS);
});

it("passes any text whole to an .exe behind a shim, and to a script that names its interpreter", async () => {
  const tree = windowsTree({ "repo/echo.js": ECHO, "bin/own/.keep": "" });
  tree.fs.copyFileSync(WINDOWS_NODE, tree.path("bin/own/real.exe"));
  await npmShim(tree.path("bin/own/real.exe"), tree.path("bin/tool"));
  expect(JSON.parse(await tree.po(["exec", "--", "tool", "echo.js", ...TEXTS]))).toEqual(TEXTS);
  expect(JSON.parse(await tree.po(["exec", "--", "./echo.js", ...TEXTS]))).toEqual(TEXTS);
});

it("passes any text whole to npm itself", async () => {
  const tree = windowsTree({ "repo/package.json": "{}" });
  await tree.po(["exec", "--", "npm", "pkg", "set", 'description=one\n"two" %PATH%']);
  expect(JSON.parse(tree.read("repo/package.json")).description).toBe('one\n"two" %PATH%');
});

const SCRIPT = {
  "bin/echo.js":
    "console.log(JSON.stringify([process.env.SET_UP, ...process.argv.slice(2)])); process.exitCode = 7",
  "bin/own.cmd": '@echo off\r\nset SET_UP=yes\r\nnode "%~dp0\\echo.js" %*\r\n',
};

it("runs the whole of a batch file that is no shim, with the text that cmd.exe leaves alone", async () => {
  const words = ["plain", "a b", "", "a&b|c", "<in>", "(x),y;z=1", "C:\\a b\\"];
  const { status, stdout } = await windowsTree(SCRIPT).command(["exec", "--", "own", ...words]);
  expect([status, JSON.parse(stdout)]).toEqual([7, ["yes", ...words]]);
});

it.each([
  ["line break or control character in argument 2", "a\nb"],
  ['" in argument 2', 'a" & echo b'],
  ["% in argument 2", "%PATH%"],
  ["8,191 characters", "x".repeat(8200)],
])("refuses to start such a batch file, because of the %s", async (said, text) => {
  const { status, stdout, stderr } = await windowsTree(SCRIPT).command(["exec", "--", "own", "first", text]);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toContain("launch-failed");
  expect(stderr).toContain(said);
});

it("says that a program is missing, and takes none from the working folder by its bare name", async () => {
  const tree = windowsTree({ "repo/tool.cmd": "@echo from the clone\r\n" });
  const { status, stdout, stderr } = await tree.command(["exec", "--", "tool"]);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toContain('launch-failed: cannot start "tool": there is no such program');
  expect(await tree.po(["exec", "--", ".\\tool"])).toContain("from the clone");
});

it("gives a child the persona file and our input, ends as it ends, and cleans up", async () => {
  const tree = windowsTree(ADA);
  const child =
    "console.log(fs.readFileSync(process.env.PO_PERSONA_FILE, 'utf8'), fs.readFileSync(0, 'utf8')); process.exitCode = 5";
  const ended = await tree.command(["exec", "--profile", "ada", "--", "node", "-e", child], {
    input: "Piped.",
  });
  expect(ended).toEqual({ status: 5, stdout: 'Say "100%".\nThen & stop. Piped.\n', stderr: "" });
  expect(tree.fs.readdirSync(tree.path("temp"))).toEqual([]);
});

// The agents here are stand-ins, which print their last argument and the persona file.
it.each(["claude", "codex", "gemini", "opencode", "pi"])(
  "hands %s the persona and the user's words through its shim",
  async (agent) => {
    const tree = windowsTree({
      ...ADA,
      "bin/agent.js": `#!/usr/bin/env node
      const { argv, env } = process;
      console.log(JSON.stringify({ last: argv.at(-1), text: require("fs").readFileSync(env.PO_PERSONA_FILE, "utf8") }));`,
    });
    await npmShim(tree.path("bin/agent.js"), tree.path(`bin/${agent}`));
    const seen = JSON.parse(
      await tree.po(["launch", agent, "ada", "--", 'Fix "it"\n& go'], {
        env: { Gemini_Cli_Trust_Workspace: "true" },
      }),
    );
    expect(seen).toEqual({ last: 'Fix "it"\n& go', text: 'Say "100%".\nThen & stop.' });
    expect(tree.fs.readdirSync(tree.path("temp"))).toEqual([]);
  },
);

it("sends a prompt with the persona, piped input and a key in any letter case, and prints the reply", async () => {
  const server = await loopbackServer((response) =>
    writeEvents(response, openaiReply(["Bon", "jour é"])).end(),
  );
  const tree = windowsTree({
    ...ADA,
    // Wine 8 lacks the socket option that sets a keep-alive delay, and every fetch would fail on it.
    "repo/for-wine.cjs": IS_WINDOWS
      ? ""
      : "require('net').Socket.prototype.setKeepAlive = function () { return this }",
    "home/.po/models/mine.yaml": `{ id: mine, backend: openai, model: m, endpoint: "${server.origin}/v1", api_key_env: MY_KEY }`,
  });
  const args = ["run", "--profile", "ada", "--model-profile", "mine", "Translate."];
  expect(
    await tree.po(args, {
      input: "Hello",
      env: { My_Key: "secret", NODE_OPTIONS: "--require ./for-wine.cjs" },
    }),
  ).toBe("Bonjour é\n");
  const [{ headers, body }] = server.requests;
  expect(headers.authorization).toBe("Bearer secret");
  expect(JSON.parse(body).messages.map(({ content }) => content)).toEqual([
    'Say "100%".\nThen & stop.',
    expect.stringMatching(/Translate\.\s+Hello/),
  ]);
});
