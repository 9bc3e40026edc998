import type { Destination, ModelProfile } from "@po-profiles/fallback-precedence";
import type { Environment } from "@po-profiles/profile-config";
import type { Reply } from "../reply.ts";
import type { PreparedRequest } from "../request.ts";

/** What one event adds to the reply. */
export interface ReplyPart extends Partial<Pick<Reply, "text" | "usage">> {
  /** Says that the text is whole, or with `error` that the server gave up on it. */
  readonly finishReason?: Reply["finishReason"] | "error";
  /** Nothing follows this event. */
  readonly isLast?: boolean;
}

/** The body to send in place of one that was refused for this reason, or null if it would not help. */
export type Amendment = (body: object, reason: string) => object | null;

/** How one backend's API spells a request and its streamed reply. */
export interface WireFormat {
  /** What is appended to the base URL. */
  readonly path: string;
  /** How a base URL of this API usually ends, for a hint. */
  readonly baseUrlAdvice: string;
  /** With the content type and the user agent, these are all the headers that we send. */
  headers(model: ModelProfile, destination: Destination, env: Environment): Record<string, string>;
  body(request: PreparedRequest): object;
  /** Each is used at most once in a call. None may drop a setting of the user's. */
  readonly amendments: readonly Amendment[];
  /** Whether `[DONE]` is the last event of a reply. */
  readonly endsWithDone: boolean;
  /** A reader for the events of one reply. Servers leave out what they have nothing to say about. */
  eventReader(): (event: object) => ReplyPart;
}
