// A question before something that ends or deletes a game.

import { byId, typed } from "./dom.js";

const dialog = typed("question", HTMLDialogElement);

/**
 * Whether the answer is `verb`. Anything else that closes the dialog is a no.
 * @param {string} question
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(question, verb) {
  byId("question-text").textContent = question;
  byId("question-yes").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }),
  );
}
