// The drawing of a position, as the protocol's `scene` gives it.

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
