// What follows from whose something is. The stages ask here, and so need not know which scopes there are.

interface ScopeRules {
  /** What messages call it. */
  readonly owner: string;
  /** Who writes its files: the host's developer, the person at the keyboard, or whoever made a clone. */
  readonly author: "host" | "user" | "stranger";
}

const SCOPES = {
  application: { owner: "the application", author: "host" },
  personal: { owner: "the personal scope", author: "user" },
  repository: { owner: "the repository", author: "stranger" },
} as const satisfies Readonly<Record<string, ScopeRules>>;

/** Whose something is. An application's things come from its options, and have no `.po` folder. */
export type ScopeName = keyof typeof SCOPES;

export interface ScopedName {
  readonly scope: ScopeName | undefined;
  readonly name: string;
}

const SCOPE_PREFIX = new RegExp(`^(${Object.keys(SCOPES).join("|")}):`);

/** Takes `personal:NAME` apart. What is left is a name, even if it has a colon of its own. */
export function parseSelector(selector: string): ScopedName {
  const scope = SCOPE_PREFIX.exec(selector)?.[1] as ScopeName | undefined;
  return { scope, name: scope ? selector.slice(scope.length + 1) : selector };
}

export function ownerOf(scope: ScopeName): string {
  return SCOPES[scope].owner;
}

/** Anybody may have written it. So what it asks for is a grant, and it sets nothing for the user's own personas. */
export function isUntrusted(scope: ScopeName | undefined): boolean {
  return scope !== undefined && SCOPES[scope].author === "stranger";
}

/** It is what approvals protect, and it is used in every repository. */
export function isUsersOwn(scope: ScopeName | undefined): boolean {
  return scope !== undefined && SCOPES[scope].author === "user";
}

/** Its names may be other tenants', so no error shows or suggests them. Nobody is there to read a warning. */
export function servesTenants(scope: ScopeName | undefined): boolean {
  return scope !== undefined && SCOPES[scope].author === "host";
}

/** A persona extends those of its own scope. The user's own may also build on a team's. */
export function mayExtend(child: ScopeName, parent: ScopeName): boolean {
  return child === parent || (isUsersOwn(child) && isUntrusted(parent));
}
