import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createProfileRuntime, formatDiagnostic } from "po-profiles";
import { models, personas } from "./shipped.mjs";

/** A snapshot for each folder in `root`, by its name. No part of a URL ever becomes a path. */
export async function openTenants(root, operatorModels) {
  const tenants = new Map();
  for (const entry of readdirSync(root, { withFileTypes: true })) {
    if (!entry.isDirectory()) continue;
    const runtime = createProfileRuntime({
      personas: [personas, { dir: join(root, entry.name) }],
      models: {
        configured: operatorModels ? { dir: operatorModels } : undefined,
        fallback: models,
        builtIn: false,
      },
      home: null,
    });
    const onChange = ({ error }) => console.error(`${entry.name}: ${error?.message ?? "reloaded"}`);
    const snapshot = await runtime.snapshot({ watch: true, onChange });
    for (const finding of await snapshot.check())
      console.error(`${entry.name}: ${formatDiagnostic(finding)}`);
    tenants.set(entry.name, snapshot);
  }
  return tenants;
}
