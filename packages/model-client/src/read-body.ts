import { silence } from "./call-failures.ts";

export const MAX_ERROR_CHARACTERS = 64 * 1024;
const MAX_ERROR_WAIT_MS = 1000;

/** A response's text as it arrives. It ends quietly where the connection breaks, and the reader judges what it got. */
export class BodyText implements AsyncIterable<string> {
  readonly #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** Whether `endAfter` ended it. */
  isLate = false;

  constructor(response: Response) {
    this.#reader = response.body?.getReader();
  }

  /** Stops waiting for more after this long. Only the first call counts. */
  endAfter(milliseconds: number): void {
    this.#timer ??= setTimeout(() => {
      this.isLate = true;
      this.#hangUp();
    }, milliseconds);
  }

  async *[Symbol.asyncIterator](): AsyncIterator<string> {
    const decoder = new TextDecoder();
    try {
      for (let read = await this.#reader?.read(); read?.value; read = await this.#reader?.read())
        yield decoder.decode(read.value, { stream: true });
    } catch (thrown) {
      const silent = silence(thrown);
      if (silent) throw silent;
    } finally {
      clearTimeout(this.#timer);
      this.#hangUp();
    }
  }

  #hangUp(): void {
    // It fails only where the connection is already gone.
    this.#reader?.cancel().catch(() => undefined);
  }
}

/** The start of an error's body, which may be huge or never end. */
export async function readErrorBody(response: Response): Promise<{ text: string; isWhole: boolean }> {
  const body = new BodyText(response);
  body.endAfter(MAX_ERROR_WAIT_MS);
  let text = "";
  for await (const piece of body) {
    text += piece;
    if (text.length > MAX_ERROR_CHARACTERS)
      return { text: text.slice(0, MAX_ERROR_CHARACTERS), isWhole: false };
  }
  return { text, isWhole: !body.isLate };
}
