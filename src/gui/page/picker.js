// The dialog that starts a game: which one, on what board, and against whom.

import { catalogue, entryOf, presetOf, reseeded } from "./catalogue.js";
import { chosenControl, clockFields } from "./clock.js";
import { button, byId, capitalised, dropFocus, html, refill, typed } from "./dom.js";
import { Form } from "./form.js";
import { mayClearTable } from "./leaving.js";
import { newSeat } from "./seats.js";
import { remember, settings } from "./settings.js";
import { drawPicture } from "./shapes.js";
import { rules, table } from "./table.js";
import { reason } from "./toast.js";

const TYPING_MS = 200;
/** Under the socket's limit, so that a huge file gets a reason rather than a broken connection. */
const LONGEST_SPEC = 1 << 20;
const dialog = typed("picker", HTMLDialogElement);
const level = typed("picker-level", HTMLInputElement);

/** Each game's form, which keeps what was entered while the dialog is open. @type {Map<GameEntry, Form>} */
const forms = new Map();
let readForm = () => catalogue.usual;
/** Which sides people play. */
let humans = [true, false];
let timer = 0;
/** Calls off a start that still waits for the server. */
let starting = new AbortController();

/** @param {Scene} scene */
function drawSeating({ sides }) {
  /** @type {[string, boolean[]][]} */
  const alone = [
    ["Play", [true, false]],
    ["Watch", [false, false]],
  ];
  /** @type {typeof alone} */
  const together = [
    [`As ${sides[0].name}`, [true, false]],
    [`As ${sides[1]?.name}`, [false, true]],
    ["Two people", [true, true]],
    ["Watch", [false, false]],
  ];
  const seatings = sides.length === 1 ? alone : together;
  if (!seatings.some(([, seating]) => String(seating) === String(humans))) humans = [true, false];
  const choice = (/** @type {typeof alone[0]} */ [label, seating]) => {
    const input = html("input", {
      type: "radio",
      name: "seating",
      checked: String(seating) === String(humans),
      "data-key": label,
    });
    input.addEventListener("change", () => {
      humans = seating;
      showLevel(sides.length);
    });
    return html("label", {}, input, label);
  };
  refill(byId("seating"), seatings.map(choice));
  showLevel(sides.length);
}

/** @param {number} sides */
function showLevel(sides) {
  level.disabled = humans.slice(0, sides).every(Boolean);
}

/** Shows the board that the form describes, or why there is none. Gives its spec if there is. */
async function preview() {
  const spec = readForm();
  for (const chip of byId("presets").children)
    chip.setAttribute("aria-pressed", String(chip.textContent === presetOf(spec)?.title));
  try {
    if (spec.length > LONGEST_SPEC) throw new Error("the file is too large for the browser");
    const scene = await rules.scene({ spec, start: null, moves: [] });
    if (spec !== readForm()) return undefined;
    byId("sample").replaceChildren(drawPicture(scene));
    byId("picker-error").textContent = "";
    dialog.classList.toggle("generates", scene.generates);
    drawSeating(scene);
    byId("clock-fields").hidden = scene.sides.length < 2;
    return spec;
  } catch (error) {
    if (spec === readForm()) byId("picker-error").textContent = capitalised(reason(error));
    return undefined;
  }
}

/** @param {string} spec */
function select(spec) {
  const entry = entryOf(spec);
  const form = forms.get(entry) ?? new Form(entry, reseeded(spec));
  forms.set(entry, form);
  for (const card of byId("gallery").children)
    card.setAttribute("aria-pressed", String(card.getAttribute("data-game") === entry.name));
  byId("picked-title").textContent = entry.presets[0].title;
  byId("picked-summary").textContent = `${capitalised(entry.summary)}.`;
  const chip = (/** @type {GameEntry["presets"][0]} */ preset) =>
    button(
      { class: "chip", "data-key": preset.spec },
      () => {
        form.applyPreset(reseeded(preset.spec));
        preview();
      },
      preset.title,
    );
  refill(byId("presets"), entry.presets.length > 1 ? entry.presets.map(chip) : []);
  byId("parameters").replaceChildren(...form.elements);
  readForm = () => form.spec;
  preview();
}

async function start() {
  starting.abort();
  starting = new AbortController();
  const { signal } = starting;
  const spec = await preview();
  if (!spec || signal.aborted) return;
  const hasClock = byId("clock-fields").hidden || clockFields.every((field) => field.reportValidity());
  if (!hasClock || !(await mayClearTable())) return;
  remember({ level: Number(level.value) });
  const mode = table.mode === "tournament" ? table.mode : "play";
  const seats = humans.map(newSeat);
  await table.load({ spec, start: null, moves: [], seats, mode, control: chosenControl() }, signal);
  if (signal.aborted) return;
  dialog.close();
  dropFocus();
}

export function openPicker() {
  if (byId("gallery").children.length === 0) {
    const card = (/** @type {GameEntry} */ { name, poster, presets: [{ title, spec }] }) =>
      button({ "data-game": name }, () => select(spec), drawPicture(poster), html("span", {}, title));
    byId("gallery").append(...catalogue.games.map(card));
  }
  humans = table.seats.map((seat) => seat.human);
  byId("picker-level-value").textContent = level.value = String(settings.level);
  forms.clear();
  select(table.spec || catalogue.usual);
  dialog.showModal();
}

/**
 * Enter starts the game, except where it has a job of its own: in a text, or on a button not yet chosen.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  const hasOwnJob =
    event.target instanceof Element && event.target.matches('textarea, button:not([aria-pressed="true"])');
  if (event.key !== "Enter" || (hasOwnJob && !event.ctrlKey && !event.metaKey)) return;
  event.preventDefault();
  start();
}

export function watchPicker() {
  dialog.addEventListener("keydown", onKey);
  dialog.addEventListener("close", () => starting.abort());
  // After a click on a game or a preset, Enter starts it.
  for (const id of ["gallery", "presets"])
    byId(id).addEventListener("click", (event) => event.detail > 0 && byId("start").focus());
  byId("pick").addEventListener("click", openPicker);
  byId("start").addEventListener("click", start);
  level.addEventListener("input", () => (byId("picker-level-value").textContent = level.value));
  byId("parameters").addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_MS);
  });
}
