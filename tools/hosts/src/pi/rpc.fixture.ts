import type { runProcess } from "@po-profiles/testing";
import { expect, vi } from "vitest";

interface Line {
  readonly type: string;
  readonly id?: string;
  readonly method?: string;
  readonly title?: string;
  readonly message?: string;
  readonly options?: readonly string[];
  readonly statusText?: string;
  readonly data?: {
    readonly disposition?: string;
    readonly sessionFile?: string;
    readonly output?: string;
    readonly messages?: readonly { readonly entryId: string; readonly text: string }[];
  };
}

const DIALOGS = ["confirm", "select", "input", "editor"];

/** A client of Pi's RPC mode. */
export function rpcClient(running: ReturnType<typeof runProcess>) {
  const answered = new Set<string | undefined>();
  let count = 0;
  const lines = () =>
    running.output.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line) as Line);
  const write = (line: object) => running.child.stdin.write(`${JSON.stringify(line)}\n`);
  const waitFor = (isWanted: (line: Line) => boolean, from = 0) =>
    vi.waitFor(
      () => {
        const line = lines().slice(from).find(isWanted);
        if (line) return line;
        throw new Error(
          `Pi did not say it:\n${running.output.stdout.slice(-3000)}\n${running.output.stderr}`,
        );
      },
      { timeout: 30_000, interval: 20 },
    );

  async function call(type: string, fields: object = {}) {
    const id = `call-${(count += 1)}`;
    write({ id, type, ...fields });
    const response = await waitFor((line) => line.type === "response" && line.id === id);
    expect(response).toMatchObject({ success: true });
    return response.data ?? {};
  }

  return {
    running,
    lines,
    call,
    /** Sends a prompt or a command, and waits until Pi is done with it. */
    async prompt(message: string) {
      const from = lines().length;
      const { disposition } = await call("prompt", { message });
      if (disposition === "started") await waitFor(({ type }) => type === "agent_settled", from);
    },
    /** Answers the next dialog, and gives it. */
    async answer(answer: { confirmed: boolean } | { value: string } | { cancelled: true }) {
      const dialog = await waitFor(({ id, method = "" }) => DIALOGS.includes(method) && !answered.has(id));
      answered.add(dialog.id);
      write({ type: "extension_ui_response", id: dialog.id, ...answer });
      return dialog;
    },
    async forkAt(text: string) {
      const { messages = [] } = await call("get_fork_messages");
      await call("fork", { entryId: messages.find((message) => message.text === text)?.entryId });
    },
    notices: () => lines().flatMap(({ method, message = "" }) => (method === "notify" ? message : [])),
    status: () => lines().findLast(({ method }) => method === "setStatus")?.statusText,
    async quit() {
      running.child.stdin.end();
      expect(await running).toMatchObject({ status: 0 });
      expect(lines().filter(({ type }) => type === "extension_error")).toEqual([]);
    },
  };
}
