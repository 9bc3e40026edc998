import { isAbsolute } from "node:path";
import { attempt, Fault, type Report, warning } from "@po-profiles/profile-diagnostics";
import type { PersonaContent } from "./read-persona-folder.ts";

const MAX_ENCODED = 256 * 1024;
const TOO_LARGE = ["is larger than the limit of 256 KiB once encoded", "use an image under 190 KiB"] as const;

// SVG is left out on purpose: it can run script where it is shown.
const SIGNATURES: readonly (readonly [type: string, signature: RegExp])[] = [
  ["image/png", /^\x89PNG\r\n\x1a\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF[^]{4}WEBP/],
];

/** The icon as a `data:` URL. One that cannot be used is dropped with a warning, and never fails the persona. */
export function loadIcon({ source, header, locate }: PersonaContent, report: Report): string | null {
  const { icon } = header;
  if (icon === undefined) return null;
  const drop = (cause: string, hint: string): null => {
    report.add([
      warning("icon-dropped", { ...locate(["icon"]), message: `the icon ${cause}, so it is dropped`, hint }),
    ]);
    return null;
  };
  if (isAbsolute(icon)) return drop("has an absolute path", "put the image beside profile.md");

  const target = source.entries.find(({ name }) => name === icon) ?? icon;
  const bytes = attempt(() => source.folder.read(target, { limit: (MAX_ENCODED / 4) * 3 }));
  if (bytes instanceof Fault) {
    return bytes.reason === "too-large"
      ? drop(...TOO_LARGE)
      : drop(bytes.message, "put the image beside profile.md");
  }
  const image = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const start = image.toString("latin1", 0, 12);
  const type = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  if (type === undefined) return drop("is not a PNG, JPEG, GIF or WebP image", "convert it to one of those");
  const url = `data:${type};base64,${image.toString("base64")}`;
  return url.length > MAX_ENCODED ? drop(...TOO_LARGE) : url;
}
