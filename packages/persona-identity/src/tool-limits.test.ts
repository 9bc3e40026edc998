import { expect, it } from "vitest";
import { allowsOf, isHostsOwn, kindOfTool } from "./tool-limits.ts";

// In the order read, edit, shell, web.
it.each([
  [
    "Claude Code",
    "Read Grep Glob",
    "Write Edit MultiEdit NotebookEdit",
    "Bash PowerShell",
    "WebFetch WebSearch",
  ],
  ["Pi", "read grep find ls", "edit write", "bash powershell", ""],
  ["OpenCode", "read glob grep list lsp", "edit write apply_patch patch", "bash", "webfetch websearch"],
  [
    "Gemini CLI",
    "read_file read_many_files list_directory glob grep_search",
    "write_file replace",
    "run_shell_command",
    "web_fetch google_web_search",
  ],
  [
    "Copilot",
    "search search/codebase",
    "edit/createFile editFiles new",
    "execute/runTask runCommands",
    "web/fetch githubRepo",
  ],
])("knows the kind of each tool of %s", (_, ...lists) => {
  const [found, expected] = [[], []];
  for (const [at, kind] of ["read", "edit", "shell", "web"].entries()) {
    const names = lists[at].split(" ").filter(Boolean);
    found.push(...names.map((name) => [name, kindOfTool(name)]));
    expected.push(...names.map((name) => [name, kind]));
  }
  expect(found).toEqual(expected);
});

it.each(["Agent", "task", "invoke_agent", "Bash(git:*, Write)", "mcp__files__write", "github/edit"])(
  "allows nothing for %s",
  (name) => {
    expect(allowsOf(`Read, ${name}`)).toEqual({ edit: false, shell: false, web: false });
  },
);

it("takes a list for a host's own only if it has names, and none of them is known", () => {
  const lists = [["crm_lookup"], ["crm_lookup", "Read"], ["Bash(git:*)"], ["*"], []];
  expect(lists.map(isHostsOwn)).toEqual([true, false, false, false, false]);
});
