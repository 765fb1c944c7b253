// What the server sends, and the page's own records.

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
  /** The values that other parameters take while this one is not at its default, unless they are entered. */
  implies?: Record<string, string>;
}

interface GameEntry {
  name: string;
  summary: string;
  players: number;
  parameters: Parameter[];
  presets: { title: string; spec: string }[];
  poster: Picture;
  /** Whether a pair of moves has a number, each move, or each move but a pass. */
  numbering: "pairs" | "moves" | "placements";
  /** That of a new record. */
  format: FileIndex["format"];
}

interface Catalogue {
  games: GameEntry[];
  strategies: string[];
  /** How many moves the server reviews at a time. */
  reviewThreads: number;
  /** The least loss for an inaccuracy, a mistake and a blunder. */
  thresholds: Record<Loss["unit"], number[]>;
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
  /** The side to move: at the root, and in each node of a record. */
  turn?: number;
  comment?: string;
  /** Whether the comment has been edited, and replaces the record's. */
  isCommented?: boolean;
  /** A point, and the label or sign on it. */
  marks?: [string, string][];
  verdict?: Verdict;
  marked?: string[];
  /** Both sides' milliseconds after the move. Without them they are as at the node before. */
  times?: number[];
  /** What the side to move has used here, until it moves. */
  spent?: number;
  /** The engine that made the move, if one did. */
  engine?: string;
  /** That of the move to here. */
  review?: Judgement;
}

/** A node of a tree, which is a list of them with the root first. */
interface FlatNode extends NodeFields {
  parent: number;
}

/** A game as the server reads it from a record. */
interface RecordedGame {
  spec: string;
  start: string | null;
  tree: FlatNode[];
  players: string[];
  result: string;
  margin: string | null;
  notes: string[];
  information: string[][];
  /** A saved review, by the ids of the nodes. */
  reviews: Record<number, Judgement>;
  isProblem: boolean;
}

interface FileIndex {
  format: "pgn" | "sgf";
  /** Each game's first byte, the byte after its last, and its first line. */
  games: [number, number, number][];
  /** What was assumed in reading the file. */
  notes: string[];
}

interface RecordFile extends FileIndex {
  name: string;
  /** In UTF-8, and in a format that can be written. */
  text: Blob;
  /** The spec that fills in what a record leaves open. */
  usual: string;
  /** The game to try for a bare list of moves that fits no other. */
  fallback: string;
}

interface ListedGame {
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
  /** What a record writes after the winner, such as `6.5` or `Resign`. */
  margin?: string;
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

/** What a move gives away against the best one. Chances are in percentage points. */
interface Loss {
  unit: "points" | "discs" | "chances" | "steps";
  loss: number;
  isExact?: boolean;
}

type Mark = "good" | "inaccuracy" | "mistake" | "blunder";

/** The reviewer's verdict on a move. */
interface Judgement extends Loss {
  side: number;
  mark: Mark | null;
  /** The first player's, after the move. */
  chances: number;
  lead: number | null;
  /** The best move and its line, unless the move loses nothing. */
  better: string[];
}

/** `limit` is `movetime`, `nodes` or `depth`, or empty for the reviewer's usual effort. */
interface ReviewEffort {
  limit: string;
  amount: number;
}

type ReviewedNode = GameNode & { review: Judgement };

/** A position in the tree of variations. The first child is the main line. */
interface GameNode extends NodeFields {
  ply: number;
  parent: GameNode | null;
  children: GameNode[];
  /** The child that redo goes to. */
  next?: GameNode;
  /** Whose each point is by the analysis, in percent for the first player. */
  owners?: number[];
}

interface Seat {
  human: boolean;
  strategy: string;
  level: number;
  /** The most plies that it looks ahead. */
  depth?: number;
}

type Mode = "play" | "analyse" | "tournament";

/** What the table holds beside the collection. */
interface View {
  seats?: Seat[];
  mode?: Mode;
  isPaused?: boolean;
  flip?: boolean;
  angles?: Spot;
  layers?: string[];
  draft?: Draft;
}

/** A game of one line, as a link or the picker gives it. */
interface Setup extends Position, View {
  ply?: number;
  names?: string[];
  control?: TimeControl;
  verdict?: Verdict;
  marked?: string[];
}

// What follows is kept in the browser's storage. A change to it needs a new version in storage.js.

interface StoredGame {
  spec: string;
  start: string | null;
  sides: number;
  tree: FlatNode[];
  /** Where in `tree` the line on the board ends, if that is not the main line's end. */
  at?: number;
  /** The position shown, if it is not that end. */
  ply?: number;
  names?: string[];
  isRenamed?: boolean;
  /** `end` is the id of the node that the record's own result belongs to, or −1 once that is edited. */
  about?: { notes: string[]; information: string[][]; end?: number };
  control?: TimeControl;
  edits?: number;
  savedEdits?: number;
}

interface TournamentGame {
  first: string;
  second: string;
  result: string;
  record: string;
}

interface Tournament {
  spec: string;
  standings?: Standings;
  games: TournamentGame[];
  isUnsaved: boolean;
}

/** What the list of earlier games needs to know of a collection. */
interface Summary {
  id: string;
  title: string;
  moves: number;
  time: number;
  /** The size of its file. */
  bytes: number;
  isUnsaved: boolean;
  isBlank: boolean;
}

/** A collection in the storage. */
interface Parts {
  summary: Summary;
  view: View;
  games: { game: StoredGame; number: number; others: Map<number, StoredGame> };
  file?: RecordFile;
  tournament?: Tournament;
}

/** What the page uses of a WebSocket. */
type Socket = Pick<WebSocket, "addEventListener" | "send" | "close">;

interface SocketOptions {
  /** Whether it needs the weights that the visitor has chosen, which may be large. */
  searches?: boolean;
}

type OpenSocket = (path: string, options?: SocketOptions) => Socket;
