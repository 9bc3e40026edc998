import { variable, variableKey } from "@po-profiles/profile-config";
import { type Allows, isHostsOwn } from "@po-profiles/persona-identity";
import { asProfileError, type Diagnostic, failure, warning } from "@po-profiles/profile-diagnostics";
import type { Persona, ProfileRuntime, ResolveRequest, Session } from "@po-profiles/profile-runtime";
import type { Agent, AgentModel, AgentName, LaunchRequest, PlannedFile } from "./agent.ts";
import { fitModel } from "./fit-model.ts";
import { passedFlags } from "./passed-options.ts";
import type { Child } from "./run-child.ts";

const AGENTS: Readonly<Record<AgentName, () => Promise<Agent>>> = {
  claude: async () => (await import("./agents/claude.ts")).claude,
  codex: async () => (await import("./agents/codex.ts")).codex,
  opencode: async () => (await import("./agents/opencode.ts")).opencode,
  gemini: async () => (await import("./agents/gemini.ts")).gemini,
  pi: async () => (await import("./agents/pi.ts")).pi,
};

const NO_EXAMPLE = { kind: "off" } as const;

export interface OpenLaunch {
  readonly request: LaunchRequest;
  readonly agent: Agent;
  /** The caller closes it when the agent has ended. */
  readonly session: Session;
  /** What failed to resolve, and would not have reached the agent anyway. */
  readonly notices: readonly Diagnostic[];
}

export interface LaunchPlan {
  readonly child: Child;
  readonly files: readonly PlannedFile[];
  readonly persona: Persona | null;
  /** Null where the agent runs on its own model. */
  readonly model: AgentModel | null;
  /** Null where every tool is allowed. */
  readonly limits: Allows | null;
  /** The persona's variables for which the caller has another value, which is the one that the agent gets. */
  readonly overridden: readonly string[];
  readonly notices: readonly Diagnostic[];
}

/** Resolves the selection. It resolves again only to leave out a failed part that the agent has no use for. */
export async function openLaunch(runtime: ProfileRuntime, request: LaunchRequest): Promise<OpenLaunch> {
  const agent = await AGENTS[request.agent]();
  const { profile, modelProfile, prefill } = request;
  const hasOwnModel = agent.choosesModel(request.args);
  if (hasOwnModel && typeof modelProfile === "string") {
    throw failure("invalid-option", {
      message: "the model is chosen twice",
      hint: "give --model-profile or the agent's own option, not both",
    });
  }
  const needsNoModel = modelProfile === undefined && (hasOwnModel || agent.backends.length === 0);

  const open = async (asked: ResolveRequest, notices: readonly Diagnostic[]): Promise<OpenLaunch> => {
    try {
      return { request, agent, session: await runtime.openSession(asked), notices };
    } catch (thrown) {
      const { code, diagnostics } = asProfileError(thrown);
      const said = diagnostics
        .slice(0, 1)
        .map((each) =>
          warning(code, { ...each, message: `${each.message}; ${agent.title} starts without it` }),
        );
      if (code === "prefill-failed" && asked.prefill !== NO_EXAMPLE)
        return open({ ...asked, prefill: NO_EXAMPLE }, [...notices, ...said]);
      // A model profile that is there but broken may have an endpoint, so that one still stops the launch.
      if (code === "model-profile-not-found" && needsNoModel && asked.modelProfile !== null)
        return open({ ...asked, modelProfile: null }, hasOwnModel ? notices : [...notices, ...said]);
      if (code === "profile-not-found" && /\s/.test(profile ?? "") && diagnostics[0])
        throw failure(code, { ...diagnostics[0], hint: "a prompt for the agent goes after --" });
      throw thrown;
    }
  };
  const example =
    prefill === undefined ? undefined : ({ kind: "profile", profileId: prefill ?? "" } as const);
  return open(
    { profile, modelProfile, prefill: prefill === null || agent.hasExtension ? NO_EXAMPLE : example },
    [],
  );
}

/** How to start the agent as the session's persona. Throws `host-unsupported` where it would get only a part. */
export async function planLaunch({ request, agent, session, notices }: OpenLaunch): Promise<LaunchPlan> {
  const { current, env, personaFile } = session;
  const { args } = request;
  const persona = current.persona && personaFile ? { ...current.persona, file: personaFile } : null;
  const isLimited = persona && !request.allTools && Object.values(persona.allows).includes(false);
  const limits = isLimited ? persona.allows : null;
  const { model, notices: modelNotices } = fitModel(agent, current.model, request);

  const [elsewhere] = passedFlags(args, agent.runsElsewhere);
  if (elsewhere !== undefined && (persona || model)) {
    throw failure("host-unsupported", {
      message: `with ${elsewhere}, ${agent.title} runs the conversation in a process that gets no persona or model profile`,
      hint: `leave ${elsewhere} out, or start ${request.agent} by itself`,
    });
  }

  // The agents' rules name variables in capitals, which on Windows stand for every spelling.
  const byKey = Object.fromEntries(Object.entries(env).map(([name, value]) => [variableKey(name), value]));
  const plan = await agent.plan({ request, persona, limits, model, args, env: byKey });
  return {
    child: { program: request.agent, args: plan.args, env: { ...env, ...plan.env } },
    files: plan.files ?? [],
    persona: current.persona,
    model,
    limits,
    overridden: Object.entries(persona?.env ?? {}).flatMap(([name, value]) =>
      variable(env, name) === value ? [] : name,
    ),
    notices: [
      ...notices,
      ...(persona && !request.allTools ? unknownTools(persona) : []),
      ...modelNotices,
      ...unusedExample(agent, session),
      ...(plan.notices ?? []),
    ],
  };
}

function unknownTools({ selector, meta, allows }: Persona): Diagnostic[] {
  const tools = meta["tools"];
  const list = Array.isArray(tools) ? tools.map(String) : typeof tools === "string" ? tools : [];
  // In a collection such a list allows nothing, which the limits show.
  if (!isHostsOwn(list) || !Object.values(allows).includes(true)) return [];
  const message = `the tools of "${selector}" name no tool that is known here, so they set no limit`;
  return [
    warning("host-unsupported", { message, hint: "to set one, list any of read, edit, shell and web" }),
  ];
}

function unusedExample({ title }: Agent, { current: { prefill } }: Session): Diagnostic[] {
  if (prefill.status !== "selected") return [];
  const message = `${title} cannot take the example "${prefill.profile.id}"`;
  const hint = "it starts without one; --no-prefill says that this is intended";
  return [warning("host-unsupported", { message, hint })];
}
