// What a scene offers beside its moves: layers, tours, and a pad of arrows.

import { button, byId, html, icon, refill } from "./dom.js";
import { table } from "./table.js";
import { playTour } from "./tour.js";

/** @param {Offer} layer */
function layerSwitch({ name, label }) {
  const isOn = table.layers.includes(name);
  const toggle = () => {
    table.layers = isOn ? table.layers.filter((other) => other !== name) : [...table.layers, name];
    table.refresh();
  };
  return button(
    { class: "chip", "data-repeats": true, "aria-pressed": String(isOn), "data-key": name },
    toggle,
    icon(isOn ? "check" : "plus"),
    label,
  );
}

/** @param {Offer[]} tours */
function tourMenu(tours) {
  const choices = tours.map(({ name, label }) => html("option", { value: name }, label));
  const menu = html(
    "select",
    { class: "chip", id: "tours", "aria-label": "Watch", "data-key": "tours" },
    html("option", { value: "" }, "Watch…"),
    ...choices,
  );
  menu.addEventListener("change", () =>
    menu.value ? playTour(menu.value, menu.selectedOptions[0].text) : table.refresh(),
  );
  return menu;
}

/** @param {Target} target */
function arrowButton({ move, arrow: [right, down] = [0, 0] }) {
  const sign = icon("arrow");
  sign.style.rotate = `${Math.atan2(down, right)}rad`;
  const element = button(
    { "aria-label": `Step ${move}`, "data-key": move, "data-repeats": true },
    () => table.play(move),
    sign,
  );
  Object.assign(element.style, { gridArea: `${down + 2} / ${right + 2}`, order: 3 * right + down });
  return element;
}

/** @param {Scene} scene */
export function drawExtras({ layers, tours, targets }) {
  refill(byId("layers"), [...layers.map(layerSwitch), ...(tours.length > 0 ? [tourMenu(tours)] : [])]);
  refill(byId("pad"), targets.filter((target) => target.arrow).map(arrowButton));
}
