import { join } from "node:path";
import { runProcess } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { createProfileRuntime } from "../../../dist/index.js";
import { AGENT_MODULES } from "./installed.ts";

/** The packages of the agents that carry a list of each vendor's models. */
const LISTED_IN = { anthropic: ["@anthropic-ai", "@earendil-works"], openai: ["@openai", "@earendil-works"] };

it("has built-in models that the vendor's own agent and Pi both know", async () => {
  const builtIn = await createProfileRuntime({ home: null, repoRoot: null }).listModels();
  const hosted = builtIn.filter(({ endpoint }) => endpoint === undefined);
  expect(hosted).toHaveLength(4);
  for (const { backend, model } of hosted) {
    for (const agent of LISTED_IN[backend]) {
      const { status } = await runProcess(["grep", "-rqF", model, join(AGENT_MODULES, agent)]);
      expect({ model, agent, status }).toEqual({ model, agent, status: 0 });
    }
  }
}, 180_000);
