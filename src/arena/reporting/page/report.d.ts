// The data that mod.rs and replay.rs put into the page.

interface Tallied {
  games: number;
  wins: number;
  draws: number;
  losses: number;
  score: number | null;
}

interface RatedEngine extends Tallied {
  name: string;
  rating: number;
  rating_error: number | null;
  faults: Record<string, number>;
}

interface RatedPairing extends Tallied {
  engine: string;
  opponent: string;
  elo: number | null;
  elo_error: number | null;
  elo_bound: number | null;
  los: number | null;
}

interface SequentialTest {
  elo0: number;
  elo1: number;
  model: string;
  llr: number;
  bounds: [number, number];
  accepted: string | null;
}

/** The number, the round, the players, the first's half points, the termination and the plies. */
type GameRow = [number, number, [number, number], number, number, number];

interface MatchReport {
  event: string | null;
  /** Which games were picked, in words. It is empty if all were. */
  selection: string;
  title: string;
  spec: string;
  dates: (string | null)[];
  standings: {
    games: number;
    planned: number | null;
    engines: RatedEngine[];
    pairings: RatedPairing[];
    sprt: SequentialTest | null;
  };
  course: Spot[];
  board: Pick<Scene, "bounds" | "sides" | "scale">;
  names: string[];
  /** Each with whether it is a fault. */
  terminations: [string, boolean][];
  games: GameRow[];
  batchSize: number;
  batches: string[];
}

/** The milliseconds, the depth, and the score as `cp` or `mate`. */
type MoveNote = [number, number | null, number | null, number | null];

/** The side to move, each side's counters, and the result by the rules. */
type Caption = [number, string[], string | null];

interface PackedGame {
  frames: number[][];
  moves: string[];
  /** Whether a pair of moves has a number, each move, or each move but a pass. */
  numbering: "pairs" | "moves" | "placements";
  opening: number;
  notes: MoveNote[];
  reason: string;
  stderr: string;
  date: string | null;
  clocks: (string | null)[];
}

interface Batch {
  values: (Shape | Caption)[];
  games: PackedGame[];
}

interface Replay extends PackedGame {
  positions: { caption: Caption; shapes: Shape[] }[];
}
