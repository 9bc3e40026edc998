import { cancellation } from "@po-profiles/profile-diagnostics";

const SLICE_MS = 4;

/** Cuts a long run of synchronous reads into slices, so that the event loop turns and an abort is seen. */
export class Pacer {
  readonly #signal: AbortSignal | undefined;
  #sliceEnd = Date.now() + SLICE_MS;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  async each<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
    for (const item of items) {
      if (Date.now() >= this.#sliceEnd) await this.pause();
      visit(item);
    }
  }

  /** The same for a visit that is awaited. It may never wait for I/O, so it needs the slices as much. */
  async eachAsync<T>(items: Iterable<T>, visit: (item: T) => Promise<unknown>): Promise<void> {
    for (const item of items) {
      if (Date.now() >= this.#sliceEnd) await this.pause();
      await visit(item);
    }
  }

  /** How a call of an application's own code ends. It may never end, so an abort throws `cancelled` meanwhile. */
  async settle<T>(call: () => T | PromiseLike<T>): Promise<PromiseSettledResult<T>> {
    const signal = this.#signal;
    if (signal?.aborted) throw cancellation();
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(cancellation());
      signal?.addEventListener("abort", abort);
      void Promise.allSettled([(async (): Promise<T> => call())()]).then(([outcome]) => {
        signal?.removeEventListener("abort", abort);
        resolve(outcome);
      });
    });
  }

  /** Lets other work run if this slice is used up, and throws `cancelled` after an abort. */
  async pause(): Promise<void> {
    if (Date.now() >= this.#sliceEnd) {
      await new Promise((resume) => setImmediate(resume));
      this.#sliceEnd = Date.now() + SLICE_MS;
    }
    if (this.#signal?.aborted) throw cancellation();
  }
}
