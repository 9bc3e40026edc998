import { writeSync } from "node:fs";
import type { Diagnostic, ProfileError } from "@po-profiles/profile-runtime";
import { error, paintDiagnostic, withCommandHint } from "@po-profiles/profile-runtime/adapter";
import type { PiContext } from "./pi-api.ts";

/** Speaks to the user: through Pi where it has a display, else on standard error. */
export class Messenger {
  readonly #context: PiContext;
  readonly #warned = new Set<string>();

  constructor(context: PiContext) {
    this.#context = context;
  }

  say(text: string, level: "info" | "warning" | "error" = "info"): void {
    if (this.#context.hasUI) this.#context.ui.notify(text, level);
    else process.stderr.write(`${text}\n`);
  }

  /** A warning is given once, though every turn finds it, unless the user asks `again`. */
  warn(diagnostics: readonly Diagnostic[], { again = false } = {}): void {
    for (const text of diagnostics.map((diagnostic) => this.#format(diagnostic))) {
      if (again || !this.#warned.has(text)) this.say(text, "warning");
      this.#warned.add(text);
    }
  }

  fail(thrown: unknown): void {
    const lines = diagnosticsOf(thrown).map((diagnostic) => this.#format(diagnostic));
    this.say(lines.join("\n"), "error");
    if (!this.#context.hasUI) process.exitCode = 1;
  }

  /** Pi carries on after a throw, and exits 0 after its own `shutdown`, so only this fails a launch. */
  failLaunch(thrown: unknown): never {
    const lines = diagnosticsOf(thrown).map((diagnostic) => `${format(diagnostic)}\n`);
    // Written last, once Pi has given the terminal back.
    process.once("exit", () => writeSync(process.stderr.fd, lines.join("")));
    process.exit(1);
  }

  #format(diagnostic: Diagnostic): string {
    // Pi's terminal puts the severity in front by itself.
    const label = this.#context.mode === "tui" ? () => `${diagnostic.code}:` : undefined;
    return format(diagnostic, label);
  }
}

function format(diagnostic: Diagnostic, label?: () => string): string {
  return `po-profiles: ${paintDiagnostic(withCommandHint(diagnostic), label)}`;
}

function diagnosticsOf(thrown: unknown): readonly Diagnostic[] {
  // By name, since another extension may throw it from its own copy of the library.
  if (thrown instanceof Error && thrown.name === "ProfileError") return (thrown as ProfileError).diagnostics;
  return [error("session-failed", { message: thrown instanceof Error ? thrown.message : String(thrown) })];
}
