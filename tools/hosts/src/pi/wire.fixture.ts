import type { SeenRequest } from "@po-profiles/testing";

type Content = string | readonly { readonly text?: string }[] | null | undefined;

interface Body {
  readonly [field: string]: unknown;
  readonly system?: Content;
  readonly messages?: readonly { readonly role: string; readonly content: Content }[];
  readonly tools?: readonly { readonly name?: string; readonly function?: { readonly name: string } }[];
  readonly input?: Body["messages"];
}

export interface Sent {
  readonly url: string;
  readonly headers: SeenRequest["headers"];
  readonly body: Body;
  /** The names of the tools that are offered, sorted and with spaces between. */
  readonly tools: string;
  readonly system: string;
  /** The name in each `PERSONA-name`, wherever in the request it stands. */
  readonly personas: readonly string[];
  /** Each as `role: text`. */
  readonly turns: readonly string[];
}

/** A request in terms that are the same for each API. */
export function onTheWire({ url, headers, body: text }: SeenRequest): Sent {
  const body = JSON.parse(text) as Body;
  const messages = body.messages ?? body.input ?? [];
  const system = messages.filter(({ role }) => role === "system" || role === "developer");
  return {
    url,
    headers,
    body,
    tools: (body.tools ?? [])
      .map((tool) => tool.function?.name ?? tool.name)
      .sort()
      .join(" "),
    system: [body.system, ...system.map(({ content }) => content)].map(textOf).join(""),
    personas: text.match(/(?<=PERSONA-)\w+/g) ?? [],
    turns: messages
      .filter((one) => !system.includes(one))
      .map(({ role, content }) => `${role}: ${textOf(content)}`),
  };
}

function textOf(content: Content): string {
  return typeof content === "string" ? content : (content ?? []).map(({ text = "" }) => text).join("");
}
