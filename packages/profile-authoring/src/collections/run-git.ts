import { spawn } from "node:child_process";
import { pastLimit } from "@po-profiles/persona-collections";
import { cancellation, Fault, type Problem } from "@po-profiles/profile-diagnostics";
import type { Call } from "./collection-call.ts";

export interface GitOptions {
  /** A bare repository of our own. No other repository's settings count. */
  readonly gitDir: string;
  /** A folder of our own: Windows looks for a program there first. */
  readonly cwd: string;
  readonly input?: string;
  readonly maxOutput?: number;
  /** Told how far a download is, in git's words. */
  readonly onReceiving?: (amount: string) => void;
}

const MAX_LISTING_BYTES = 64 * 1024 * 1024;
const MAX_SILENCE_MS = 120_000;
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.longpaths=true",
  "fetch.fsckObjects=true",
  "gc.auto=0",
  "maintenance.auto=false",
  // It lets any commit be asked for by its id.
  "protocol.version=2",
  // The repository is thrown away, so one unflushed pack is the cheapest form for it.
  "fetch.unpackLimit=1",
  "core.fsync=none",
].flatMap((setting) => ["-c", setting]);

// A git hook that runs us exports these, and they would turn git to the hook's repository.
const REPOSITORY_VARIABLE =
  /^GIT_(?:ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|CONFIG|DIR|GRAFT_FILE|IMPLICIT_WORK_TREE|INDEX_FILE|INTERNAL_SUPER_PREFIX|NAMESPACE|NO_REPLACE_OBJECTS|OBJECT_DIRECTORY|PREFIX|QUARANTINE_PATH|REPLACE_REF_BASE|SHALLOW_FILE|WORK_TREE)$/i;
const FIXED_VARIABLES = {
  // The variable wins over the user's settings, where `-c protocol.allow` would not.
  GIT_ALLOW_PROTOCOL: "https:ssh:file",
  // A mistyped name would otherwise ask for a password. Credential helpers still answer.
  GIT_TERMINAL_PROMPT: "0",
  LC_ALL: "C",
};

const REMEDIES: readonly (readonly [said: RegExp, hint: string])[] = [
  [/No space left|quota exceeded|File too large/i, "free some disk space, and try again"],
  [
    /resolve host|connect to|Connection (?:refused|reset|timed out)|unreachable/i,
    "check the URL and the network",
  ],
  [
    /Authentication failed|could not read (?:Username|Password)|Permission denied|Host key|not found/i,
    'check the URL; if the repository is private, sign in so that "git ls-remote URL" works without asking',
  ],
  [/unknown option|usage: git/i, "install git 2.26 or later"],
];

/** Runs the user's own git, with their credentials, and gives its output. Throws `Fault`, or `cancelled`. */
export function runGit(
  { workspace, signal }: Call,
  args: readonly string[],
  options: GitOptions,
): Promise<Buffer> {
  if (signal?.aborted) throw cancellation();
  const inherited = Object.entries(workspace.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  const child = spawn("git", [`--git-dir=${options.gitDir}`, "--bare", ...SETTINGS, ...args], {
    cwd: options.cwd,
    env: { PATH: process.env["PATH"], ...Object.fromEntries(inherited), ...FIXED_VARIABLES },
    windowsHide: true,
  });
  const output: Buffer[] = [];
  let [length, said] = [0, ""];
  let stopped: { readonly reason: unknown } | undefined;

  const stop = (reason: unknown): void => {
    stopped ??= { reason };
    child.kill();
    // A program that git started may outlive it, and hold these open.
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  };
  const cancel = (): void => stop(cancellation());
  const silence = setTimeout(
    () =>
      stop(
        gitFault({ message: "there was no answer for 2 minutes", hint: "check the network, and try again" }),
      ),
    MAX_SILENCE_MS,
  );
  signal?.addEventListener("abort", cancel);

  // Where git ends without reading its input, its status says why.
  child.stdin.on("error", () => undefined).end(options.input);
  child.stdout.on("data", (chunk: Buffer) => {
    silence.refresh();
    output.push(chunk);
    if ((length += chunk.length) > (options.maxOutput ?? MAX_LISTING_BYTES)) stop(pastLimit("entries"));
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    silence.refresh();
    said = (said + text).slice(-4096);
    const amount = /(?:^|[\r\n])Receiving objects: +([^\r\n|]+?)(?: \||, done|\r)/.exec(text)?.[1];
    if (amount?.endsWith("GiB")) stop(pastLimit("download"));
    else if (amount) options.onReceiving?.(amount);
  });
  child.on("error", (cause) =>
    stop(
      gitFault({ message: "git could not be started", hint: "install git, and put it on the PATH", cause }),
    ),
  );

  return new Promise<number | null>((resolve) => child.on("close", resolve)).then((status) => {
    clearTimeout(silence);
    signal?.removeEventListener("abort", cancel);
    if (stopped) throw stopped.reason;
    // Ctrl-C reaches git too, and may end it before we hear of it.
    if (child.signalCode === "SIGINT") throw cancellation();
    if (status !== 0) throw refusalIn(said);
    return Buffer.concat(output);
  });
}

/** A ref or a commit that the repository does not have is `missing`. */
function refusalIn(said: string): Fault {
  const lines = said
    .split(/[\r\n]+/)
    .filter((line) => /\S/.test(line) && !/^(?:remote: )?(?:\w+ (?:objects|deltas):|Total )/.test(line));
  // The user's settings can rewrite a URL into one with a token.
  const cause = lines
    .slice(0, 2)
    .join("; ")
    .replaceAll(/\/\/[^\s/]*@/g, "//")
    .replaceAll(/\b(?:fatal|error): /g, "")
    .slice(0, 300);
  if (/couldn't find remote ref|not our ref|unadvertised object|no such remote ref/i.test(said))
    return new Fault("missing", { message: cause });
  const hint = REMEDIES.find(([pattern]) => pattern.test(said))?.[1] ?? "check the URL, and try again";
  return gitFault({ message: cause ? `git says: ${cause}` : "git was ended", hint });
}

function gitFault(problem: Problem & ErrorOptions): Fault {
  return new Fault("invalid", problem);
}
