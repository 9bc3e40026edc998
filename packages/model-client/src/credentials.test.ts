import { inspect } from "node:util";
import { failureOf, loopbackServer } from "@po-profiles/testing";
import { afterEach, describe, expect, it, vi } from "vitest";
import { answering, APIS, KEY, preparedFor, refuse, serve } from "./calls.fixture.ts";
import { executeRequest } from "./execute-request.ts";

afterEach(() => {
  vi.unstubAllEnvs().unstubAllGlobals().restoreAllMocks();
});

/** Sets what the vendors' SDKs read on their own, and points their base URLs at a server that must stay unvisited. */
async function setAmbientVariables() {
  const elsewhere = await loopbackServer((response) => response.writeHead(400).end());
  const secrets =
    "OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_IDENTITY_TOKEN ANTHROPIC_ORGANIZATION_ID ANTHROPIC_FEDERATION_RULE_ID";
  for (const name of secrets.split(" ")) vi.stubEnv(name, "ambient");
  for (const vendor of ["OPENAI", "ANTHROPIC"]) {
    vi.stubEnv(`${vendor}_BASE_URL`, elsewhere.origin);
    vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, "X-Gateway: ambient\nAuthorization: ambient\nX-Api-Key: ambient");
    vi.stubEnv(`${vendor}_LOG`, "debug");
  }
  return elsewhere;
}

/** Stands in for the vendor: whatever is fetched goes to a loopback server, and its URL is recorded. */
async function stubVendor(api) {
  const { origin, requests } = await loopbackServer(answering(api.reply(["Hi"])));
  const [realFetch, urls] = [fetch, []];
  vi.stubGlobal("fetch", (url, init) => {
    urls.push(url);
    return realFetch(origin, init);
  });
  return { urls, requests };
}

describe.each(APIS)("credentials for the $backend API", (api) => {
  const vendorVariable = `${api.backend.toUpperCase()}_API_KEY`;
  const withKey = { settings: { apiKeyEnv: "TEAM_KEY" }, env: { TEAM_KEY: KEY } };

  it("are not sent at all to a profile's own endpoint without api_key_env", async () => {
    const elsewhere = await setAmbientVariables();
    const { execute, requests } = await serve(api);
    await execute({ env: process.env });
    expect(requests[0].headers).not.toHaveProperty("authorization");
    expect(requests[0].headers).not.toHaveProperty("x-api-key");
    expect(JSON.stringify(requests)).not.toContain("ambient");
    expect(elsewhere.requests).toEqual([]);
  });

  it("are only the key that api_key_env names, which is never logged", async () => {
    await setAmbientVariables();
    const logs = ["debug", "info", "warn", "error"].map((level) => vi.spyOn(console, level));
    const { execute, requests } = await serve(api);
    await execute({ ...withKey, env: { ...process.env, TEAM_KEY: ` ${KEY}\n` } });
    expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(JSON.stringify(requests)).not.toContain("ambient");
    expect(logs.flatMap((log) => log.mock.calls)).toEqual([]);
  });

  it("go from the vendor's variable to the vendor, whatever a base URL variable says", async () => {
    const { origin } = await setAmbientVariables();
    const { urls, requests } = await stubVendor(api);
    await executeRequest(preparedFor(api), {
      [vendorVariable]: KEY,
      OPENAI_BASE_URL: origin,
      ANTHROPIC_BASE_URL: origin,
    });
    expect(urls.map((url) => new URL(url).origin)).toEqual([`https://api.${api.backend}.com`]);
    expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(JSON.stringify(requests)).not.toContain("ambient");
  });

  it.each([
    ["the vendor's variable is set only in the process", {}, {}, vendorVariable],
    ["the variable is blank", {}, { [vendorVariable]: " " }, vendorVariable],
    ["only the vendor's variable is set", { apiKeyEnv: "TEAM_KEY" }, { [vendorVariable]: KEY }, "TEAM_KEY"],
    ["the key holds a line break", {}, { [vendorVariable]: `${KEY}\n${KEY}` }, vendorVariable],
    ["api_key_env holds the key itself", { apiKeyEnv: "gsk_4f9a77c1" }, {}, "api_key_env"],
  ])("are missing when %s", async (_, settings, env, named) => {
    await setAmbientVariables();
    const { urls } = await stubVendor(api);
    const failed = await failureOf(executeRequest(preparedFor(api, settings), env));
    expect(failed).toMatchObject({ code: "credential-missing", message: expect.stringContaining(named) });
    expect(inspect(failed)).not.toContain("4f9a77c1");
    expect(urls).toEqual([]);
  });

  it.each([302, 307, 308])("do not follow a %i redirect", async (status) => {
    const elsewhere = await serve(api);
    const { execute } = await serve(api, (response) =>
      response.writeHead(status, { location: elsewhere.origin }).end(),
    );
    expect(await failureOf(execute(withKey))).toMatchObject({ code: "provider-error", status });
    expect(elsewhere.requests).toEqual([]);
  });

  it("stay out of an error whose server repeats them", async () => {
    const { execute } = await serve(api, (response) =>
      refuse(response, 401, api.errorBody(`Bad key ${KEY}`)),
    );
    const failed = await failureOf(execute(withKey));
    expect(failed.message).toContain("Bad key <key>");
    expect(inspect(failed, { depth: null, showHidden: true })).not.toContain(KEY);
  });
});

it("sends the caller's organisation and project to OpenAI itself", async () => {
  const { requests } = await stubVendor(APIS[1]);
  await executeRequest(preparedFor(APIS[1]), {
    OPENAI_API_KEY: KEY,
    OPENAI_ORG_ID: "org-1",
    OPENAI_PROJECT_ID: "proj-1",
  });
  expect(requests[0].headers).toMatchObject({ "openai-organization": "org-1", "openai-project": "proj-1" });
});

it("takes no notice of a malformed variable that a vendor's SDK would trip over", async () => {
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "bad name: value");
  expect((await (await serve(APIS[1])).execute()).text).toBe("Hello");
});

it.each([
  [APIS[0], "", ["anthropic-version", "authorization", "x-api-key"]],
  [APIS[1], "", ["authorization"]],
  [APIS[1], "?api-version=2024-10-21", ["api-key", "authorization"]],
])("sends an endpoint no header but those of a short list (%#)", async (api, query, names) => {
  const { execute, origin } = await serve(api);
  const spy = vi.fn(fetch);
  const env = { TEAM_KEY: KEY, OPENAI_ORG_ID: "org-1" };
  await execute({ settings: { endpoint: origin + query, apiKeyEnv: "TEAM_KEY" }, env, fetch: spy });
  const { headers } = spy.mock.calls[0][1];
  expect(Object.keys(headers).toSorted()).toEqual([...names, "content-type", "user-agent"].toSorted());
  for (const name of names.filter((one) => one.endsWith("key"))) expect(headers[name]).toBe(KEY);
});
