import {
  isUntrusted,
  type ScopeName,
  select,
  type Selector,
  servesTenants,
} from "@po-profiles/profile-config";
import { childPath } from "@po-profiles/profile-confinement";
import { didYouMean, Fault, orNull, type Report } from "@po-profiles/profile-diagnostics";
import { type Classification, exampleFault } from "./diagnostic.ts";
import { isProfileId, type ProfileSnapshot } from "./example.ts";
import { CONFIG_FILE } from "./library.ts";
import type { ExampleSource } from "./source.ts";

export const PROFILE_OFF_ENVIRONMENT_VARIABLE = "PI_PREFILL_OFF";

export type ProfileChoice =
  | { readonly kind: "unset" }
  | { readonly kind: "off" }
  | { readonly kind: "profile"; readonly profileId: string };

export type ProfileEnvironment = Readonly<Record<string, string | undefined>>;

/** A model as the host's registry names it. */
export interface HostModel {
  readonly provider: string;
  readonly id: string;
}

export type Origin<Source> =
  | { readonly source: Source }
  | { readonly source: "binding"; readonly bindingId: string };

export type SelectedExample<Source> = {
  readonly status: "selected";
  readonly profile: ProfileSnapshot;
} & Origin<Source>;

export type NoExample =
  | {
      readonly status: "off";
      readonly source: "choice" | "environment";
      readonly retainedProfileId: string | null;
    }
  | { readonly status: "none" };

export interface ExampleRequest {
  readonly environment: ProfileEnvironment;
  readonly choice: ProfileChoice;
  readonly model: HostModel | null;
  /** The example that a persona names. It is looked for in the selector's scope. */
  readonly persona?: Selector | undefined;
}

/** A setting that names an example, and the sources in which that is looked for. */
interface Step extends Selector {
  readonly origin: Origin<"choice" | "persona" | "default">;
  readonly among: readonly ExampleSource[];
}

export type WantedExample = Step & { readonly status: "wanted"; readonly name: string };

const UNAVAILABLE: Readonly<Record<Step["origin"]["source"], Classification>> = {
  choice: "catalog/profile-unavailable",
  persona: "catalog/profile-unavailable",
  binding: "configuration/binding-profile-unavailable",
  default: "configuration/default-profile-unavailable",
};

/** Which id is wanted, by the precedence of the format. No source is opened where examples are off. Throws `Fault`. */
export function chooseExample(
  request: ExampleRequest,
  sources: readonly ExampleSource[],
  report: Report,
): WantedExample | NoExample {
  const { choice, persona, model } = request;
  // A mistyped "off" must not end in the default example.
  if (!["unset", "off", "profile"].includes(choice.kind)) throw exampleFault("identity/invalid-id");
  const off = switchedOff(request, report);
  if (off) return off;

  const inScope = (name: ScopeName): ExampleSource[] => sources.filter(({ scope }) => scope === name);
  // A repository's library serves only its own personas.
  const general = sources.filter(({ scope }) => !isUntrusted(scope));
  const named: Step[] = [];
  if (choice.kind === "profile")
    named.push({
      name: String(choice.profileId),
      source: "the request",
      origin: { source: "choice" },
      among: general,
    });
  if (persona?.name)
    named.push({ ...persona, origin: { source: "persona" }, among: inScope(persona.scope ?? "personal") });
  const configured = (named[0]?.among ?? general).flatMap((source) =>
    rulesOf(source, model, inScope(source.scope)),
  );

  const step = select("prefill", [...named, ...configured], report);
  if (typeof step?.name !== "string") return { status: "none" };
  if (!isProfileId(choice.kind === "profile" ? choice.profileId : step.name))
    throw exampleFault("identity/invalid-id", step.place);
  return { ...step, name: step.name, status: "wanted" };
}

/** The wanted example, from the first source that has its id. No other takes its place. Throws `Fault`. */
export async function fetchExample(
  wanted: WantedExample,
  report: Report,
): Promise<SelectedExample<"choice" | "persona" | "default">> {
  const { name, source: asker, origin, among } = wanted;
  const trace = (outcome: "won" | "failed", path: string | undefined, reason: string): unknown =>
    report.trace?.push({
      stage: "prefill",
      kind: "candidate",
      outcome,
      name,
      source: "the library",
      path: path ?? null,
      reason,
    });
  for (const source of among) {
    const offer = await source.find(name);
    if (!offer) continue;
    const { path, content } = offer;
    if (content instanceof Fault) {
      trace("failed", path, content.message);
      const message = `the example that ${asker} names is not valid: ${content.message}`;
      throw exampleFault(UNAVAILABLE[origin.source], content.with({ message }));
    }
    trace("won", path, "it is valid");
    return { status: "selected", ...origin, profile: content };
  }
  const file = among.find(({ path }) => path)?.path;
  trace("failed", file, "it has no such example");
  throw exampleFault(UNAVAILABLE[origin.source], {
    ...(wanted.place ?? { file }),
    message: `${asker} names an example that the library does not have`,
    hint: await hintForAbsent(name, among, report),
  });
}

export async function hintForAbsent(
  id: string,
  among: readonly ExampleSource[],
  report: Report,
): Promise<string | undefined> {
  const listable = report.maySuggest() ? among.filter(({ scope }) => !servesTenants(scope)) : [];
  const known = await Promise.all(listable.map((source) => source.ids()));
  return didYouMean(id, known.flat()) ?? among.find(({ withheld }) => withheld)?.withheld;
}

function switchedOff({ environment, choice }: ExampleRequest, report: Report): NoExample | null {
  // An explicit off works even where the variable has a value that blocks everything else.
  const isForced = choice.kind === "off" ? orNull(() => isForcedOff(environment)) : isForcedOff(environment);
  const switches = [
    { name: isForced ? null : undefined, source: PROFILE_OFF_ENVIRONMENT_VARIABLE, origin: "environment" },
    { name: choice.kind === "off" ? null : undefined, source: "the request", origin: "choice" },
  ] as const;
  const off = select("prefill", switches, report);
  if (!off) return null;
  const retainedProfileId =
    choice.kind === "profile" && isProfileId(choice.profileId) ? choice.profileId : null;
  return { status: "off", source: off.origin, retainedProfileId };
}

/** Throws `Fault` for a value that means neither on nor off. */
export function isForcedOff(environment: ProfileEnvironment): boolean {
  const setting = environment[PROFILE_OFF_ENVIRONMENT_VARIABLE] ?? "";
  if (!["", "0", "1"].includes(setting)) throw exampleFault("configuration/environment-invalid");
  return setting === "1";
}

/** A library's binding for the model, its binding for the provider, and its default. */
function rulesOf(source: ExampleSource, model: HostModel | null, among: readonly ExampleSource[]): Step[] {
  const config = source.open();
  if (!config || isUntrusted(source.scope)) return [];
  const place = { file: childPath(source.path, CONFIG_FILE) };
  const matching = model
    ? [model.id, null].flatMap((id) =>
        config.bindings.filter((rule) => rule.provider === model.provider && rule.model === id),
      )
    : [];
  const bound = matching.map((rule): Step => ({
    name: rule.profileId,
    source: `the ${rule.model === null ? "provider" : "model"} binding ${rule.id}`,
    place,
    origin: { source: "binding", bindingId: rule.id },
    among,
  }));
  const name = config.defaultProfileId ?? undefined;
  return [...bound, { name, source: "the library's default", place, origin: { source: "default" }, among }];
}
