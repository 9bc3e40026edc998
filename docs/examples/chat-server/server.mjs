import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { page } from "./shipped.mjs";
import { openTenants } from "./tenants.mjs";

const MAX_BODY_BYTES = 1024 * 1024;
const MAX_LISTED = 20;
const STATUS_OF = {
  "profile-not-found": 404,
  "invalid-option": 400,
  "provider-error": 502,
  "timed-out": 504,
};

const { PORT = 3000, CHAT_TENANTS = "tenants", CHAT_MODELS } = process.env;
const tenants = await openTenants(CHAT_TENANTS, CHAT_MODELS);

const server = createServer((request, response) => {
  route(request, response).catch((error) => {
    if (error.code === "cancelled") return;
    console.error(error.message);
    // Half a reply must not look whole. The message is for the operator, and the visitor gets only the code.
    if (response.headersSent) response.destroy();
    else refuse(response, STATUS_OF[error.code] ?? 500, error.code);
  });
});
server.listen(PORT, "127.0.0.1", () => {
  for (const name of tenants.keys()) console.log(`http://127.0.0.1:${server.address().port}/${name}/`);
});

async function route(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  const [, name, action] = pathname.split("/");
  // A real server would take the tenant from the visitor's login.
  const tenant = tenants.get(name);
  switch (tenant && `${request.method} ${action}`) {
    case "GET ":
      return response.setHeader("content-type", "text/html; charset=utf-8").end(page);
    case "GET personas":
      return sendJson(response, await pick(tenant, searchParams.get("q") ?? ""));
    case "POST chat":
      return chat(tenant, request, response);
    default:
      return refuse(response, 404, "not-found");
  }
}

/** The best matches, each with its avatar. A persona's text stays on the server. */
async function pick(tenant, words) {
  const { personas } = await tenant.find(words);
  return Promise.all(
    personas.slice(0, MAX_LISTED).map(async ({ selector, displayName, description }) => {
      const { persona } = await tenant.inspectPersona({ profile: selector });
      return { selector, displayName, description, icon: persona.icon };
    }),
  );
}

async function chat(tenant, request, response) {
  // A page of another site cannot send this type without asking first.
  if (request.headers["content-type"] !== "application/json") return refuse(response, 415, "not-json");
  if (!(request.headers["content-length"] <= MAX_BODY_BYTES)) return refuse(response, 413, "too-large");
  const body = await json(request).catch(() => null);
  if (typeof body?.persona !== "string") return refuse(response, 400, "no-persona");

  const visitor = new AbortController();
  response.on("close", () => visitor.abort());
  response
    .setHeader("content-type", "text/plain; charset=utf-8")
    .setHeader("x-content-type-options", "nosniff");
  await tenant.run({
    profile: body.persona,
    // Named here, so that no tenant's persona chooses the model.
    modelProfile: "chat",
    prompt: { text: body.text, history: body.history },
    onText: (piece) => response.write(piece),
    signal: visitor.signal,
  });
  response.end();
}

function refuse(response, status, error = "failed") {
  response.statusCode = status;
  sendJson(response, { error });
}

function sendJson(response, value) {
  response.setHeader("content-type", "application/json").end(JSON.stringify(value));
}
