import { once } from "node:events";
import { request as forward } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { loopbackServer, type LoopbackServer, realTree, runProcess } from "@po-profiles/testing";
import { onTestFinished, vi } from "vitest";
import { OLLAMA } from "./installed.ts";
import { tinyModel } from "./tiny-model.ts";

export { TINY_REPLY } from "./tiny-model.ts";

/** The model and the port that the built-in model profile `local` names. */
export const OLLAMA_MODEL = "llama3.2";
export const OLLAMA_PORT = 11_434;

// Ollama offers tools only to a model whose template mentions them, and agents always send some.
const MODELFILE = `FROM ./tiny.gguf
TEMPLATE """{{ if .Tools }}<tools>{{ end }}{{ range .Messages }}<{{ .Role }}>{{ .Content }}
{{ end }}<assistant>"""
`;

/**
 * A real Ollama that ends with the test, behind a relay that records each request. It serves the Chat Completions,
 * Responses and Messages APIs. Its one model answers `TINY_REPLY`. Tests that ask for the same port take turns.
 */
export async function startOllama({ port = 0 }: { readonly port?: number } = {}): Promise<LoopbackServer> {
  const tree = realTree({ "tiny.gguf": tinyModel(), Modelfile: MODELFILE });
  const origin = `http://127.0.0.1:${await freePort()}`;
  const place = { cwd: tree.root, env: { HOME: tree.root, OLLAMA_HOST: origin, OLLAMA_NO_CLOUD: "1" } };

  const server = runProcess([OLLAMA, "serve"], place);
  // Killed outright, it would leave the process that runs the model.
  onTestFinished(async () => {
    server.child.kill();
    await server;
  });
  await vi.waitFor(() => fetch(origin), 30_000);
  const created = await runProcess([OLLAMA, "create", OLLAMA_MODEL, "-f", "Modelfile"], place);
  if (created.status !== 0) throw new Error(`ollama create failed: ${created.stderr}`);

  return loopbackServer((response, { method, url, headers, body }) => {
    const relayed = forward(origin + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    relayed.on("error", () => response.destroy()).end(body);
    response.on("close", () => relayed.destroy());
  }, port);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
