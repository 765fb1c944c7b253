// Who plays a side: a person, or an engine with its strategy and level.

import { capitalised } from "./dom.js";
import { settings } from "./settings.js";

export const FULL_STRENGTH = 20;

/**
 * @param {boolean} human
 * @returns {Seat}
 */
export const newSeat = (human) => ({ human, strategy: "auto", level: settings.level });

/** @param {Seat} seat */
export function describeSeat(seat) {
  if (seat.human) return "Human";
  const depth = seat.depth && `depth ${seat.depth}`;
  const level = !(depth && seat.level === FULL_STRENGTH) && `level ${seat.level}`;
  return `${seat.strategy === "auto" ? "Engine" : capitalised(seat.strategy)}, ${[level, depth].filter(Boolean).join(", ")}`;
}
