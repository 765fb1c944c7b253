/** The engine on a thread of its own. It is used as a Web Worker is, and speaks UCI or UGI. */
export class Engine {
  /** Gets each line that the engine says. */
  onmessage: ((event: { data: string }) => void) | null;
  /** Is told if the engine has ended by a fault. Without it, the error is thrown. */
  onerror: ((error: Error) => void) | null;
  /** Sends one or more lines. */
  postMessage(commands: string): void;
  /** Ends the engine at once. An idle engine does not keep the program running, so this is optional. */
  terminate(): void;
}
