import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A repository and an empty home folder beside it. */
export interface Workspace {
  readonly cwd: string;
  readonly home: string;
  /** The folders whose files the floor reads. */
  readonly folders: readonly string[];
  /** A persona, example or model profile from the middle. */
  readonly name: string;
}

export type Layout = "discovered" | "explicit" | "star" | "extends";

export const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), "po-bench-")));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

const made = new Map<string, Workspace>();
const ICON = Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), Buffer.alloc(20 * 1024 - 8, 7)]);

export function prose(seed: string, bytes = 2048): string {
  const line = `You are ${seed}. Say the main point first, and give a figure where you have one.\n`;
  return line.repeat(Math.ceil(bytes / line.length)).slice(0, bytes);
}

type Write = (path: string, content: string | Buffer) => void;

function workspace(
  key: string,
  fill: (write: Write, cwd: string) => Pick<Workspace, "folders" | "name">,
): Workspace {
  const known = made.get(key);
  if (known) return known;
  const [cwd, home] = [join(SCRATCH, key, "repo"), join(SCRATCH, key, "home")];
  for (const folder of [home, join(cwd, ".git")]) mkdirSync(folder, { recursive: true });
  const write: Write = (path, content) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  };
  const created = { cwd, home, ...fill(write, cwd) };
  made.set(key, created);
  return created;
}

/** Three 2 KiB files each. Four in ten have front matter, and one in ten a 20 KiB icon. */
export function personas(count: number, layout: Layout = "discovered"): Workspace {
  return workspace(`${layout}-${count}`, (write, cwd) => {
    const paths = Array.from({ length: count }, (_, index) => {
      const name = `persona-${index}`;
      const path = layout === "star" ? `agents/category-${Math.floor(index / 10)}/${name}` : `agents/${name}`;
      const header = [
        ...(index % 10 < 4 ? [`name: Persona ${index}`, "voice:", "  voice: Karen", "  rate: 175"] : []),
        ...(index % 10 === 0 ? ["icon: avatar.png"] : []),
      ];
      // Chains of nine, the longest allowed, with the middle persona at the end of one.
      const depth = (((index - count / 2 - 1) % 9) + 9) % 9;
      if (layout === "extends" && depth > 0 && index > 0)
        header.push(...(header.length > 0 ? [] : ["name: Child"]), `extends: persona-${index - 1}`);
      write(
        `${path}/profile.md`,
        (header.length > 0 ? `---\n${header.join("\n")}\n---\n` : "") + prose(name),
      );
      for (const file of ["SOUL.md", "AGENTS.md"]) write(`${path}/${file}`, prose(name));
      if (index % 10 === 0) write(`${path}/avatar.png`, ICON);
      return path;
    });
    const entries = paths.map(
      (path, index) => `    persona-${index}:\n      persona: ${path}\n      env:\n        BRAND: acme\n`,
    );
    const catalog =
      layout === "explicit"
        ? `  entries:\n${entries.join("")}`
        : `  roots: ["${layout === "star" ? "agents/*" : "agents"}"]\n`;
    write(".po/profiles.yaml", `profiles:\n${catalog}`);
    return { folders: paths.map((path) => join(cwd, path)), name: `persona-${count / 2}` };
  });
}

/** Examples with 2 KiB bodies, in the personal library. */
export function examples(count: number): Workspace {
  return workspace(`examples-${count}`, (write, cwd) => {
    const folders = Array.from({ length: count }, (_, index) => {
      const id = `example-${index}`;
      const path = `../home/.po/prefills/${id}`;
      write(
        `${path}/profile.json`,
        JSON.stringify(
          { schemaVersion: 1, id, name: `Example ${index}`, description: "An example" },
          null,
          2,
        ),
      );
      for (const file of ["user.md", "assistant.md"]) write(`${path}/${file}`, prose(id));
      return join(cwd, path);
    });
    return { folders, name: `example-${count / 2}` };
  });
}

/** Model profiles in the personal folder. */
export function models(count: number): Workspace {
  return workspace(`models-${count}`, (write, cwd) => {
    for (let index = 0; index < count; index += 1) {
      write(
        `../home/.po/models/${index}.yaml`,
        `id: model-${index}\nbackend: openai\nmodel: some-model\ntemperature: 0.5\n`,
      );
    }
    return { folders: [join(cwd, "../home/.po/models")], name: `model-${count / 2}` };
  });
}
