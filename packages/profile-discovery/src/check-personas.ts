import {
  isUntrusted,
  isUsersOwn,
  parseSelector,
  type ScopeName,
  type Selector,
  servesTenants,
} from "@po-profiles/profile-config";
import {
  asProfileError,
  type Diagnostic,
  error,
  Fault,
  Report,
  throwIfAny,
  warning,
} from "@po-profiles/profile-diagnostics";
import { lineageWarnings } from "./build-persona.ts";
import { brokenPersona, composeLineage, inherited, type Lineage, textsOf } from "./compose-lineage.ts";
import type { PersonaGrant } from "./grants.ts";
import { unknownDefaults } from "./list-personas.ts";
import type { Personas, PersonaStage } from "./open-personas.ts";
import { pickOffer, pickWarnings, type Winner, within } from "./pick-offer.ts";
import { defaultGrant, extendGrant, hidingOf } from "./protections.ts";
import { unapproved } from "./select-persona.ts";
import type { Asked, Offer, Reading, Source } from "./source.ts";

const LONG_TEXT_BYTES = 100_000;

/** What a persona asks of the later stages, for them to check. */
export interface PersonaReferences {
  readonly scope: ScopeName;
  readonly modelProfile: Selector;
  readonly prefill: Selector;
}

interface Findings {
  readonly references: PersonaReferences[];
  readonly asked: Asked[];
}

/** Reports everything that is wrong in any source, shadowed personas included. */
export async function checkPersonas(stage: PersonaStage): Promise<PersonaReferences[]> {
  const { report } = stage.workspace;
  const personas = await stage.personas("unread");
  report.add(personas.diagnostics);
  for (const voice of personas.voices) await report.tolerate(voice);

  const { references, asked } = await examine(stage, personas, personas.sources, "check");
  for (const source of personas.sources.toReversed())
    await report.tolerate(async () => report.add((await source.survey?.(true)) ?? []));
  report.add(
    asked
      .flatMap((one) => unapproved(stage, one) ?? [])
      .map((problem) => warning("approval-required", problem)),
  );
  const defaults = [(await report.tolerate(personas.choice)) ?? [], personas.defaults].flat();
  report.add(
    (await unknownDefaults(stage, personas, defaults)).map((problem) => error("profile-not-found", problem)),
  );
  return references;
}

/** All that the repository's personas ask for, and the model profiles that they name, which may need grants too. */
export async function personaGrants(
  stage: PersonaStage,
): Promise<{ grants: PersonaGrant[]; references: PersonaReferences[] }> {
  const personas = await stage.personas("unread");
  // A file that cannot be read may ask for anything, so "nothing" would be a wrong answer.
  if (!personas.sources.some(({ scope }) => isUntrusted(scope)))
    throwIfAny(personas.diagnostics.filter(({ severity }) => severity === "error"));
  const quiet = { ...stage, workspace: { ...stage.workspace, report: new Report() } };
  const { references, asked } = await examine(
    quiet,
    personas,
    personas.sources.filter(({ scope }) => !servesTenants(scope)),
    "skim",
  );
  return { grants: asked.map(({ grant }) => grant), references };
}

async function examine(
  stage: PersonaStage,
  personas: Personas,
  sources: readonly Source[],
  reading: Reading,
): Promise<Findings> {
  const { report, pacer } = stage.workspace;
  const findings: Findings = {
    references: [],
    asked: sources.flatMap(({ blocked = [], asks }) => [...blocked, ...(asks?.() ?? [])]),
  };
  // A parent may be in a folder that awaits approval.
  const isBlocked = sources.some(({ blocked }) => blocked?.length);

  const examineOffer = async (winner: Winner): Promise<void> => {
    const { offer } = winner;
    const lineage = await composeLineage(personas.sources, winner, report);
    const hiding = await hidingOf(personas.sources, winner, offer.name, report);
    if (hiding?.asked) findings.asked.push(hiding.asked);
    if (lineage instanceof Fault) {
      // A personal persona may extend one that only some repositories have.
      const isNatural =
        (isBlocked && lineage !== offer.content) ||
        (lineage.detail === "elsewhere" && isUsersOwn(offer.source.scope));
      const broken = brokenPersona(offer, lineage);
      return report.add([
        ...(offer.content instanceof Fault ? [] : offer.content.warnings),
        isNatural ? warning(broken.code, broken) : broken,
      ]);
    }
    report.add([...lineageWarnings(lineage), ...(lineage.own.content.advice ?? []), ...longText(lineage)]);
    findings.asked.push(...[extendGrant(lineage) ?? []].flat());
    findings.references.push({
      scope: offer.source.scope,
      modelProfile: inherited(lineage, "modelProfile"),
      prefill: inherited(lineage, "prefill"),
    });
  };

  for (const from of sources.toReversed()) {
    const byFoldedName = new Map<string, Pick<Offer, "name">>();
    const names = (await report.tolerate(async () => [...(await from.names())].toSorted())) ?? [];
    await pacer.eachAsync(names, async (name) => {
      try {
        const picked = await pickOffer([from], name, reading);
        report.add(pickWarnings(picked));
        const offers = picked.winner
          ? [picked.winner.offer, ...picked.winner.rivals.filter(({ isIgnored }) => !isIgnored)]
          : [];
        for (const [index, offer] of offers.entries())
          await examineOffer({ offer, from, rivals: offers.slice(index + 1) });
        if (offers[0] && from.kind === "discovered") report.add(caseClash(offers[0], byFoldedName));
      } catch (thrown) {
        const failed = asProfileError(thrown);
        if (failed.code === "cancelled") throw failed;
        if (failed.code !== "approval-required") report.add(failed.diagnostics);
      }
    });
  }
  for (const selector of personas.defaults)
    findings.asked.push(...(await askedByDefault(stage, personas, selector)));
  return findings;
}

async function askedByDefault(
  { workspace }: PersonaStage,
  { sources }: Personas,
  selector: Selector,
): Promise<Asked[]> {
  if (typeof selector.name !== "string") return [];
  const { scope, name } = parseSelector(selector.name);
  const lineage = await new Report().tolerate(async () => {
    const { winner } = await pickOffer(within(sources, scope), name, "skim");
    return winner && composeLineage(sources, winner, workspace.report);
  });
  return lineage && !(lineage instanceof Fault) ? [defaultGrant(selector, lineage) ?? []].flat() : [];
}

function longText({ own, chain }: Lineage): Diagnostic[] {
  const bytes = textsOf(chain).reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  if (bytes <= LONG_TEXT_BYTES) return [];
  const message = `the text has ${Math.round(bytes / 1000)} KB, all of which is sent with every request`;
  return [
    warning("persona-advice", {
      file: own.offer.source.path,
      message,
      hint: "move what is only for reference into files that the agent can read",
    }),
  ];
}

function caseClash(offer: Offer, seen: Map<string, Pick<Offer, "name">>): Diagnostic[] {
  const folded = offer.name.normalize().toLowerCase();
  const other = seen.get(folded);
  seen.set(folded, { name: offer.name });
  if (!other) return [];
  const message = `"${offer.name}" and "${other.name}" differ only in letter case, so on Windows and macOS they are one folder`;
  return [warning("persona-advice", { file: offer.source.path, message, hint: "rename one of the two" })];
}
