import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { prose, SCRATCH, type Workspace } from "./workspaces.ts";

/** A git repository of single-file agents, or of the same texts as skills, which is what the peers install. */
export interface AgentRepository {
  readonly folder: string;
  readonly url: string;
  /** Commits a change to one agent in ten. */
  readonly revise: () => void;
}

const TOPICS = "security database frontend testing cloud mobile payments search compiler network".split(" ");
const ROLES = "reviewer architect debugger writer auditor tuner mentor".split(" ");

export function agentName(index: number): string {
  return `${TOPICS[index % TOPICS.length]}-${ROLES[index % ROLES.length]}-${index}`;
}

export function agentRepository(
  count: number,
  bytes: number,
  form: "agents" | "skills" = "agents",
): AgentRepository {
  const folder = mkdtempSync(join(SCRATCH, "agents-"));
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], {
      cwd: folder,
    });
  let revision = 0;
  const commit = (step: number): void => {
    revision += 1;
    for (let index = 0; index < count; index += step) {
      const name = agentName(index);
      const file = join(
        folder,
        form === "skills" ? `skills/${name}/SKILL.md` : `agents/${TOPICS[index % TOPICS.length]}/${name}.md`,
      );
      const header = `name: ${name}\ndescription: Use this agent when you need a ${name.replaceAll("-", " ")} who explains each finding\ntools: Read, Grep, Glob`;
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `---\n${header}\n---\nRevision ${revision}.\n${prose(name, bytes)}`);
    }
    git("add", "-A");
    git("commit", "-qm", "Revise");
  };
  git("init", "-qb", "main");
  commit(1);
  return { folder, url: pathToFileURL(folder).href, revise: () => commit(10) };
}

/** A new repository with nothing in it, and a new home folder. */
export function emptyProject(): Workspace {
  const top = mkdtempSync(join(SCRATCH, "project-"));
  const [cwd, home] = [join(top, "repo"), join(top, "home")];
  for (const folder of [home, join(cwd, ".git")]) mkdirSync(folder, { recursive: true });
  return { cwd, home, folders: [], name: "" };
}
