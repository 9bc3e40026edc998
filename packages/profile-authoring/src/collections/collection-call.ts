import { isUsersOwn, openWorkspace, type Workspace } from "@po-profiles/profile-config";
import { Pacer } from "@po-profiles/profile-confinement";
import { atTheEdge, didYouMean, failure, Report, throwIfAny } from "@po-profiles/profile-diagnostics";
import type { IsApproved } from "@po-profiles/profile-discovery";
import { applyOptions } from "@po-profiles/profile-runtime/adapter";
import { Approvals } from "@po-profiles/profile-trust";
import { type Declaration, readDeclarations } from "@po-profiles/persona-collections";
import { type AuthoringOptions, openTarget, type Target } from "../target-scope.ts";

export interface CollectionOptions extends AuthoringOptions {
  /** Grants the repository all that it asks for, and stores nothing. */
  readonly trustRepository?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Told in a few words what long work is doing. */
  readonly onProgress?: ((doing: string) => void) | undefined;
}

/** What the steps of one call share. */
export interface Call {
  readonly workspace: Workspace;
  readonly isApproved: IsApproved;
  readonly signal: AbortSignal | undefined;
  readonly onProgress: (doing: string) => void;
}

const OWN_OPTIONS = "personal signal onProgress confirm onEach as ref paths include dryRun".split(" ");

/** Runs a call over the collections of every scope. */
export function overScopes<T>(options: CollectionOptions, work: (call: Call) => Promise<T>): Promise<T> {
  return failAtTheEdge(() => work(callOf(openWorkspace(checked(options), new Report()), options)));
}

/** Runs a call that adds to one scope. */
export function inTarget<T>(
  options: CollectionOptions,
  work: (call: Call & Target) => Promise<T>,
): Promise<T> {
  return failAtTheEdge(() => {
    const { workspace, scope } = openTarget(checked(options));
    return work({ ...callOf(workspace, options), scope });
  });
}

/** The declarations of all scopes, or of the personal one, lowest precedence first. Each name must be declared. */
export function declared(
  { workspace }: Call,
  { personal }: AuthoringOptions,
  names: readonly string[] = [],
): Declaration[] {
  const all = workspace.scopes
    .filter((scope) => !personal || isUsersOwn(scope.name))
    .flatMap((scope) => readDeclarations(workspace, scope));
  const known = all.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return all.filter(({ name }) => names.length === 0 || names.includes(name));
  throw failure("collection-missing", {
    message: `there is no ${personal ? "personal " : ""}collection named "${unknown}"`,
    hint:
      didYouMean(unknown, known) ??
      (known.length > 0 ? `the names are ${known.join(", ")}` : "none is declared"),
  });
}

/** Tries each one, so that an unreachable host does not hold up the others, and then throws for all that failed. */
export async function tryEach<T>(
  { workspace }: Call,
  items: readonly T[],
  work: (item: T) => Promise<void>,
): Promise<void> {
  for (const item of items) await workspace.report.tolerate(() => failAtTheEdge(() => work(item)));
  throwIfAny(workspace.report.diagnostics.filter(({ severity }) => severity === "error"));
}

/** A mistyped `personal` or `dryRun` would otherwise write where it was not meant to. */
function checked(options: CollectionOptions): CollectionOptions {
  applyOptions([Object.fromEntries(Object.entries(options).filter(([key]) => !OWN_OPTIONS.includes(key)))]);
  return options;
}

function callOf(opened: Workspace, { signal, onProgress, trustRepository }: CollectionOptions): Call {
  const workspace = { ...opened, pacer: new Pacer(signal) };
  const { isApproved } = new Approvals(workspace, trustRepository === true);
  return { workspace, isApproved, signal, onProgress: onProgress ?? (() => undefined) };
}

async function failAtTheEdge<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (thrown) {
    throw atTheEdge(thrown);
  }
}
