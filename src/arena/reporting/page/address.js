// The page's state in its address: the filters and the open game, as in #player=ada&game=12.

export const readAddress = () => new URLSearchParams(location.hash.slice(1));

/**
 * The present address with these fields changed. An empty one is left out.
 * @param {Record<string, string>} changes
 */
export function addressWith(changes) {
  const fields = Object.entries({ ...Object.fromEntries(readAddress()), ...changes });
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

/**
 * Changes the address, and has the page follow it.
 * @param {Record<string, string>} changes
 * @param {boolean} [isStep] Whether Back returns from it.
 */
export function navigate(changes, isStep = false) {
  if (isStep) history.pushState({ isStep }, "", addressWith(changes));
  else history.replaceState(history.state, "", addressWith(changes));
  dispatchEvent(new Event("hashchange"));
}

/** Takes the open game out of the address, and leaves no step for it in the history. */
export function leaveGame() {
  if (!readAddress().has("game")) return;
  if (history.state?.isStep) history.back();
  else navigate({ game: "" });
}
