const PLACEHOLDER = /^\$\{secrets\.(\w+)\}$/;

/**
 * The `fill` tool of a browser agent. The model chooses the field and the text, and never the origin.
 *
 * @param {import("po-profiles").Session} session
 * @param {import("playwright-core").Locator} locator
 * @param {string} text Plain text, or a placeholder such as `${secrets.PASSWORD}`.
 */
export async function fillField(session, locator, text) {
  const alias = PLACEHOLDER.exec(text)?.[1];
  if (alias === undefined) return locator.fill(text);

  // A locator would find the field again in whatever page the frame shows by then. A handle dies with its
  // document, so once it is taken, a navigation can only make the fill fail.
  const field = await locator.elementHandle();
  try {
    // The browser reports this URL. A script in the page could lie about it.
    const { origin } = new URL((await field.ownerFrame()).url());
    await field.evaluate(setValue, await session.resolveSecret(alias, { origin }));
  } finally {
    await field.dispose();
  }
}

/**
 * Runs in the field's document. Playwright's `fill` would type into whichever frame has the focus by then, and
 * quote the value in its errors.
 *
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function setValue(input, value) {
  // The prototype's setter, since frameworks such as React ignore a change made through the element's own.
  Reflect.set(HTMLInputElement.prototype, "value", value, input);
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
}
