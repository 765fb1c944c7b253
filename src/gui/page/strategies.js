// The engine's strategies, in words.

import { catalogue } from "./catalogue.js";
import { html } from "./dom.js";

/** A few words for a menu, and a sentence. @type {Record<string, string[]>} */
const MEANINGS = {
  auto: ["the strongest", "The best player for this game. It plays perfectly once it can see to the end."],
  alphabeta: [
    "looks ahead",
    "Tries the moves and the replies, deeper and deeper, and judges where they lead.",
  ],
  mcts: ["plays games out", "Plays many random games from here, and picks the move that wins most often."],
  hybrid: ["a mix of those two", "Looks a few moves ahead, and judges each position by random games."],
  classic: ["a textbook player", "The simple program that a textbook would give for this game."],
  greedy: ["gains at once", "Takes the move that gains most at once, and ignores the reply."],
  random: ["any move", "Plays any legal move."],
};

/** @param {string} name */
export const explanationOf = (name) => MEANINGS[name]?.[1] ?? "";

/** @param {string} chosen */
export const strategyOptions = (chosen) =>
  catalogue.strategies.map((name) =>
    html(
      "option",
      { value: name, selected: name === chosen },
      [name, ...(MEANINGS[name]?.slice(0, 1) ?? [])].join(": "),
    ),
  );
