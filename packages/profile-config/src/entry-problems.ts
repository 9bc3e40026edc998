import type { Place, Problem } from "@po-profiles/profile-diagnostics";
import type { KeyPath, Locate } from "@po-profiles/profile-formats";
import type * as Schema from "../generated/profiles.js";

type Frozen<T> = { readonly [Key in keyof T]: Frozen<T[Key]> };

/** A persona's binding to a secret provider: identifiers only. */
export type Integration = Frozen<Schema.Integration>;
export type SecretReference = Frozen<Schema.SecretReference>;

const SECRET_ALIAS = /\$\{\s*secrets\./i;
const SHELL_WORD = /(?:^|[:= ])(?:~[/\\]|\$\{?[A-Z_]{2})|^~$/;

/** The rules for an entry that a schema cannot state. */
export function entryProblems(entry: Schema.Entry, reservedPrefix: string, locate: Locate): Problem[] {
  const problems: Problem[] = [];
  for (const [name, value] of Object.entries(entry.env ?? {})) {
    const fault = envFault(name, value, reservedPrefix);
    if (fault) problems.push({ ...locate(["env", name], "key"), ...fault });
  }
  if (!entry.integration) return problems;
  return problems.concat(originProblems(entry.integration, (path) => locate(["integration", ...path])));
}

/** Values that a shell would expand, and that we pass on as they are written. */
export function literalValues({
  env,
  place,
}: {
  readonly env: Readonly<Record<string, string>>;
  readonly place: () => Place;
}): Problem[] {
  return Object.keys(env)
    .filter((name) => SHELL_WORD.test(env[name] ?? ""))
    .map((name) => ({
      ...place(),
      message: `env value ${name} is passed as it is written: no ~ or $NAME in it is expanded`,
      hint: "write the value in full",
    }));
}

function envFault(name: string, value: string, reservedPrefix: string): Problem | undefined {
  // Windows reads variable names in any letter case.
  if (name.toUpperCase().startsWith(reservedPrefix)) {
    return {
      message: `env name ${name} is reserved`,
      hint: `use a name that does not start with ${reservedPrefix}`,
    };
  }
  if (SECRET_ALIAS.test(value)) {
    return {
      message: `env value ${name} holds a secret alias`,
      hint: "env is for nonsecret text; a secret is resolved by the bound browser, through integration.secrets",
    };
  }
  if (value.includes("\0")) return { message: `env value ${name} holds a NUL character`, hint: "remove it" };
  return undefined;
}

function originProblems({ secrets, browser }: Integration, locate: Locate): Problem[] {
  const browserOrigins = browser && new Set(browser.allowedOrigins);
  const check = (origins: readonly string[], path: KeyPath): Problem[] =>
    origins.flatMap((origin, index) => {
      const place = (): Place => locate([...path, "allowedOrigins", String(index)]);
      if (!isExactOrigin(origin)) {
        const hint =
          "write it as a browser does, such as https://login.example.com: in lower case, with no path, wildcard, user, default port or final slash";
        return { ...place(), message: "an allowed origin is not an exact HTTP(S) origin", hint };
      }
      if (!browserOrigins || browserOrigins.has(origin)) return [];
      return {
        ...place(),
        message: "a secret's origin is not among the browser's",
        hint: "add it to browser.allowedOrigins",
      };
    });
  return [
    ...Object.entries(secrets).flatMap(([alias, secret]) => check(secret.allowedOrigins, ["secrets", alias])),
    ...check(browser?.allowedOrigins ?? [], ["browser"]),
  ];
}

function isExactOrigin(origin: string): boolean {
  return /^https?:\/\/[^*]+$/.test(origin) && URL.parse(origin)?.origin === origin;
}
