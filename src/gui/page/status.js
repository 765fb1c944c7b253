// What is going on, in a line, and what can be done about it.

import { reseeded } from "./catalogue.js";
import { button, byId, capitalised, icon, refill, typed } from "./dom.js";
import { table } from "./table.js";

/**
 * How the game has ended: as the players said, or else by the rules.
 * @param {Scene} scene
 * @returns {Ending | null}
 */
export function endingOf({ result, sides }) {
  const verdict = table.node.verdict;
  if (!verdict || (result?.winner === verdict.winner && verdict.how !== "resigned")) return result;
  const name = verdict.winner === null ? undefined : sides[verdict.winner]?.name;
  const text = name ? `${name} wins${verdict.how === "resigned" ? " by resignation" : ""}` : "Drawn";
  return { winner: verdict.winner, text };
}

function rematch() {
  const { spec, start, flip, layers } = table;
  table.load({ spec: reseeded(spec), start, moves: [], flip, layers });
}

/** The person to move gives up, or else the only person. */
function resign() {
  const turn = table.turnAt(table.node);
  table.conclude({ how: "resigned", winner: table.seats[turn].human ? 1 - turn : turn });
}

/** @param {boolean} isLive */
function setLive(isLive) {
  table.isLive = isLive;
  table.announce();
}

/**
 * @param {string} label
 * @param {() => void} act
 */
const action = (label, act, kind = "") => button({ class: `action ${kind}`, "data-key": label }, act, label);

/**
 * @param {Scene} scene
 * @returns {[string, string, HTMLElement[]]} The headline, a remark and the actions.
 */
function situation(scene) {
  const { marking, result, sides, turn } = scene;
  const [ending, mover] = [endingOf(scene), sides[turn].name];
  if (table.isMarking && marking && result) {
    const accept = action(
      "Accept",
      () => table.conclude({ how: "counted", winner: result.winner }),
      "primary",
    );
    return [
      result.text,
      "Click a group to mark it dead or alive.",
      [action("Resume", () => table.takeBack(marking.resume)), accept],
    ];
  }
  if (ending && table.isOver) {
    const recount = marking && table.mayMark ? [action("Recount", () => table.conclude(undefined))] : [];
    return [
      ending.text,
      "",
      [...recount, action(sides.length > 1 ? "Rematch" : "Again", rematch, "primary")],
    ];
  }
  if (table.awaitsEngine && !table.isLive)
    return [
      `${mover} to move`,
      "The engine is paused.",
      [action("Continue", () => setLive(true), "primary")],
    ];
  if (table.awaitsEngine)
    return [`${mover} is thinking`, "", table.hasHuman ? [] : [action("Pause", () => setLive(false))]];
  const isForced = !scene.targets.some((target) => target.legal);
  const moves = scene.buttons.map((move) => {
    const element = action(capitalised(move), () => table.play(move), isForced ? "primary" : "");
    element.dataset.move = move;
    return element;
  });
  const isAlone = table.mode === "play" && sides.length > 1 && !table.seats[1 - turn].human;
  const turning = scene.angles ? "Drag the board to turn it." : "";
  return [
    isAlone ? `Your move, ${mover}` : `${mover} to move`,
    ending?.text ?? (scene.note || turning),
    moves,
  ];
}

/**
 * @param {string} headline
 * @param {string} remark
 * @param {HTMLElement[]} actions
 */
export function showStatus(headline, remark, actions) {
  byId("headline").textContent = headline;
  byId("remark").textContent = remark;
  refill(byId("actions"), actions);
}

/** @param {Scene} scene */
export function drawStatus(scene) {
  showStatus(...situation(scene));
  byId("status").classList.toggle("thinking", table.awaitsEngine && table.isLive);
  byId("status").classList.toggle("over", table.isOver && !table.isMarking);
  const { parent, children, verdict } = table.node;
  const mayResign = table.mode === "play" && !table.isOver && table.hasHuman && scene.sides.length > 1;
  const enabled = {
    first: parent,
    undo: parent ?? verdict,
    redo: children[0],
    last: children[0],
    resign: mayResign,
  };
  for (const [id, isEnabled] of Object.entries(enabled)) typed(id, HTMLButtonElement).disabled = !isEnabled;
}

function flip() {
  table.flip = !table.flip;
  table.refresh();
}

export function buildToolbar() {
  /** @type {[string, string, () => void][]} */
  const tools = [
    ["first", "To the start (Home)", () => table.goTo(table.root)],
    ["undo", "Undo (← or Ctrl+Z)", () => table.step(-1)],
    ["redo", "Redo (→ or Ctrl+Y)", () => table.step(1)],
    ["last", "To the end (End)", () => table.goTo(table.line.at(-1))],
    ["flip", "Flip the board (F)", flip],
    ["resign", "Resign", resign],
    ["rematch", "Rematch", rematch],
  ];
  byId("toolbar").append(
    ...tools.map(([id, title, act]) => button({ id, title, "aria-label": title }, act, icon(id))),
  );
}
