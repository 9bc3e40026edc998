import type { ProfileBinding } from "@po-profiles/prefill-library";
import { asProfileError, escapeLine } from "@po-profiles/profile-diagnostics";
import type { ExampleEdits } from "../example-edits.ts";
import { showProblem } from "./compose-example.ts";
import { pickExample } from "./menu-library.ts";
import type { MenuUi } from "./menu-ui.ts";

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
    const id = action === "clear" ? null : (await pickExample(edits, ui))?.id;
    if (id === undefined) return;
    await edits.setDefault(id);
    ui.show(`The default is now ${id ?? "none"}.`, "info");
  }
}

async function addBinding(edits: ExampleEdits, ui: MenuUi): Promise<void> {
  const example = await pickExample(edits, ui);
  let [provider, model]: (string | undefined)[] = ["", ""];
  while (example) {
    provider = await ui.input("Provider, as the host names it", provider ?? "");
    model =
      provider === undefined
        ? undefined
        : await ui.input("Model, or nothing for all of the provider's", model ?? "");
    if (provider === undefined || model === undefined) return;
    try {
      const id = await edits.bind({
        profileId: example.id,
        provider: provider.trim(),
        model: model.trim() || null,
      });
      return ui.show(`Added ${id}.`, "info");
    } catch (thrown) {
      for (const diagnostic of asProfileError(thrown).diagnostics) showProblem(ui, diagnostic);
    }
  }
}

function describeBinding({ id, provider, model, profileId }: ProfileBinding): string {
  return escapeLine(`${id}: ${provider}, ${model ?? "any model"}, uses ${profileId}`);
}
