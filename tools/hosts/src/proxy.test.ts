import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect } from "node:net";
import { loopbackServer, openaiReply, realTree, runProcess, writeEvents } from "@po-profiles/testing";
import { expect, it, onTestFinished } from "vitest";
import { COMMAND } from "./installed.ts";

const answer = (response) => writeEvents(response, openaiReply(["Hi"])).end();

async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

function run(endpoint, env) {
  const profile = { id: "far", backend: "openai", model: "m", endpoint };
  const { root } = realTree({ ".po/models/far.yaml": JSON.stringify(profile) });
  const command = [process.execPath, COMMAND, "run", "Hi", "--model-profile", "far"];
  return runProcess(command, { cwd: root, env: { HOME: root, ...env } });
}

it("reaches a server through HTTP_PROXY", async () => {
  const { origin, requests } = await loopbackServer(answer);
  expect(await run("http://models.test/v1", { HTTP_PROXY: origin })).toMatchObject({
    status: 0,
    stdout: "Hi\n",
  });
  expect(requests[0].url).toBe("http://models.test/v1/chat/completions");
});

it("reaches a server through a tunnel of HTTPS_PROXY, and still checks its certificate", async () => {
  const tree = realTree();
  const certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=models.test";
  await runProcess(certify.split(" "), { cwd: tree.root });
  const keys = { key: tree.read("key"), cert: tree.read("cert") };
  const serverPort = await portOf(createTlsServer(keys, (_, response) => answer(response)));
  const proxy = createServer().on("connect", (_, client) => {
    const server = connect(serverPort, "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client
      .on("error", () => server.destroy())
      .pipe(server)
      .on("error", () => client.destroy())
      .pipe(client);
  });
  const env = { HTTPS_PROXY: `http://127.0.0.1:${await portOf(proxy)}` };

  const trusting = await run("https://models.test/v1", { ...env, NODE_EXTRA_CA_CERTS: tree.path("cert") });
  expect(trusting).toMatchObject({ status: 0, stdout: "Hi\n", stderr: "" });
  expect((await run("https://models.test/v1", env)).stderr).toContain("SELF_SIGNED_CERT");
});
