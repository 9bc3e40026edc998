import { codeOf, link } from "@po-profiles/testing";
import { describe, expect, it } from "vitest";
import { authoringOver } from "./authoring.fixture.ts";
import { defaultModel, setDefaultModel } from "./default-model.ts";

const FILE = "home/.po/config.yaml";

describe("the default model profile", () => {
  it.each([
    [undefined, "run:\n  modelProfile: local\n"],
    ["# Mine\ntoken: !env TOKEN", "# Mine\ntoken: !env TOKEN\nrun:\n  modelProfile: local\n"],
    ["run:\n  # Why\n  modelProfile: old # Note\n", "run:\n  # Why\n  modelProfile: local # Note\n"],
    ["\ufeffrun:\r\n  other: 1\r\n", "\ufeffrun:\r\n  modelProfile: local\r\n  other: 1\r\n"],
    ["run:\n", "run: { modelProfile: local }\n"],
  ])("is set in %j, and nothing else changes", async (before, after) => {
    const { tree, options } = authoringOver(before === undefined ? {} : { [FILE]: before });
    await setDefaultModel("local", options);
    expect([tree.read(FILE), await defaultModel(options)]).toEqual([after, "local"]);
  });

  it("can be cleared, and an id that looks like a number stays text", async () => {
    const { options } = authoringOver();
    await setDefaultModel("4.1", options);
    expect(await defaultModel(options)).toBe("4.1");
    await setDefaultModel(null, options);
    expect(await defaultModel(options)).toBeNull();
  });

  it("is never a repository's", async () => {
    const { options } = authoringOver({ "repo/.po/config.yaml": "run: { modelProfile: theirs }" });
    expect(await defaultModel(options)).toBeNull();
  });

  it("is written through a dotfile link", async () => {
    const { tree, options } = authoringOver({
      "dotfiles/profiles.yaml": "",
      "dotfiles/config.yaml": "",
      "home/.po/profiles.yaml": link("/dotfiles/profiles.yaml"),
      [FILE]: link("/dotfiles/config.yaml"),
    });
    await setDefaultModel("local", options);
    expect(tree.read("dotfiles/config.yaml")).toContain("modelProfile: local");
  });

  it("leaves a host's own run key alone", async () => {
    const { tree, options } = authoringOver({ [FILE]: "run: npm start\n" });
    expect(await defaultModel(options)).toBeNull();
    expect(await codeOf(setDefaultModel("local", options))).toBe("write-failed");
    expect(tree.read(FILE)).toBe("run: npm start\n");
  });
});
