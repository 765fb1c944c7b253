// Preferences that outlast a game, kept in the browser.

const KEY = "anyply";

export const settings = {
  theme: "",
  delay: 500,
  thinking: 1000,
  analysis: false,
  /** @type {ReviewEffort} */
  review: { limit: "", amount: 0 },
  level: 5,
  clock: ["", "5", "3", "3"],
};

try {
  Object.assign(settings, JSON.parse(localStorage.getItem(KEY) ?? "{}"));
} catch {
  // Without storage the defaults hold.
}

/** @param {Partial<typeof settings>} changes */
export function remember(changes) {
  Object.assign(settings, changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(settings));
  } catch {
    // They then last as long as the page.
  }
}
