// What the server sends, and the page's own records. protocol.md describes a scene.

type Spot = [number, number];

interface Shape {
  class: string;
  at: Spot;
  radius?: number;
  path?: string;
  text?: string;
  size?: number;
  parts?: Shape[];
  opacity?: number;
  id?: string;
  motion?: "appear" | "fall" | "turn" | "slide";
}

interface Picture {
  bounds: [number, number, number, number];
  shapes: Shape[];
}

interface Target {
  move: string;
  legal: boolean;
  at: Spot;
  area: string;
  preview: Shape[];
  arrow?: Spot;
}

interface Ending {
  winner: number | null;
  text: string;
}

interface Offer {
  name: string;
  label: string;
}

interface Tour {
  walker: Shape;
  stops: { at: Spot; mark: number | null }[];
  finale: Shape[];
  summary: string;
}

interface Editor {
  other: string | null;
  turns: boolean;
  stock: { label: string; counts: number[] } | null;
  hint: string;
}

interface Scene extends Picture {
  targets: Target[];
  buttons: string[];
  sides: { name: string; colour: string; piece: Shape; counters: string[] }[];
  turn: number;
  result: Ending | null;
  note: string;
  rules: string[];
  layers: Offer[];
  tours: Offer[];
  tour: Tour | null;
  marking: { marked: string[]; resume: number } | null;
  editor?: Editor;
  ends: boolean;
  angles: Spot | null;
  generates: boolean;
  moves: string[];
  fen: string;
  scale: number;
  unit: string | null;
  margins: boolean;
}

interface Parameter {
  name: string;
  kind: "integer" | "number" | "size" | "choice" | "flag" | "text" | "file";
  default: string | null;
  values: string;
  help: string;
  choices?: string[];
  /** If it names the board, the other ways to do so that it takes the place of. */
  replaces?: string[];
  /** The choices that count the size in a way of their own. */
  ownSize?: string[];
}

interface GameEntry {
  name: string;
  summary: string;
  players: number;
  parameters: Parameter[];
  presets: { title: string; spec: string }[];
  poster: Picture;
  countsSingleMoves: boolean;
}

interface Catalogue {
  games: GameEntry[];
  strategies: string[];
  usual: string;
  given: string | null;
  /** The record that the server was started with. */
  file?: { name: string; number: number };
}

interface Standings {
  games: number;
  planned: number;
  engines: {
    name: string;
    wins: number;
    draws: number;
    losses: number;
    score: number | null;
    rating: number;
    rating_error: number | null;
  }[];
}

/** What a node holds beside its place in the tree. */
interface NodeFields {
  /** Empty in a record's node that only sets up stones or says something. */
  move: string;
  /** Its node in the record that it was read from. */
  id?: number;
  /** The position, if no move by the rules leads to it. */
  fen?: string;
  /** The side to move, as a record has it. */
  turn?: number;
  comment?: string;
  /** A point, and the label or sign on it. */
  marks?: [string, string][];
  verdict?: Verdict;
  marked?: string[];
  /** Both sides' milliseconds. Without them they are as at the node before. */
  times?: number[];
}

/** A node of a tree, which is a list of them with the root first. */
interface FlatNode extends NodeFields {
  parent: number;
}

interface RecordedGame {
  spec: string;
  start: string | null;
  tree: FlatNode[];
  players: string[];
  result: string;
}

/** A game of a file. Without `data` it is the file that the server was started with. */
interface RecordSource {
  data?: string;
  number: number;
  usual: string;
}

interface OpenRecord {
  name: string;
  source: RecordSource;
  count: number;
  notes: string[];
  information: string[][];
}

interface ListedGame {
  number: number;
  players?: string[];
  result?: string;
  fault?: string;
}

/** A position as the protocol names it. */
interface Position {
  spec: string;
  start: string | null;
  moves: string[];
}

/** For the side to move. `solved` is there once the score is proven. */
interface Score {
  cp?: number;
  mate?: number;
  solved?: number;
  /** The mover's expected lead in points. */
  lead?: number;
}

interface Line {
  score: Score;
  moves: string[];
  depth: number;
  nodes: number;
  visits?: number;
}

/** How the players ended a game: by a resignation, by agreeing on the count, on time, or as a record says. */
interface Verdict {
  winner: number | null;
  how: "resigned" | "counted" | "time" | "recorded";
}

/** In milliseconds. `extra` is the increment or, if there are `periods` of byo-yomi, the length of one. */
interface TimeControl {
  main: number;
  extra: number;
  periods: number;
}

/** The editor's tool in hand, and its changes in a scene's words. */
interface Draft {
  tool: number;
  changes: string[];
}

/** A search's view of a position, for the first player. */
interface Judgement {
  chances: number;
  isCertain: boolean;
  /** Once it is proven, in a game whose scores are margins. */
  margin?: number;
  best?: string;
  /** Those of the whole search, if it has a network. */
  visits?: number;
}

/** What a move gave away against a better one. */
interface Loss {
  chances: number;
  margin: number;
  better: string;
}

/** A position in the tree of variations. The first child is the main line. */
interface GameNode extends NodeFields {
  ply: number;
  parent: GameNode | null;
  children: GameNode[];
  /** The child that redo goes to. */
  next?: GameNode;
  judgement?: Judgement;
  /** That of the move to here. */
  loss?: Loss;
  /** Whose each point is by the analysis, in percent for the first player. */
  owners?: number[];
}

interface Seat {
  human: boolean;
  strategy: string;
  level: number;
}

type Mode = "play" | "analyse" | "tournament";

/** All that a link holds. */
interface Setup extends Position {
  ply?: number;
  seats?: Seat[];
  names?: string[];
  mode?: Mode;
  control?: TimeControl;
  isPaused?: boolean;
  flip?: boolean;
  angles?: Spot;
  layers?: string[];
  verdict?: Verdict;
  marked?: string[];
  tree?: FlatNode[];
  record?: OpenRecord;
  /** In place of `moves`, where in `tree` the line ends. */
  at?: number;
}
