import { childPath } from "@po-profiles/profile-confinement";
import { didYouMean, type Report, select, type Selector } from "@po-profiles/profile-diagnostics";
import type { ProfileDiagnosticCategory, ProfileDiagnosticCode } from "./diagnostic.ts";
import { ExampleFault, orFault } from "./fault.ts";
import type { Library } from "./library.ts";
import { isProfileId, type ProfileSnapshot } from "./manifest.ts";
import { CONFIG_FILE, type ProfileConfiguration, readConfig } from "./read-config.ts";
import { readExample } from "./read-example.ts";
import type { HostModel, PrefillResolution, ProfileChoice, ProfileEnvironment } from "./resolution.ts";
import { type Candidate, scanCandidates } from "./scan-candidates.ts";

export const PROFILE_OFF_ENVIRONMENT_VARIABLE = "PI_PREFILL_OFF";

export interface ExampleRequest {
  readonly environment: ProfileEnvironment;
  readonly choice: ProfileChoice;
  readonly model: HostModel | null;
  /** Opened only once it is clear that examples are not off. */
  readonly library: () => Library;
  /** The example that a persona names, and the library of that persona's scope. */
  readonly persona?: { readonly selector: Selector; readonly library: () => Library };
}

interface Step extends Selector {
  readonly origin:
    | { readonly source: "choice" | "persona" | "default" }
    | { readonly source: "binding"; readonly bindingId: string };
}

const UNAVAILABLE: Readonly<
  Record<Step["origin"]["source"], readonly [ProfileDiagnosticCategory, ProfileDiagnosticCode]>
> = {
  choice: ["catalog", "profile-unavailable"],
  persona: ["catalog", "profile-unavailable"],
  binding: ["configuration", "binding-profile-unavailable"],
  default: ["configuration", "default-profile-unavailable"],
};

/** The precedence of the format. Only the chosen example's files are read. Throws `ExampleFault`. */
export function resolveExample(request: ExampleRequest, report: Report): PrefillResolution {
  const { choice, persona } = request;
  const off = resolveOff(request, report);
  if (off) return off;

  const chosen: Step[] =
    choice.kind === "profile"
      ? [{ name: String(choice.profileId), source: "the request", origin: { source: "choice" } }]
      : [];
  const named: Step[] = persona?.selector.name
    ? [{ ...persona.selector, origin: { source: "persona" } }]
    : [];
  const library = persona && named.length > 0 && chosen.length === 0 ? persona.library() : request.library();
  const configured = configuredSteps(
    readConfig(library),
    request.model,
    childPath(library.path, CONFIG_FILE),
  );
  const candidates = scanCandidates(library);

  const step = select("prefill", [...chosen, ...named, ...configured], report);
  if (typeof step?.name !== "string") return { status: "none" };
  if (!isProfileId(choice.kind === "profile" ? choice.profileId : step.name))
    throw new ExampleFault("identity", "invalid-id", step.place);
  return {
    status: "selected",
    ...step.origin,
    profile: readChosen(step, step.name, library, candidates, report),
  };
}

function resolveOff({ environment, choice }: ExampleRequest, report: Report): PrefillResolution | null {
  // An explicit off works even where the variable has a value that blocks everything else.
  const isForced =
    choice.kind === "off" ? orFault(() => isForcedOff(environment)) === true : isForcedOff(environment);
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

/** Throws `ExampleFault` for a value that means neither on nor off. */
export function isForcedOff(environment: ProfileEnvironment): boolean {
  const setting = environment[PROFILE_OFF_ENVIRONMENT_VARIABLE] ?? "";
  if (!["", "0", "1"].includes(setting)) throw new ExampleFault("configuration", "environment-invalid");
  return setting === "1";
}

function configuredSteps(
  { bindings, defaultProfileId }: ProfileConfiguration,
  model: HostModel | null,
  file: string,
): Step[] {
  const place = { file };
  const matching = model
    ? [model.id, null].flatMap((id) =>
        bindings.filter((rule) => rule.provider === model.provider && rule.model === id),
      )
    : [];
  return [
    ...matching.map((rule): Step => ({
      name: rule.profileId,
      source: `the ${rule.model === null ? "provider" : "model"} binding ${rule.id}`,
      place,
      origin: { source: "binding", bindingId: rule.id },
    })),
    {
      name: defaultProfileId ?? undefined,
      source: "the library's default",
      place,
      origin: { source: "default" },
    },
  ];
}

function readChosen(
  step: Step,
  id: string,
  library: Library,
  candidates: readonly Candidate[],
  report: Report,
): ProfileSnapshot {
  const candidate = candidates.find(({ name }) => name === id);
  const example = candidate && readExample(candidate);
  const isValid = example !== undefined && !(example instanceof ExampleFault);
  report.trace?.push({
    stage: "prefill",
    kind: "candidate",
    outcome: isValid ? "won" : "failed",
    name: id,
    source: "the library",
    path: candidate?.path ?? (library.path || null),
    reason: isValid ? "its files are valid" : (example?.problem.message ?? "it has no such example"),
  });
  if (isValid) return example;

  const detail = example
    ? {
        ...example.problem,
        message: `the example that ${step.source} names is not valid: ${example.problem.message}`,
      }
    : {
        ...(step.place ?? (library.path ? { file: library.path } : {})),
        message: `${step.source} names an example that the library does not have`,
        hint: didYouMean(
          id,
          candidates.map(({ name }) => name),
        ),
      };
  throw Object.assign(new ExampleFault(...UNAVAILABLE[step.origin.source], detail), { profileId: id });
}
