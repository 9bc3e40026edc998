import { resolve } from "node:path";
import type { Allows } from "@po-profiles/persona-identity";
import { canonicalPath, exists, realDisk } from "@po-profiles/profile-confinement";
import { failure } from "@po-profiles/profile-diagnostics";
import { mergeSettings, parseSettings, type Settings, tableAt } from "../agent-settings.ts";
import { type Agent, type AgentModel, deniedTools, type Launch } from "../agent.ts";
import { backendTakes } from "../fit-model.ts";
import { optionValues, passedFlags, passedWords } from "../passed-options.ts";
import { askChild } from "../run-child.ts";

const SETTINGS = "OPENCODE_CONFIG_CONTENT";
const PROVIDER = "po-profiles";
const BUILT_IN_AGENTS = ["build", "plan", "general", "explore"];
const PERMISSIONS: Readonly<Record<keyof Allows, readonly string[]>> = {
  edit: ["edit"],
  shell: ["bash"],
  web: ["webfetch", "websearch"],
};
const OPTIONS_WITH_VALUE =
  "--log-level --port --hostname --mdns-domain --cors --session -s --prompt --agent --replay-limit --model -m".split(
    " ",
  );

export const opencode: Agent = {
  title: "OpenCode",
  backends: ["anthropic", "openai"],
  runsElsewhere: ["attach", "--attach"],
  takes: backendTakes,
  choosesModel: (args) => optionValues(args, ["--model", "-m"]).length > 0,
  async plan(launch) {
    const { persona, limits, model, args, env } = launch;
    // A launch from inside a launched OpenCode inherits the outer persona's file.
    const outer = process.env["PO_PERSONA_FILE"];
    if (!persona && !model && !(outer && env[SETTINGS])) return { args };
    const own = parseSettings(env[SETTINGS] || "{}", JSON.parse);
    const listed = own?.["instructions"] ?? [];
    if (!own || !Array.isArray(listed)) {
      throw failure("launch-failed", {
        message: `${SETTINGS} is not a plain JSON object with a list of instructions, so nothing can be added to it`,
        hint: "remove its comments and trailing commas, or move it to a file that OPENCODE_CONFIG names",
      });
    }

    const [word] = passedWords(args, OPTIONS_WITH_VALUE);
    const project =
      word !== undefined && word !== "run" && exists(realDisk, resolve(word)) ? word : undefined;
    const settings = [
      own,
      // A file's text stays literal, where an inline prompt's would not. OpenCode joins this list to its other ones.
      {
        instructions: [
          ...(listed as unknown[]).filter((path) => path !== outer),
          ...(persona ? [persona.file] : []),
        ],
      },
      limits ? { permission: denials(limits) } : {},
      model ? modelSettings(model) : {},
      await agentSettings(launch, optionValues(args, ["--dir"]).at(-1) ?? project ?? "."),
    ].reduce(mergeSettings);
    const literals = [
      persona?.file,
      model?.model,
      model && fullName(model),
      model?.endpoint?.baseURL,
      ...Object.values(model?.endpoint?.defaultQuery ?? {}),
    ];

    // Only the option beats the model of a resumed conversation. The other subcommands do not have it.
    const takesOption = word === undefined || word === "run" || project !== undefined;
    return {
      args: model && takesOption ? [`--model=${fullName(model)}`, ...args] : args,
      env: {
        [SETTINGS]: literals.reduce<string>(keepLiteral, JSON.stringify(settings)),
        ...(model?.maxTokens !== undefined && {
          OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX: String(model.maxTokens),
        }),
      },
    };
  },
};

/**
 * The last rule that matches wins, and a key that the user has too would keep the place of theirs, perhaps before
 * a `"*": "allow"`. So each name is written as a pattern, such as `bas?`, which makes it a new and last rule.
 */
function denials(limits: Allows): Settings {
  const names = deniedTools(PERMISSIONS, limits);
  return Object.fromEntries([...names, "task"].map((name) => [`${name.slice(0, -1)}?`, "deny"]));
}

function fullName({ endpoint, backend, model }: AgentModel): string {
  return `${endpoint ? PROVIDER : backend}/${model}`;
}

/** The model is always declared, because OpenCode dies on one that is not in its catalogue. */
function modelSettings(given: AgentModel): Settings {
  const { backend, model, endpoint, apiKeyEnv, reasoningEffort, temperature } = given;
  const isAnthropic = backend === "anthropic";
  const options = { [isAnthropic ? "effort" : "reasoningEffort"]: reasoningEffort };
  const models = { [model]: { options, temperature: temperature === undefined ? undefined : true } };
  if (!endpoint) return { model: fullName(given), provider: { [backend]: { models } } };
  const provider = {
    models,
    npm: isAnthropic ? "@ai-sdk/anthropic" : "@ai-sdk/openai-compatible",
    env: apiKeyEnv === undefined ? [] : [apiKeyEnv],
    options: {
      baseURL: isAnthropic ? `${endpoint.baseURL.replace(/\/$/, "")}/v1` : endpoint.baseURL,
      apiKey: apiKeyEnv === undefined ? endpoint.apiKey : undefined,
      queryParams: endpoint.defaultQuery,
    },
  };
  // A title is written by a second model, which would send the conversation to the vendor.
  return {
    model: fullName(given),
    small_model: fullName(given),
    enabled_providers: [PROVIDER],
    provider: { [PROVIDER]: provider },
  };
}

/** The settings of each of OpenCode's agents beat the general ones, so ours go into every agent that it has. */
async function agentSettings(launch: Launch, folder: string): Promise<Settings> {
  const { limits, model } = launch;
  const each = {
    permission: limits ? denials(limits) : undefined,
    model: model?.endpoint ? fullName(model) : undefined,
    temperature: model?.temperature,
    top_p: model?.topP,
  };
  if (Object.values(each).every((value) => value === undefined)) return {};
  const found = launch.request.dryRun ? {} : await askForSettings(launch, folder);
  const forAll = (names: readonly string[]): Settings =>
    Object.fromEntries(names.map((name) => [name, each]));
  return {
    agent: forAll([...BUILT_IN_AGENTS, ...Object.keys(tableAt(found, "agent"))]),
    mode: forAll(Object.keys(tableAt(found, "mode"))),
  };
}

/** Agents come from many files, from plugins and from an organisation's server, so only OpenCode knows them all. */
async function askForSettings({ args, env }: Launch, folder: string): Promise<Settings> {
  const child = { program: "opencode", args: [...passedFlags(args, ["--pure"]), "debug", "config"], env };
  const cwd = exists(realDisk, resolve(folder)) ? canonicalPath(realDisk, resolve(folder)) : process.cwd();
  const settings = parseSettings((await askChild(child, cwd)) ?? "", JSON.parse);
  if (settings) return settings;
  throw failure("launch-failed", {
    message:
      "OpenCode did not list its agents, and each of them must get the tool limits and the model profile",
    hint: "run `opencode debug config` to see why",
  });
}

/** OpenCode expands `{env:X}` and `{file:X}` before it parses the JSON, so a brace that is escaped stays a brace. */
function keepLiteral(json: string, text: string | null | undefined): string {
  if (!text?.includes("{")) return json;
  // Without its closing quote, so that a URL is found with a path after it too.
  const written = JSON.stringify(text).replace(/\/?"$/, "");
  return json.replaceAll(written, () => written.replaceAll("{", "\\u007b"));
}
