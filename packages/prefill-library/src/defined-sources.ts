import type { Places } from "@po-profiles/profile-config";
import { childPath } from "@po-profiles/profile-confinement";
import { attempt, failure, once, type ProfileError } from "@po-profiles/profile-diagnostics";
import { isMapping } from "@po-profiles/profile-formats";
import { isDefinitionShape } from "../generated/example-definition.js";
import { checked } from "./check-json.ts";
import { exampleFault } from "./diagnostic.ts";
import { assertExample, assertId, isProfileId, type ProfileSnapshot } from "./example.ts";
import { assertCount } from "./library.ts";
import { NO_RULES } from "./read-config.ts";
import type { ExampleOffer, ExampleSource } from "./source.ts";

/** An example that a program gives. */
export interface ExampleDefinition {
  readonly id: string;
  readonly userText: string;
  readonly assistantText: string;
  /** Default: the id. */
  readonly name?: string | null | undefined;
  /** Default: the name. */
  readonly description?: string | null | undefined;
}

/** Examples that a program fetches, as from a database. */
export interface ExampleLoader {
  names(): Iterable<string> | PromiseLike<Iterable<string>>;
  /** Null where there is no such example. */
  load(id: string): Loaded | PromiseLike<Loaded>;
}

type Loaded = ExampleDefinition | null | undefined;

export function definitionsSource(path: string, definitions: readonly unknown[]): ExampleSource {
  const offers = once(() => {
    assertCount(definitions.length, path);
    const byId = new Map<string, () => ExampleOffer>();
    for (const [index, definition] of definitions.entries()) {
      const given = isMapping(definition) ? definition["id"] : undefined;
      const id = isProfileId(given) ? given : `definitions[${index}]`;
      const file = childPath(path, id);
      const isRepeat = byId.has(id);
      const read = (): ProfileSnapshot => {
        if (!isRepeat) return exampleOf(definition, file);
        const problem = {
          message: "two definitions have this id",
          hint: "keep one of the two, or change an id",
        };
        throw exampleFault("identity/shared-canonical-directory", { file, ...problem });
      };
      byId.set(
        id,
        once(() => ({ path: file, content: attempt(read) })),
      );
    }
    return byId;
  });
  return {
    scope: "application",
    path,
    open: () => offers() && NO_RULES,
    ids: async () => [...offers().keys()].toSorted(),
    find: async (id) => offers().get(id)?.() ?? null,
  };
}

/** `find` calls `load` alone. Once `names` has been called, what it did not give is absent. */
export function fetchedSource(
  path: string,
  loader: ExampleLoader,
  { keep, pacer }: Pick<Places, "keep" | "pacer">,
): ExampleSource {
  const offers = new Map<string, Promise<ExampleOffer | null>>();
  let listing: Promise<readonly string[]> | undefined;

  async function list(): Promise<readonly string[]> {
    const asked = await pacer.settle(async (): Promise<unknown[]> => {
      const given = await loader.names();
      return typeof given === "string" ? [null] : [...given];
    });
    if (asked.status === "rejected") throw sourceFailure(path, "names() failed", asked.reason);
    const names = asked.value;
    if (!names.every((name) => typeof name === "string"))
      throw failure("source-failed", { file: path, message: "names() must give a list of strings" });
    assertCount(names.length, path);
    return [...new Set(names)].toSorted();
  }

  async function fetch(id: string): Promise<ExampleOffer | null> {
    const file = childPath(path, isProfileId(id) ? id : "names()");
    // Only a valid id ever reaches the application's code.
    const badId = attempt(() => assertId(id, file));
    if (badId) return { path: file, content: badId };
    const loaded = await pacer.settle(() => loader.load(id));
    if (loaded.status === "fulfilled" && (loaded.value ?? null) === null) return null;
    const read = (): ProfileSnapshot => {
      if (loaded.status === "rejected") throw sourceFailure(file, "load() failed", loaded.reason);
      const example = exampleOf(loaded.value, file);
      if (example.id === id) return example;
      throw exampleFault("identity/id-mismatch", {
        file,
        message: "id is not the one that load() was given",
      });
    };
    return { path: file, content: attempt(() => keep(file, read)) };
  }

  return {
    scope: "application",
    path,
    isFetched: true,
    open: () => NO_RULES,
    ids: () => (listing ??= list()),
    async find(id) {
      if (listing && !(await listing).includes(id)) return null;
      const offer = offers.get(id) ?? fetch(id);
      offers.set(id, offer);
      return offer;
    },
  };
}

/** The application's own error may hold a query or a path, so it goes in `cause` and not in the message. */
function sourceFailure(file: string, message: string, cause: unknown): ProfileError {
  return failure("source-failed", { file, message, hint: "the error's cause is what it threw", cause });
}

/** Throws `Fault`. */
function exampleOf(value: unknown, file: string): ProfileSnapshot {
  const given = checked(isDefinitionShape, { value, locate: () => ({ file }) }, "manifest", "the definition");
  const { id, userText, assistantText } = given;
  const name = given.name ?? id;
  const example = { id, name, description: given.description ?? name, userText, assistantText };
  assertExample(example, file);
  return Object.freeze(example);
}
