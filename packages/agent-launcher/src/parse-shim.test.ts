import { expect, it } from "vitest";
import { parseShim } from "./parse-shim.ts";

// Shims that npm and pnpm really write are run in tools/windows.
const twoWays = (call, before = "") =>
  `@SETLOCAL\r\n${before}@IF EXIST "%~dp0\\node.exe" (\r\n  "%~dp0\\node.exe" ${call}\r\n) ELSE (\r\n  @SET PATHEXT=%PATHEXT:;.JS;=;%\r\n  node ${call}\r\n)\r\n`;

it("finds a shim's target, its interpreter's flags and the folders that it adds to NODE_PATH", () => {
  const modules =
    '@IF NOT DEFINED NODE_PATH (\r\n  @SET "NODE_PATH=C:\\a;C:\\b"\r\n) ELSE (\r\n  @SET "NODE_PATH=C:\\a;C:\\b;%NODE_PATH%"\r\n)\r\n';
  expect(parseShim(twoWays('--no-warnings=X "%~dp0\\..\\my tool.js" %*', modules))).toEqual({
    target: "..\\my tool.js",
    interpreter: "node",
    flags: ["--no-warnings=X"],
    nodePath: "C:\\a;C:\\b",
  });
});

it.each([
  ["sets a variable", twoWays('"%~dp0\\a.js" %*', "@SET MODE=safe\r\n")],
  ["adds an argument", twoWays('"%~dp0\\a.js" --sandbox %*')],
  ["starts two programs", 'node "%~dp0\\a.js" %*\r\nnode "%~dp0\\b.js" %*'],
  ["starts one program twice", 'node "%~dp0\\a.js" %*\r\nnode "%~dp0\\a.js" %*'],
  ["runs something first", 'cd .. & node "%~dp0\\a.js" %*'],
  ["calls another", 'call "%~dp0\\a.cmd" %*'],
  ["is empty", ""],
])("takes no batch file for a shim that %s", (_, text) => {
  expect(parseShim(text)).toBeNull();
});
