// With no arguments, lists the model behind each tier. With a tier and a request, writes that report.
import { createProfileRuntime, ProfileError } from "po-profiles";
import deep from "./models/report-deep.yaml";
import light from "./models/report-light.yaml";

const operatorFolder = process.env.REPORTER_MODELS;

const runtime = createProfileRuntime({
  // A server answers to its deployment, not to the account or the folder that it was started in.
  home: null,
  repoRoot: null,
  appName: "reporter",
  models: {
    configured: operatorFolder ? { dir: operatorFolder } : null,
    fallback: { files: { "report-light.yaml": light, "report-deep.yaml": deep } },
  },
});

async function listTiers() {
  for (const id of ["report-light", "report-deep"]) {
    const { backend, model } = await runtime.inspectModel(id);
    console.log(`${id}: ${backend} ${model}`);
  }
}

async function writeReport(tier, text = "") {
  const { finishReason } = await runtime.run({
    modelProfile: tier,
    prompt: { text },
    onText: (piece) => process.stdout.write(piece),
  });
  console.log(finishReason === "stop" ? "" : `\n[unfinished: ${finishReason}]`);
}

try {
  const [tier, text] = process.argv.slice(2);
  await (tier === undefined ? listTiers() : writeReport(tier, text));
} catch (error) {
  if (!(error instanceof ProfileError)) throw error;
  console.error(`${error.code}: ${error.message}`);
  process.exitCode = 1;
}
