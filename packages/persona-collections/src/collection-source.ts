import type { Places, Scope } from "@po-profiles/profile-config";
import { type Diagnostic, error, failure, Fault, warning } from "@po-profiles/profile-diagnostics";
import type { Asked, Labels, Offer, Source, IsApproved } from "@po-profiles/profile-discovery";
import type { Collection, Member } from "./collection.ts";
import { type Declaration, readDeclarations } from "./declarations.ts";
import { openCollection, type Opened, reachFolder } from "./open-collection.ts";

const MAX_LISTED = 20;

/** All the collections of one scope's `collections.yaml`. Each is opened at the first question about it. */
export async function collectionSource(
  places: Places,
  scope: Scope,
  isApproved: IsApproved,
): Promise<Source> {
  return sourceOver(places, scope, readDeclarations(places, scope), (declaration) =>
    openCollection(places, declaration, isApproved),
  );
}

/** The same over given declarations, so that a change can be tried before it is made. */
export function sourceOver(
  places: Places,
  scope: Scope,
  declarations: readonly Declaration[],
  open: (declaration: Declaration) => Promise<Opened>,
): Source {
  const byName = new Map(declarations.map((declaration) => [declaration.name, declaration]));
  const opened = new Map<Declaration, Promise<Opened>>();
  const openOnce = (declaration: Declaration): Promise<Opened> => {
    const opening = opened.get(declaration) ?? open(declaration);
    opened.set(declaration, opening);
    return opening;
  };
  const each = async <T>(ask: (declaration: Declaration, opened: Opened) => Promise<T[]>): Promise<T[]> => {
    const answers: T[][] = [];
    for (const declaration of declarations) answers.push(await ask(declaration, await openOnce(declaration)));
    return answers.flat();
  };
  /** Undefined where the name is of no collection of this scope. */
  const about = <T>(
    name: string,
    ask: (declaration: Declaration, opened: Opened, tail: string) => T,
  ): Promise<T> | undefined => {
    const slash = name.indexOf("/");
    const declaration = slash > 0 ? byName.get(name.slice(0, slash)) : undefined;
    return (
      declaration && openOnce(declaration).then((state) => ask(declaration, state, name.slice(slash + 1)))
    );
  };
  let asked: Asked[] | undefined;

  return {
    scope: scope.name,
    kind: "collection",
    asks: () => (asked ??= declarations.flatMap((declaration) => askedBy(places, declaration))),
    names: () => each(namesIn),
    survey: (isThorough) => each((declaration, state) => survey(declaration, state, isThorough)),
    find: (name) => about(name, offersOf) ?? [],
    labelsOf: (name) => about(name, labelsOf) ?? null,
  };
}

function askedBy(places: Places, declaration: Declaration): Asked[] {
  const reached = declaration.kind === "folder" ? reachFolder(places, declaration) : null;
  return reached && !(reached instanceof Fault) && reached.asked ? [reached.asked] : [];
}

async function namesIn({ name }: Declaration, opened: Opened): Promise<string[]> {
  if (opened.state !== "ready") return [];
  const { members, broken } = await opened.collection.inventory();
  // These are not listed but can be selected, and a snapshot reads nothing later.
  for (const candidate of broken) opened.collection.read(candidate);
  return members.map((member) => `${name}/${member.name}`);
}

function labelsOf(_declaration: Declaration, opened: Opened, name: string): Labels | null {
  const [member] = opened.state === "ready" ? opened.collection.select(name) : [];
  return member && opened.state === "ready" ? opened.collection.labelsOf(member.candidate) : null;
}

function offersOf(declaration: Declaration, opened: Opened, name: string): Offer[] {
  if (opened.state !== "ready") throw failure(opened.code, opened.problem);
  const members = opened.collection.select(name);
  if (members.length <= 1) return members.map((member) => offerOf(declaration, opened.collection, member));
  const listed = members.slice(0, MAX_LISTED).map((member) => `${declaration.name}/${member.name}`);
  throw failure("profile-ambiguous", {
    message: `"${declaration.name}/${name}" fits ${members.length} personas`,
    hint: `choose one of ${listed.join(", ")}${members.length > MAX_LISTED ? ", …" : ""}`,
  });
}

function offerOf({ name: prefix, scope }: Declaration, collection: Collection, member: Member): Offer {
  const agent = collection.read(member.candidate);
  const path = collection.files.locate(member.candidate.path);
  // Its parent is one of the same collection, and never one of the user's.
  const parent = agent instanceof Fault ? undefined : agent.header.extends;
  return {
    name: `${prefix}/${member.name}`,
    fullName: `${prefix}/${member.fullName}`,
    source: { scope: scope.name, kind: "collection", path },
    identity: `${prefix} ${path}`,
    content:
      agent instanceof Fault || parent === undefined
        ? agent
        : { ...agent, header: { ...agent.header, extends: `${prefix}/${parent}` } },
  };
}

async function survey(declaration: Declaration, opened: Opened, isThorough: boolean): Promise<Diagnostic[]> {
  if (opened.state !== "ready") return [warning(opened.code, opened.problem)];
  const { collection, fetched } = opened;
  const unmatched = collection.unmatchedPaths().map(() =>
    warning("root-unmatched", {
      ...declaration.place("paths"),
      message: `a path matches nothing in the collection "${declaration.name}"`,
      hint: "correct the path, or remove it",
    }),
  );
  // Only its authors can mend a fetched file, so a list does not warn of one each time.
  if (fetched && !isThorough) return unmatched;
  const changed = (await fetched?.changedFiles()) ?? [];
  return [
    ...unmatched,
    ...(await passedOver(collection)),
    ...changed.map((problem) => error("collection-changed", problem)),
  ];
}

/** A warning for each persona that cannot be read, and each link that is not followed. */
async function passedOver(collection: Collection): Promise<Diagnostic[]> {
  const { broken, left } = await collection.inventory();
  const faults = broken
    .map((candidate) => collection.read(candidate))
    .filter((agent) => agent instanceof Fault);
  const unread = [...left].flatMap(([path, cause]) =>
    cause === "link" || (cause === "unreadable" && path.endsWith("/"))
      ? {
          file: collection.files.locate(path),
          message:
            cause === "link"
              ? "this link is not followed"
              : "this folder cannot be read, or lies outside the collection",
          hint: "put the real file or folder in its place",
        }
      : [],
  );
  return [...faults, ...unread].map((problem) => warning("persona-ignored", problem));
}
