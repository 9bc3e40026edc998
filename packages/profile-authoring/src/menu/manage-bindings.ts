import type { HostModel, ProfileBinding } from "@po-profiles/prefill-library";
import { asProfileError, escapeLine } from "@po-profiles/profile-diagnostics";
import type { ExampleEdits } from "../example-edits.ts";
import { type MenuUi, pickExample, showProblem } from "./menu-ui.ts";

type Target = Pick<ProfileBinding, "provider" | "model">;

export async function manageBindings(edits: ExampleEdits, ui: MenuUi): Promise<void> {
  const { bindings = [], defaultProfileId = null } = (await edits.read()).libraries[0] ?? {};
  ui.show([`Default: ${defaultProfileId ?? "none"}`, ...bindings.map(describeBinding)].join("\n"), "info");

  const action = await ui.select("Bindings", [
    { value: "add", label: "Add a binding" },
    ...(bindings.length > 0 ? [{ value: "remove", label: "Remove a binding" }] : []),
    { value: "default", label: "Set the default" },
    ...(defaultProfileId === null ? [] : [{ value: "clear", label: "Clear the default" }]),
    { value: "back", label: "Back" },
  ]);
  if (action === "add") await addBinding(edits, ui);
  else if (action === "remove") {
    const id = await ui.select(
      "Remove which binding?",
      bindings.map((rule) => ({ value: rule.id, label: describeBinding(rule) })),
    );
    if (id === undefined) return;
    await edits.unbind(id);
    ui.show(`Removed ${id}.`, "info");
  } else if (action === "default" || action === "clear") {
    const id = action === "clear" ? null : (await pickExample(edits, ui, defaultProfileId ?? undefined))?.id;
    if (id === undefined) return;
    await edits.setDefault(id);
    ui.show(`The default is now ${id ?? "none"}.`, "info");
  }
}

async function addBinding(edits: ExampleEdits, ui: MenuUi): Promise<void> {
  const example = await pickExample(edits, ui);
  let target: Target | undefined;
  while (example) {
    target = await (ui.models?.length ? pickTarget(ui, ui.models) : typeTarget(ui, target));
    if (!target) return;
    try {
      const id = await edits.bind({ profileId: example.id, ...target });
      return ui.show(`Added ${id}.`, "info");
    } catch (thrown) {
      for (const diagnostic of asProfileError(thrown).diagnostics) showProblem(ui, diagnostic);
    }
  }
}

/** Each model, and after a provider's first, all of that provider's. */
async function pickTarget(ui: MenuUi, models: readonly HostModel[]): Promise<Target | undefined> {
  const providers = new Set<string>();
  const targets = models.flatMap(({ provider, id }): Target[] => {
    const isFirst = !providers.has(provider);
    providers.add(provider);
    return [{ provider, model: id }, ...(isFirst ? [{ provider, model: null }] : [])];
  });
  const options = targets.map(({ provider, model }, index) => ({
    value: String(index),
    label: escapeLine(model === null ? `Any model of ${provider}` : `${provider}/${model}`),
  }));
  const chosen = await ui.select("For which model?", options, true);
  return chosen === undefined ? undefined : targets[Number(chosen)];
}

async function typeTarget(ui: MenuUi, last: Target | undefined): Promise<Target | undefined> {
  const provider = await ui.input("Provider, as the host names it", last?.provider ?? "");
  if (provider === undefined) return undefined;
  const model = await ui.input("Model, or nothing for all of the provider's", last?.model ?? "");
  return model === undefined ? undefined : { provider: provider.trim(), model: model.trim() || null };
}

function describeBinding({ id, provider, model, profileId }: ProfileBinding): string {
  return escapeLine(`${id}: ${provider}, ${model ?? "any model"}, uses ${profileId}`);
}
