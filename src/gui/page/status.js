// What is going on, in a line, and what can be done about it.

import { reseeded } from "./catalogue.js";
import { isClockRunning } from "./clock.js";
import { button, byId, capitalised, icon, refill, typed } from "./dom.js";
import { mayLeaveGames } from "./leaving.js";
import { confirmed } from "./question.js";
import { marginOf } from "./recorder.js";
import { counted } from "./score.js";
import { server } from "./server.js";
import { board } from "./stage.js";
import { rules, table } from "./table.js";
import { complain } from "./toast.js";

/** What follows "Red wins", by the first letter of a record's margin. @type {Record<string, string>} */
const MANNERS = { R: " by resignation", T: " on time", F: " by forfeit" };

/**
 * How the game has ended: as the players said, or else by the rules.
 * @param {Scene} scene
 * @returns {Ending | null}
 */
export function endingOf({ result, sides, unit }) {
  const { verdict } = table;
  if (!verdict || verdict.how === "counted") return result;
  const margin = marginOf(verdict) ?? "";
  const points = Number.parseFloat(margin.replace(",", "."));
  const manner =
    points > 0 ? ` by ${counted(points, unit)}` : (MANNERS[margin.charAt(0).toUpperCase()] ?? "");
  if (result?.winner === verdict.winner && !manner) return result;
  const name = verdict.winner === null ? undefined : sides[verdict.winner]?.name;
  return { winner: verdict.winner, text: name ? `${name} wins${manner}` : "Drawn" };
}

/** A game that has just ended needs no question, unless it holds unsaved work. */
async function rematch() {
  // The new game would wait for the server, and then replace one that has been played on.
  if (server.isLost) return;
  const isUnfinished = table.root.children.length > 0 && (!table.isOver || table.isMarking);
  const isSure = table.collection.isUnsaved
    ? await mayLeaveGames()
    : !isUnfinished || (await confirmed("Leave this game, and start another?", "Start again"));
  const { game, flip, layers } = table;
  if (isSure)
    table.load({
      spec: reseeded(game.spec),
      start: game.start,
      moves: [],
      flip,
      layers,
      control: game.control,
    });
}

/** The person to move gives up, or else the only person. */
async function resign() {
  const turn = table.game.turnAt(table.node);
  const loser = table.seats[turn].human ? turn : 1 - turn;
  const isSure = await confirmed(`Resign this game as ${table.scene?.sides[loser].name}?`, "Resign");
  if (isSure && table.isPlaying) table.conclude({ how: "resigned", winner: 1 - loser });
}

/**
 * A pass that loses on the spot, or lets the opponent win by passing too, needs a question, unless it
 * is forced or a count can be disputed.
 * @param {string} move
 * @param {boolean} isForced
 */
async function playButton(move, isForced) {
  const { node } = table;
  if (move === "pass" && !isForced && table.mode === "play") {
    // With no stones marked, the engine need not judge which are dead.
    const after = (/** @type {string[]} */ moves) =>
      rules.scene(table.game.positionOf(node, moves), ["marked="]);
    const next = await after([move]);
    const isAnswered = !next.result && next.buttons.includes(move);
    const { result, marking } = isAnswered ? await after([move, move]) : next;
    if (result && !marking && result.winner === 1 - table.game.turnAt(node)) {
      const isSure = isAnswered
        ? await confirmed(
            `${next.sides[next.turn].name} can then end the game by passing too: ${result.text}.`,
            "Pass",
          )
        : await confirmed(`A pass ends the game: ${result.text}.`, "Pass and lose");
      if (!isSure) return;
    }
  }
  if (table.node === node) await table.play(move);
}

/**
 * A button after which the keyboard goes on at the board, as the button itself may be gone.
 * @param {import("./dom.js").Attributes} attributes
 * @param {() => unknown} act
 * @param {Node | string} face
 */
function gameButton(attributes, act, face) {
  const element = button(
    attributes,
    async () => {
      const usesKeys = element.matches(":focus-visible") || document.activeElement === board;
      await Promise.resolve(act()).catch(complain);
      if (usesKeys) board.focus();
    },
    face,
  );
  element.addEventListener(
    "mousedown",
    (event) => document.activeElement === board && event.preventDefault(),
  );
  return element;
}

/** @param {boolean} isLive */
function setLive(isLive) {
  table.isLive = isLive;
  table.announce();
}

/**
 * @param {string} label
 * @param {() => unknown} act
 */
const action = (label, act, kind = "") =>
  gameButton({ class: `action ${kind}`, "data-key": label }, act, label);

/**
 * @param {Scene} scene
 * @returns {[string, string, HTMLElement[]]} The headline, a remark and the actions.
 */
function situation(scene) {
  const { marking, result, sides, turn } = scene;
  const [ending, mover] = [endingOf(scene), sides[turn].name];
  const passed = table.node.move === "pass" ? `${sides[1 - turn].name} passed. ` : "";
  const toggle = (/** @type {string} */ label, /** @type {boolean} */ isLive, kind = "") =>
    button({ class: `action ${kind}`, "data-key": "pause" }, () => setLive(isLive), label);
  if (table.isMarking && marking && result) {
    const accept = action(
      "Accept",
      () => table.conclude({ how: "counted", winner: result.winner }),
      "primary",
    );
    return [
      result.text,
      `${passed}Click a group to mark it dead or alive.`,
      [action("Resume", () => table.takeBack(marking.resume)), accept],
    ];
  }
  if (ending && table.isOver) {
    const recount =
      marking && table.mayMark && table.node.verdict
        ? [action("Recount", () => table.conclude(undefined))]
        : [];
    const differs = marking && result && result.text !== ending.text;
    return [
      ending.text,
      differs ? `By the stones that are marked here, ${result.text}.` : "",
      [...recount, action(sides.length > 1 ? "Rematch" : "Again", rematch, "primary")],
    ];
  }
  if (table.awaitsEngine && !table.isLive)
    return [`${mover} to move`, "The engine is paused.", [toggle("Continue", true, "primary")]];
  if (table.awaitsEngine)
    return [`${mover} is thinking`, passed, table.hasHuman ? [] : [toggle("Pause", false)]];
  const isForced = !scene.targets.some((target) => target.legal);
  const moves = scene.buttons.map((move) => {
    const element = action(capitalised(move), () => playButton(move, isForced), isForced ? "primary" : "");
    element.dataset.move = move;
    return element;
  });
  const isAlone = table.mode === "play" && sides.length > 1 && !table.seats[1 - turn].human;
  const isStopped = table.game.control && table.isPlaying && !table.isLive;
  const turning = scene.angles ? "Drag the board to turn it." : "";
  return [
    isAlone ? `Your move, ${mover}` : `${mover} to move`,
    ending?.text ?? (passed + scene.note || turning),
    [
      ...(isClockRunning() ? [toggle("Pause", false)] : isStopped ? [toggle("Continue", true)] : []),
      ...moves,
    ],
  ];
}

/**
 * @param {string} headline
 * @param {string} remark
 * @param {HTMLElement[]} actions
 */
export function showStatus(headline, remark, actions) {
  byId("status").className = "";
  byId("headline").textContent = headline;
  byId("remark").textContent = remark;
  refill(byId("actions"), actions);
}

/** @param {Scene} scene */
export function drawStatus(scene) {
  showStatus(...situation(scene));
  byId("status").classList.toggle("thinking", table.awaitsEngine && table.isLive);
  byId("status").classList.toggle("over", table.isOver && !table.isMarking);
  const { parent, ply, verdict } = table.node;
  const next = table.game.line[ply + 1];
  const mayResign = table.isPlaying && table.hasHuman && scene.sides.length > 1;
  const enabled = {
    first: parent,
    undo: parent ?? verdict,
    redo: next,
    last: next,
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
    ["last", "To the end (End)", () => table.goTo(table.game.line.at(-1))],
    ["flip", "Flip the board (F)", flip],
  ];
  byId("toolbar").append(
    ...tools.map(([id, title, act]) =>
      button({ id, title, "aria-label": title, "data-repeats": true }, act, icon(id)),
    ),
    gameButton({ id: "resign", title: "Resign", "aria-label": "Resign" }, resign, icon("resign")),
    gameButton({ id: "rematch", title: "Rematch", "aria-label": "Rematch" }, rematch, icon("rematch")),
  );
}
