import { Fault } from "@po-profiles/profile-diagnostics";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** UTF-8 as text, without its byte order mark. Null where the bytes are not UTF-8. */
export function decodeUtf8(bytes: Uint8Array): string | null {
  try {
    return utf8.decode(bytes);
  } catch {
    return null;
  }
}

/** A file that a person typed, as text. UTF-16 can pass for UTF-8, but its NULs give it away. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const text = decodeUtf8(bytes);
  if (text !== null && !text.includes("\0")) return text;
  throw new Fault("invalid", { file, message: "the file is not UTF-8 text", hint: "save it as UTF-8" });
}
