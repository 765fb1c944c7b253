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
  angles: Spot | null;
  generates: boolean;
  moves: string[];
  fen: string;
  scale: number;
  unit: string | null;
}

interface Parameter {
  name: string;
  kind: "integer" | "number" | "size" | "choice" | "flag" | "text" | "file";
  default: string | null;
  values: string;
  help: string;
  choices?: string[];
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

/** How the players ended a game: by a resignation, by agreeing on the count, or as a record says. */
interface Verdict {
  winner: number | null;
  how: "resigned" | "counted" | "recorded";
}

/** A position in the tree of variations. The first child is the main line. */
interface GameNode extends NodeFields {
  ply: number;
  parent: GameNode | null;
  children: GameNode[];
  /** The child that redo goes to. */
  next?: GameNode;
  /** The first player's winning chances, and the best move. */
  judgement?: { chances: number; best?: string };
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
  flip?: boolean;
  layers?: string[];
  verdict?: Verdict;
  marked?: string[];
  tree?: FlatNode[];
  record?: OpenRecord;
  /** With a record, the place in `tree` of the node to show. */
  at?: number;
}
