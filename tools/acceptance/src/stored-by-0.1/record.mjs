// Makes recorded.json: `node record.mjs DIST`, where DIST is the dist/ folder of po-profiles 0.1.0.
// It holds the files that 0.1 wrote or accepted, and what 0.1 found in them. Never edit it by hand.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";

// Approvals are bound to absolute paths, so the test puts the files back at this one, in memory.
const ROOT = "/tmp/po-0.1";
const dist = resolve(process.argv[2]);
const home = join(ROOT, "home");

const INTEGRATION = `      integration:
        provider: vault
        organizationId: org-1
        mailboxId: box-1
        credentialRef: login
        browser: { profileName: work, allowedOrigins: [https://login.example.com] }
        secrets:
          PASSWORD: { credentialId: site, field: password, allowedOrigins: [https://login.example.com] }
`;

const WRITTEN_BY_USERS = {
  "home/.po/profiles.yaml": `# Mine
profiles:
  roots: [agents, ~/downloads/*]
  defaultProfile: writer
  entries:
    plain: &plain
      persona: agents/writer
      env: { TONE: dry, EMPTY: "" }
    team/ada: { <<: *plain }
    "personal:odd": { persona: agents/base }
    worker:
      <<: *plain
${INTEGRATION}`,
  "home/.po/config.yaml":
    "theme: dark\nvoice: { autoCapture: { tts: { engine: say, voice: Alex, rate: 180 } } }\n",
  "home/.po/agents/base/SOUL.md": "\ufeffBase, in café French.\n",
  "home/.po/agents/base/agents.MD": "Rules.\n",
  "home/.po/agents/writer/profile.md": `---
name: Docs writer
description: Writes notes
icon: face.gif
voice: { voice: Vicki, rate: 175 }
modelProfile: drafting
prefill: brief
include: [NOTES.md]
extends: base
model: another-tools-own
tools: [our_search, our_mail]
---

Writer.
`,
  "home/.po/agents/writer/face.gif": "GIF89a\u0001\0\u0001\0\0\0\0;",
  "home/.po/agents/writer/NOTES.md": "Notes.\n",
  "home/.po/agents/ruled/profile.md": "---\ntitle: Not front matter\n---\nText.\n",
  "home/downloads/fun/poet/SOUL.md": "Poet.\n",
  "home/.po/models/drafting.yaml": `id: drafting
description: For drafts
backend: openai
model: llama3.2
endpoint: http://127.0.0.1:11434/v1
api_key_env: DRAFT_KEY
temperature: 0.3
top_p: 0.9
max_tokens: 500
reasoning_effort: low
timeout_seconds: 30
`,
  "home/.po/models/deep/any-name.yml": "{ id: team/deep, backend: anthropic, model: claude-opus-5-6 }\n",
  "elsewhere/guest/SOUL.md": "Guest.\n",

  "repo/.git/HEAD": "ref: refs/heads/main\n",
  "repo/.po/profiles.yaml": `profiles:
  roots: [agents, ../elsewhere]
  defaultProfile: worker
  entries:
    helper:
      persona: agents/house
      env: { BRAND: acme, TONE: loud }
${INTEGRATION}`,
  "repo/.po/config.yaml": "voice: { autoCapture: { tts: { rate: 200 } } }\n",
  "repo/.po/models/house.yaml":
    "{ id: house, backend: openai, model: m, endpoint: https://llm.example.com/v1, api_key_env: HOUSE_KEY, top_p: 0.5 }\n",
  "repo/agents/house/profile.md": "---\nname: House\nmodelProfile: house\nprefill: shared\n---\nHouse.\n",
  "repo/apps/web/.po/profiles.yaml": 'profiles:\n  web: { persona: agents/web, env: { PORT: "80" } }\n',
  "repo/apps/web/.po/config.yaml": "voice: { autoCapture: { tts: { rate: 220 } } }\n",
  "repo/apps/web/.po/models/web.yaml": "{ id: web, backend: anthropic, model: claude-haiku-5-5 }\n",
  "repo/apps/web/agents/web/profile.md": "---\nname: Web\nmodelProfile: web\n---\nWeb.\n",

  "no-git/.po/profiles.yaml": "profiles:\n  solo: { persona: agents/solo, env: { SOLO: one } }\n",
  "no-git/agents/solo/SOUL.md": "Solo.\n",
  "fresh/.git/HEAD": "ref: refs/heads/main\n",
  "fresh/.claude/agents/reviewer.md":
    "---\nname: reviewer\ndescription: Use for: reviews\ntools: Read\n---\nYou review.\n",
  "first-version/config.json": '{ "schemaVersion": 1, "defaultProfileId": "brief" }\n',
};

function po(folder, ...args) {
  const options = { cwd: join(ROOT, folder), env: { HOME: home }, encoding: "utf8" };
  return execFileSync(process.execPath, [join(dist, "po-profiles.js"), ...args], options);
}

fs.mkdirSync(ROOT);
try {
  for (const [path, text] of Object.entries(WRITTEN_BY_USERS)) {
    fs.mkdirSync(dirname(join(ROOT, path)), { recursive: true });
    fs.writeFileSync(join(ROOT, path), text);
  }
  const texts = (id) => [
    id,
    "--user",
    `Ask\r\nfor ${id}`,
    "--assistant",
    ` Give é ${id}\n`,
    "--name",
    `The ${id}`,
    "--description",
    `Shows ${id}`,
  ];
  for (const id of ["brief", "long", "wide"]) po("home", "prefill", "create", ...texts(id));
  po("home", "prefill", "default", "brief");
  po("home", "prefill", "bind", "long", "--provider", "openai", "--model", "gpt-5.4-mini");
  po("home", "prefill", "bind", "wide", "--provider", "openai");
  fs.cpSync(join(home, ".po/prefills/brief"), join(ROOT, "first-version/brief"), { recursive: true });
  po("repo", "prefill", "create", "--repository", ...texts("shared"));
  po("fresh", "init");
  po("fresh", "new", "made");
  po("fresh", "new", "copied", "--from", "poet");
  po("fresh", "import", ".claude/agents");

  const grants = {};
  for (const folder of ["repo", "repo/apps/web", "no-git"]) {
    grants[folder] = JSON.parse(po(folder, "trust", "--json")).map(({ kind }) => kind);
    po(folder, "trust", "--yes");
  }

  const { createProfileRuntime } = await import(pathToFileURL(join(dist, "index.js")).href);
  const answers = [];
  async function ask(folder, request, options = {}) {
    const runtime = createProfileRuntime({ cwd: join(ROOT, folder), home, env: {}, ...options });
    const { persona, model, prefill } = await runtime.resolve(request);
    answers.push({ folder, request, options, found: { persona, model, prefill } });
  }
  for (const profile of [undefined, "plain", "team/ada", "worker", "base", "ruled", "poet"])
    await ask("home", { profile });
  await ask("home", { profile: null, modelProfile: "team/deep" });
  for (const id of ["gpt-5.4-mini", "other"])
    await ask("home", { profile: null, hostModel: { provider: "openai", id } });
  await ask("home", { profile: null }, { prefillRoot: join(ROOT, "first-version") });
  for (const profile of [undefined, "helper", "house", "guest"]) await ask("repo", { profile });
  await ask("repo/apps/web", { profile: "web" });
  await ask("no-git", { profile: "solo" });
  for (const profile of ["made", "copied", "reviewer"]) await ask("fresh", { profile });

  const exported = (...flags) => {
    const {
      HOME: _,
      PO_PERSONA_FILE: __,
      ...env
    } = JSON.parse(po("home", "exec", ...flags, "--", process.execPath, "-p", "JSON.stringify(process.env)"));
    return env;
  };
  const environments = { plain: exported("--profile", "plain"), none: exported("--no-profile") };

  const paths = fs
    .readdirSync(ROOT, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const files = Object.fromEntries(
    paths.toSorted().map((path) => [relative(ROOT, path), fs.readFileSync(path, "utf8")]),
  );
  fs.writeFileSync(
    join(import.meta.dirname, "recorded.json"),
    JSON.stringify({ root: ROOT, files, grants, environments, answers }, null, 2),
  );
} finally {
  fs.rmSync(ROOT, { recursive: true });
}
