import {
  type Collection,
  type Declaration,
  openCollection,
  type Opened,
  readDeclarations,
  sourceOver,
} from "@po-profiles/persona-collections";
import {
  asProfileError,
  type Diagnostic,
  type Place,
  Report,
  warning,
} from "@po-profiles/profile-diagnostics";
import { personaSources, type PersonaStage, selectPersona } from "@po-profiles/profile-discovery";
import type { Call } from "./collection-call.ts";

/** A persona or a default of the user's. */
interface Dependant {
  readonly selector: string;
  readonly subject: string;
  readonly place?: Place | undefined;
}

/**
 * The user's personas and defaults that would stop working if a collection became `after`, or were removed (null).
 * Each is selected both ways by the persona stage itself. `before` is null where the collection cannot be read now.
 */
export async function whatBreaks(
  call: Call,
  changed: Declaration,
  before: Collection | null,
  after: Collection | null,
): Promise<Diagnostic[]> {
  const [now, then] = [
    stageWith(call, changed, before ?? "as declared"),
    stageWith(call, changed, after ?? "removed"),
  ];
  const breaks: Diagnostic[] = [];
  await call.workspace.pacer.eachAsync(await dependantsIn(now), async ({ selector, subject, place }) => {
    const future = await selectPersona(then, selector, "inspect").catch(asProfileError);
    if (!future || "persona" in future) return;
    const present = await selectPersona(now, selector, "inspect").catch(asProfileError);
    const works = present !== null && "persona" in present;
    const awaitsOnlyThis = !works && present?.code === "collection-missing" && future.code !== present.code;
    if (!works && !awaitsOnlyThis) return;
    const [cause] = future.diagnostics;
    const isAmbiguous = future.code === "profile-ambiguous";
    breaks.push(
      warning(future.code, {
        ...(place ?? { file: works ? present.persona.source.path : cause?.file }),
        message: `${subject} ${isAmbiguous ? "uses a name that fits several personas" : "needs a persona that is missing or broken"} after this change to "${changed.name}"`,
        hint: isAmbiguous ? cause?.hint : "name another persona there",
      }),
    );
  });
  return breaks;
}

async function dependantsIn(stage: PersonaStage): Promise<Dependant[]> {
  const { sources, defaults, choice } = await stage.personas("skim");
  const dependants = new Map<string, Dependant>();
  for (const { name, source, place } of [choice(), ...defaults])
    if (typeof name === "string")
      dependants.set(`${source} ${place?.file}`, { selector: name, subject: `${source}, "${name}",`, place });
  for (const source of sources.filter(({ kind }) => kind !== "collection"))
    for (const name of await source.names()) {
      const selector = `${source.scope}:${name}`;
      dependants.set(selector, { selector, subject: `your persona "${name}"` });
    }
  return [...dependants.values()];
}

function stageWith(
  { workspace, isApproved }: Call,
  changed: Declaration,
  collection: Collection | "as declared" | "removed",
): PersonaStage {
  const isChanged = ({ file, name }: Declaration): boolean => file === changed.file && name === changed.name;
  const open = async (declaration: Declaration): Promise<Opened> =>
    isChanged(declaration) && typeof collection !== "string"
      ? { state: "ready", collection, fetched: null }
      : openCollection(workspace, declaration, isApproved);
  const personas = personaSources(workspace, {
    isApproved,
    async collections(places, scope) {
      const declarations = readDeclarations(places, scope).filter(
        (one) => collection !== "removed" || !isChanged(one),
      );
      // A survey explains each name that is not found, and nobody reads that here.
      return { ...sourceOver(places, scope, declarations, open), survey: undefined };
    },
  });
  return { workspace: { ...workspace, report: new Report() }, personas, isApproved };
}
