// What the two ends of a channel share.

/** A signal that reaches a worker while it is busy. It rings once. */
type Bell = string | Int32Array;

/** As `Opening` in `api/wasm/mod.rs`. */
interface Opening {
  service: string;
  weights?: string;
  game?: string;
}

interface Job {
  call: "anyply_open" | "anyply_answer";
  text: string;
  bells: Bell[];
  /** What the engine gets when it opens a file. */
  file?: File;
}

interface WorkerNews {
  reply?: string;
  loading?: string;
  failure?: string;
  state?: "idle" | "searching";
}

interface Thread {
  postMessage(message: Job | { module: WebAssembly.Module }): void;
  terminate(): unknown;
}

/** What differs between a browser and Node, at the near end. */
interface Platform {
  compile(): Promise<WebAssembly.Module>;
  spawn(hear: (news: WorkerNews) => void): Thread;
  bell(): Bell;
  ring(bell: Bell): unknown;
}

/** The same in the worker. */
interface WorkerPlatform {
  post(news: WorkerNews): void;
  hasRung(bell: Bell): boolean;
  doze(): unknown;
  read(source: string | URL | File): Uint8Array;
}

type Exports = { memory: WebAssembly.Memory } & Record<Job["call"], () => void>;
