import { asProfileError, type Selector, warning } from "@po-profiles/profile-diagnostics";
import { unsupportedSettings } from "./backend-settings.ts";
import type { Layer } from "./layer.ts";
import { lookUpModel, unapprovedModel, withKnownBackend } from "./look-up-model.ts";
import type { ModelStage } from "./model-layers.ts";
import type { ModelProfile } from "./model-profile.ts";

/** What each id resolves to, in id order. An id whose lookup fails is left out, with a warning. */
export async function listModels(stage: ModelStage): Promise<ModelProfile[]> {
  const { report, pacer } = stage.workspace;
  const ids = new Set<string>();
  for (const layer of stage.layers) for (const id of (await layer.open()).ids()) ids.add(id);

  const profiles: ModelProfile[] = [];
  for (const id of [...ids].toSorted()) {
    await pacer.pause();
    try {
      profiles.push(await lookUpModel(stage, id, { name: id, source: "the list" }));
    } catch (thrown) {
      const failed = asProfileError(thrown);
      // A file that cannot be read puts every id in doubt.
      if (failed.code === "model-profile-load") throw failed;
      report.add(failed.diagnostics.map((diagnostic) => warning(diagnostic.code, diagnostic)));
    }
  }
  return profiles;
}

/** Reports everything that is wrong in any layer, and each reference to an id that no layer has. */
export async function checkModels(stage: ModelStage, references: readonly Selector[]): Promise<void> {
  const { report } = stage.workspace;
  for (const layer of stage.layers) await report.tolerate(() => checkLayer(stage, layer));
  for (const reference of references) {
    if (typeof reference.name !== "string") continue;
    await lookUpModel(stage, reference.name, reference).catch((thrown: unknown) => {
      // Any other failure is a layer's, and has been reported.
      const failed = asProfileError(thrown);
      if (failed.code === "model-profile-not-found") report.add(failed.diagnostics);
    });
  }
}

/** Puts each usable model profile of the repository to `isApproved`. */
export async function askForModelGrants(stage: ModelStage): Promise<void> {
  await checkModels({ ...stage, layers: stage.layers.filter((layer) => layer.isRepository) }, []);
}

async function checkLayer(stage: ModelStage, layer: Layer): Promise<void> {
  const { report, pacer } = stage.workspace;
  const contents = await layer.open();
  for (const fault of contents.faults()) report.add(fault.diagnostics);
  for (const id of contents.ids()) {
    await pacer.pause();
    await report.tolerate(() => {
      const found = contents.find(id);
      if (!found) return;
      // Only a warning, since a host that makes the call itself may be able to honour the field.
      const unsupported = unsupportedSettings(withKnownBackend(found));
      report.add(
        unsupported.map((problem) =>
          warning("unsupported-setting", { file: found.file ?? undefined, ...problem }),
        ),
      );
      const unapproved = unapprovedModel(stage, layer, found);
      if (unapproved) report.add([warning("approval-required", unapproved)]);
    });
  }
}
