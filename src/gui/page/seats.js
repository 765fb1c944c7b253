// Who plays a side: a person, or an engine with its strategy and level.

import { capitalised } from "./dom.js";
import { settings } from "./settings.js";

/**
 * @param {boolean} human
 * @returns {Seat}
 */
export const newSeat = (human) => ({ human, strategy: "auto", level: settings.level });

/** @param {Seat} seat */
export function describeSeat(seat) {
  if (seat.human) return "Human";
  return `${seat.strategy === "auto" ? "Engine" : capitalised(seat.strategy)}, level ${seat.level}`;
}
