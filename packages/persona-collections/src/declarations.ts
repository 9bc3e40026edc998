import { join, posix } from "node:path";
import { isMarkdown } from "@po-profiles/persona-identity";
import { COLLECTIONS_FILE, type Places, readConfigFile, type Scope } from "@po-profiles/profile-config";
import { failure, type Place, type Problem } from "@po-profiles/profile-diagnostics";
import { type Locate, parseYamlAs } from "@po-profiles/profile-formats";
import { type CollectionEntry, isCollectionsDocument } from "../generated/collections.js";

/** Which part of a folder or repository is read. Paths start at its top, and are parted by `/`. */
export interface Selection {
  /** Empty for all of it. */
  readonly paths: readonly string[];
  readonly include: readonly string[];
}

interface Declared extends Selection {
  readonly name: string;
  readonly scope: Scope;
  /** The `collections.yaml`. */
  readonly file: string;
  /** Where one of its keys stands, or else its name. */
  readonly place: (key?: keyof CollectionEntry) => Place;
}

export interface GitDeclaration extends Declared {
  readonly kind: "git";
  readonly url: string;
  readonly ref: string | null;
  readonly commit: string;
}

export interface FolderDeclaration extends Declared {
  readonly kind: "folder";
  /** As it is written. */
  readonly folder: string;
}

/** One entry of a `collections.yaml`. Nothing that it names has been looked at. */
export type Declaration = GitDeclaration | FolderDeclaration;

// Neither a user nor a host may start with "-", which ssh would take for an option.
const SSH_HOST = String.raw`(?:\w[\w.+-]*@)?(?:\w[\w.-]*|\[[\da-f:]+\])`;
const GIT_URL = new RegExp(
  String.raw`^(?:(?:https|ssh)://${SSH_HOST}(?::\d+)?/[!-~]+|(?![a-z]:)${SSH_HOST}:(?![-:]|//)[!-~]+|file:///.+)$`,
  "i",
);
// Over ssh a user is a name such as "git". Over https it is as often a token.
const CREDENTIAL = /^https?:\/\/[^/]*@|^(?:\w+:\/\/)?[^/@:]*:[^/@]*@|^https?:.*[?#]/i;

/** An absent file declares nothing. Throws `invalid-config`. */
export function readDeclarations(places: Places, scope: Scope): Declaration[] {
  const text = readConfigFile(places, scope, COLLECTIONS_FILE);
  if (text === null) return [];
  return places
    .keep(join(scope.configFolder, COLLECTIONS_FILE), () => parseDeclarations(text, scope))
    .map((declaration) => ({ ...declaration, scope }));
}

/** Throws `invalid-config`. */
export function parseDeclarations(text: string, scope: Scope): Declaration[] {
  const file = join(scope.configFolder, COLLECTIONS_FILE);
  const { value, locate } = parseYamlAs(isCollectionsDocument, text, file, "invalid-config");
  return Object.entries(value?.collections ?? {}).map(([name, entry]) =>
    declarationOf(name, entry, { scope, file, locate }),
  );
}

function declarationOf(
  name: string,
  entry: CollectionEntry,
  { scope, file, locate }: { scope: Scope; file: string; locate: Locate },
): Declaration {
  const place: Declared["place"] = (key) =>
    key ? locate(["collections", name, key]) : locate(["collections", name], "key");
  const refuse = (key: keyof CollectionEntry | undefined, problem: Problem): Error =>
    failure("invalid-config", { ...place(key), ...problem });

  const inside = (key: "paths" | "include"): string[] =>
    [entry[key] ?? []].flat().map((written) => {
      const path = posix.join(".", written.replaceAll("\\", "/"), ".");
      if (!/^\.\.(?:\/|$)/.test(path) && (key === "paths" || isMarkdown(path))) return path;
      throw refuse(
        key,
        key === "paths"
          ? { message: "a path leads out of the collection", hint: "write it from the collection's top" }
          : {
              message: "an include is no .md file in a persona's folder",
              hint: "name one such as IDENTITY.md",
            },
      );
    });
  const declared = { name, scope, file, place, paths: inside("paths"), include: inside("include") };

  const { git, ref, commit, folder } = entry;
  if (folder !== undefined) {
    const stray = (["git", "ref", "commit"] as const).find((key) => key in entry);
    if (!stray) return { ...declared, kind: "folder", folder };
    throw refuse(stray, {
      message: `a folder is read as it is, so it has no ${stray}`,
      hint: "give either a folder, or a git URL with its ref and commit",
    });
  }
  if (git === undefined)
    throw refuse(undefined, {
      message: 'the collection has neither "git" nor "folder"',
      hint: "add one of them",
    });
  const unfit = urlProblem(git);
  if (unfit) throw refuse("git", unfit);
  if (commit === undefined)
    throw refuse(undefined, {
      message: 'the collection has no "commit"',
      hint: "add the id of the commit to read, in full",
    });
  return { ...declared, kind: "git", url: git, ref: ref ?? null, commit: commit.toLowerCase() };
}

function urlProblem(url: string): Problem | undefined {
  if (CREDENTIAL.test(url)) {
    return {
      message: "the URL has a user, a password or a token in it, and this file gets committed",
      hint: "leave that out: git's credential helper or your ssh key signs you in",
    };
  }
  if (GIT_URL.test(url)) return undefined;
  return {
    message: "the URL is not an https, ssh or file URL",
    hint: "write it as https://HOST/PATH, git@HOST:PATH or file:///PATH",
  };
}
