import { placesIn, realTree } from "@po-profiles/testing";
import { expect, it } from "vitest";
import { userFolder } from "./user-folders.ts";
import { openPlaces } from "./workspace.ts";

it.each([
  ["linux", ".local/state", ".local/share"],
  ["darwin", "Library/Application Support", "Library/Application Support"],
  ["win32", "AppData/Local", "AppData/Local"],
])("uses the usual folders of %s, unless an XDG variable names a whole path", (platform, state, data) => {
  const tree = realTree();
  const foldersWith = (env) =>
    ["state", "data"].map((kind) => userFolder(openPlaces({ ...placesIn(tree), env }), kind, platform));
  expect(foldersWith({ XDG_STATE_HOME: "relative" })).toEqual(
    [`home/${state}/po`, `home/${data}/po`].map(tree.path),
  );
  expect(foldersWith({ XDG_STATE_HOME: tree.path("s"), XDG_DATA_HOME: tree.path("d") })).toEqual(
    ["s/po", "d/po"].map(tree.path),
  );
});
