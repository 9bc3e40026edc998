import crypto from "node:crypto";

/** SHA-256, in hexadecimal. */
export function digestOf(content: string | Uint8Array): string {
  return crypto.hash("sha256", content);
}

/** The digest of the parts as if they were joined. */
export function digestOfParts(parts: readonly string[], separator: string): string {
  const hash = crypto.createHash("sha256");
  for (const [index, part] of parts.entries()) hash.update(index === 0 ? "" : separator).update(part);
  return hash.digest("hex");
}
