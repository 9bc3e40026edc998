import {
  isDefinitionName,
  type PersonaContent,
  type PersonaDefinition,
  readDefinition,
} from "@po-profiles/persona-identity";
import { parseSelector, type Places } from "@po-profiles/profile-config";
import {
  attemptRead,
  type Diagnostic,
  failure,
  Fault,
  type Problem,
  type ProfileError,
  Report,
  warning,
} from "@po-profiles/profile-diagnostics";
import type { Offer, Source } from "./source.ts";

/** Definitions that the application fetches, as from a database. */
export interface PersonaLoader {
  names(): Iterable<string> | Promise<Iterable<string>>;
  /** Null means that there is none. A throw fails the call. */
  load(name: string): PersonaDefinition | null | undefined | Promise<PersonaDefinition | null | undefined>;
}

/** A loader's source, which can be told to ask its loader no more. */
export interface LoadedSource extends Source {
  /** Loads all, with the parents that `names` leaves out. Any other name is absent from then on. Throws if every `load` does. */
  hold(): Promise<Source>;
}

export function loadedSource(
  { pacer, keep }: Pick<Places, "pacer" | "keep">,
  loader: PersonaLoader,
  label: string,
): LoadedSource {
  const loaded = new Map<string, Promise<Offer[]>>();
  let listed: Promise<string[]> | undefined;
  let isHeld = false;
  const skipped: Diagnostic[] = [];
  const outages: ProfileError[] = [];

  // What was thrown may hold a query or a path, so it is only the cause.
  function failed(method: string, cause: unknown): ProfileError {
    const hint = "the error's cause says why";
    return failure("source-failed", { file: label, message: `${method} failed`, hint, cause });
  }

  async function listNames(): Promise<string[]> {
    const asked = await pacer.settle<unknown>(() => loader.names());
    if (asked.status === "rejected") throw failed("names", asked.reason);
    const given = asked.value;
    const names = isIterable(given) ? [...given] : [null];
    if (!names.every((name) => typeof name === "string"))
      throw failure("source-failed", {
        file: label,
        message: "names gave something that is not a persona's name",
        hint: "give a list of strings",
      });
    // One tenant's odd name must not take the list from all the others.
    const valid = names.filter(isDefinitionName);
    if (valid.length < names.length)
      skipped.push(
        warning("persona-ignored", {
          file: label,
          message: `names gave ${names.length - valid.length} that no definition can have, the first at index ${names.findIndex((name) => !isDefinitionName(name))}`,
          hint: "rename those rows",
        }),
      );
    return valid;
  }

  async function load(name: string): Promise<Offer[]> {
    const asked = await pacer.settle(() => loader.load(name));
    if (asked.status === "rejected") outages.push(failed("load", asked.reason));
    else if (asked.value === null || asked.value === undefined) return [];
    const path = `${label}/${name}`;
    const read = (): PersonaContent => {
      if (asked.status === "rejected") throw failed("load", asked.reason);
      const content = readDefinition(asked.value, path);
      if (asked.value?.name === name) return content;
      throw new Fault("invalid", {
        file: path,
        message: "name is not the one that load was asked for",
        hint: "match names exactly",
      });
    };
    const doubt = ({ text, header }: PersonaContent): Problem | undefined =>
      text || header.extends ? undefined : { file: path, message: "the persona has no text" };
    const content = attemptRead(() => keep(path, read, doubt));
    return [{ name, source: { scope: "application", kind: "discovered", path }, identity: path, content }];
  }

  const source: LoadedSource = {
    scope: "application",
    kind: "discovered",
    names: () => (listed ??= listNames()),
    find(name) {
      if (!loaded.has(name) && !isHeld && isDefinitionName(name)) loaded.set(name, load(name));
      return loaded.get(name) ?? [];
    },
    survey: async () => skipped,
    async hold() {
      // It grows as it is iterated.
      const names = new Set(await source.names());
      for (const name of names) {
        await pacer.pause();
        const [offer] = (await new Report().tolerate(() => source.find(name, "use"))) ?? [];
        const parent = offer?.content instanceof Fault ? undefined : offer?.content.header.extends;
        if (parent !== undefined) names.add(parseSelector(parent).name);
      }
      if (outages[0] && outages.length === loaded.size) throw outages[0];
      isHeld = true;
      return source;
    },
  };
  return source;
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}
