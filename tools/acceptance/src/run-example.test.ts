import { join } from "node:path";
import { BUILT, loopbackServer, openaiReply, realTree, runProcess, writeEvents } from "@po-profiles/testing";
import { expect, it } from "vitest";

const EXAMPLE = join(BUILT, "../docs/examples/embedded-models");
const HOSTS_OWN = "{ id: report-deep, backend: openai, model: the-hosts-own }";

/** Builds the example into a folder with no `node_modules`, on a host that has profiles of its own. */
async function deploy() {
  const tree = realTree({
    "home/.reporter/models/deep.yaml": HOSTS_OWN,
    "home/.po/models/deep.yaml": HOSTS_OWN,
    "repo/.git/HEAD": "",
    "repo/.reporter/models/deep.yaml": HOSTS_OWN,
  });
  const built = await runProcess([process.execPath, join(EXAMPLE, "build.mjs"), tree.path("app")]);
  expect(built).toMatchObject({ status: 0, stderr: "" });
  const reporter = (operatorFolder, ...args) =>
    runProcess([process.execPath, tree.path("app/reporter.mjs"), ...args], {
      cwd: tree.path("repo"),
      env: { HOME: tree.path("home"), REPORTER_MODELS: operatorFolder },
    });
  return { tree, reporter };
}

it("uses the embedded profiles and not its host's, until an operator replaces one", async () => {
  const { reporter } = await deploy();
  const deep = "report-deep: anthropic claude-opus-5-6\n";
  expect((await reporter()).stdout).toBe(`report-light: anthropic claude-haiku-5-5\n${deep}`);
  expect((await reporter(join(EXAMPLE, "operator"))).stdout).toBe(`report-light: openai llama3.2\n${deep}`);
});

it("writes a report on the operator's server, with none of the embedded profile's fields", async () => {
  const { tree, reporter } = await deploy();
  const { origin, requests } = await loopbackServer((response) =>
    writeEvents(response, openaiReply(["Dry."])).end(),
  );
  tree.write({
    "etc/light.yaml": `{ id: report-light, backend: openai, model: own, endpoint: "${origin}" }`,
  });
  expect(await reporter(tree.path("etc"), "report-light", "Today?")).toMatchObject({
    status: 0,
    stdout: "Dry.\n",
  });
  expect(JSON.parse(requests[0].body)).toMatchObject({ model: "own", messages: [{ content: "Today?" }] });
  expect(requests[0].body).not.toContain("max_");
});

it("fails on a broken override instead of returning to the embedded profile", async () => {
  const { tree, reporter } = await deploy();
  tree.write({ "etc/light.yaml": "id: report-light\nbackend: openai" });
  expect(await reporter(tree.path("etc"))).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^model-profile-invalid: /),
  });
});
