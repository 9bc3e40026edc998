import { isAbsolute } from "node:path";
import {
  attemptRead,
  type Diagnostic,
  Fault,
  orThrow,
  type Place,
  warning,
} from "@po-profiles/profile-diagnostics";

export interface Icon {
  readonly icon: string | null;
  readonly warnings: readonly Diagnostic[];
}

export const NO_ICON: Icon = { icon: null, warnings: [] };

const MAX_ENCODED = 256 * 1024;
const MAX_BYTES = (MAX_ENCODED / 4) * 3;
const TOO_LARGE = {
  message: "is larger than the limit of 256 KiB once encoded",
  hint: "use an image under 190 KiB",
};
const BESIDE = "put the image beside profile.md";

// SVG is left out on purpose: it can run script where it is shown.
const SIGNATURES: readonly (readonly [type: string, signature: RegExp])[] = [
  ["image/png", /^\x89PNG\r\n\x1a\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF[^]{4}WEBP/],
];

/** The icon that front matter names, through `read`, which stays inside the persona's folder. */
export function iconFromFile(path: string, read: (limit: number) => Uint8Array, place: () => Place): Icon {
  return orDropped(place, () => {
    if (isAbsolute(path)) throw new Fault("invalid", { message: "has an absolute path", hint: BESIDE });
    const reword = (fault: Fault): Fault =>
      fault.reason === "outside"
        ? fault
        : fault.with(fault.reason === "too-large" ? TOO_LARGE : { hint: BESIDE });
    return dataUrl(orThrow(() => read(MAX_BYTES), reword));
  });
}

/** An icon that is given as bytes or as a `data:` URL. The type that the URL states is not believed. */
export function iconFromValue(value: string | Uint8Array, place: () => Place): Icon {
  return orDropped(place, () => {
    if (typeof value !== "string") return dataUrl(value);
    const start = /^data:[^,]{0,100};base64,/.exec(value)?.[0];
    if (start) return dataUrl(Buffer.from(value.slice(start.length, 2 * MAX_ENCODED), "base64"));
    throw new Fault("invalid", {
      message: "is not a base64 data: URL",
      hint: "give such a URL, or the image's bytes",
    });
  });
}

/** An icon that cannot be used is dropped with a warning, and never fails the persona. */
function orDropped(place: () => Place, load: () => string): Icon {
  const icon = attemptRead(load);
  if (typeof icon === "string") return { icon, warnings: [] };
  const problem = { ...place(), message: `the icon ${icon.message}, so it is dropped`, hint: icon.hint };
  return { icon: null, warnings: [warning("icon-dropped", problem)] };
}

function dataUrl(bytes: Uint8Array): string {
  if (bytes.length > MAX_BYTES) throw new Fault("too-large", TOO_LARGE);
  const image = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const start = image.toString("latin1", 0, 12);
  const type = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  if (type === undefined)
    throw new Fault("invalid", {
      message: "is not a PNG, JPEG, GIF or WebP image",
      hint: "convert it to one of those",
    });
  const url = `data:${type};base64,${image.toString("base64")}`;
  if (url.length > MAX_ENCODED) throw new Fault("too-large", TOO_LARGE);
  return url;
}
