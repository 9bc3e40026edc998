import type { ExecuteOptions, PreparedRequest, Prompt, Reply } from "@po-profiles/model-client";
import {
  callerEnvironment,
  DEFAULT_APP_NAME,
  type Places,
  type Selector,
  variableNames,
} from "@po-profiles/profile-config";
import type { Diagnostic } from "@po-profiles/profile-diagnostics";
import type { Caller } from "./call.ts";
import type { RuntimeOptions } from "./options.ts";
import type { ResolveRequest } from "./resolution.ts";
import { resolveStages } from "./run-stages.ts";

export interface PrepareRequest extends ResolveRequest {
  readonly prompt: Prompt;
}

export interface RunRequest extends PrepareRequest, Omit<ExecuteOptions, "signal"> {
  /** Told each warning of `prepare` before anything is sent, and then those of the reply. */
  readonly onDiagnostic?: ((diagnostic: Diagnostic) => void) | undefined;
}

export interface PromptMethods {
  /** A text file as a prompt, with the `default_profile` of its front matter. */
  readPrompt(file: string): Promise<Prompt>;
  /** Resolves the request and lays out the conversation. It needs no key and no network. */
  prepare(request: PrepareRequest): Promise<PreparedRequest>;
  /** Sends what was prepared, whatever the files say by now. The key is read here. */
  execute(prepared: PreparedRequest, options?: ExecuteOptions): Promise<Reply>;
  /** `prepare`, then `execute`. */
  run(request: RunRequest): Promise<Reply>;
}

// Loaded on first use, so that a host that only resolves does not wait for it.
const modelClient = (): Promise<typeof import("@po-profiles/model-client")> =>
  import("@po-profiles/model-client");

export function promptMethods(options: RuntimeOptions, run: Caller): PromptMethods {
  const methods: PromptMethods = {
    readPrompt: (file) =>
      run({}, async ({ workspace }) => (await modelClient()).readPromptFile(workspace, file)),

    prepare: (request) => prepare(run, request),

    async execute(prepared, executeOptions) {
      const { env = process.env, appName = DEFAULT_APP_NAME } = options;
      const { executeRequest } = await modelClient();
      return executeRequest(prepared, callerEnvironment(env, variableNames(appName)), executeOptions);
    },

    async run(given) {
      const { onText, fetch, onDiagnostic, ...request } = { ...given };
      (await modelClient()).checkCallback("onDiagnostic", onDiagnostic);
      const prepared = await methods.prepare(request);
      for (const diagnostic of prepared.diagnostics) onDiagnostic?.(diagnostic);
      const reply = await methods.execute(prepared, { onText, fetch, signal: request.signal });
      for (const diagnostic of reply.diagnostics ?? []) onDiagnostic?.(diagnostic);
      return reply;
    },
  };
  return methods;
}

/** `lastResort` names the model profile where nothing else does. */
export async function prepare(
  run: Caller,
  given: PrepareRequest,
  lastResort?: (places: Places) => Selector,
): Promise<PreparedRequest> {
  const { prompt, ...request } = { ...given };
  const { checkPrompt, prepareRequest } = await modelClient();
  checkPrompt(prompt);
  return run(request, async (call) => {
    const resolution = await resolveStages(call, request, {
      ofPrompt: {
        name: prompt.defaultProfile ?? undefined,
        source: "the prompt's default_profile",
        place: prompt.defaultProfileAt,
      },
      lastResort: lastResort && (() => lastResort(call.workspace)),
    });
    if (resolution.persona?.integration)
      (await import("@po-profiles/profile-session")).refuseIntegration(resolution.persona);
    return prepareRequest(resolution, prompt);
  });
}
