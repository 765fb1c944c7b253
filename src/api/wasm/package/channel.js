// The near end of a worker that runs the engine. It hands over one message at a time.
//
// A worker reads no messages while WebAssembly runs, so the lines that cannot wait for the end of a
// search also ring a bell, which the search listens for.

/** In the order of `Bell` in `platform/host.rs`. */
const [STOP, PONDER_HIT, END_OF_INPUT] = [0, 1, 2];

/** @param {string} line */
const commandOf = (line) => /^\s*(\S*)/.exec(line)?.[1].toLowerCase();

export class Channel {
  /** @type {Job[]} */
  #waiting = [];
  /** @type {"idle" | "busy" | "searching" | "closed"} */
  #state = "busy";
  /** The bells that have not rung yet. Each job keeps those of the time when it was sent. */
  #bells;
  #platform;
  /** @type {Thread | undefined} */
  #thread;
  #hasShakenHands = false;
  #hasInputEnded = false;

  /** Gets one or more lines. @type {(text: string) => void} */
  onReply = () => {};
  /** The worker has ended, and why. @type {(reason: string) => void} */
  onFailure = () => {};
  /** Gets the name of each of the engine's files as its download begins. @type {(name: string) => void} */
  onLoading = () => {};
  /** Every message so far is answered. */
  onIdle = () => {};

  /** @param {Platform} platform */
  constructor(platform) {
    this.#platform = platform;
    this.#bells = [STOP, PONDER_HIT, END_OF_INPUT].map(() => platform.bell());
    this.#start().catch((error) => this.#hear({ failure: `the engine cannot be loaded: ${error.message}` }));
  }

  async #start() {
    const module = await this.#platform.compile();
    if (this.#state === "closed") return;
    this.#thread = this.#platform.spawn((news) => this.#hear(news));
    this.#thread.postMessage({ module });
  }

  get isIdle() {
    return this.#state === "idle";
  }

  /** Whether the input has ended, and all of it is answered. */
  get isFinished() {
    return this.isIdle && this.#hasInputEnded;
  }

  /**
   * Starts a connection, in place of the last one.
   * @param {Opening} opening
   * @param {File} [file] The weights that `opening` names.
   */
  open(opening, file) {
    this.#post({ call: "anyply_open", text: JSON.stringify(opening), file });
  }

  /** @param {string} text */
  send(text) {
    this.#post({ call: "anyply_answer", text });
  }

  /** @param {string} text Lines of the text protocol. */
  sendLines(text) {
    for (const line of text.split(/\r\n?|\n/)) {
      if (this.#hasInputEnded) return;
      const command = commandOf(line);
      this.#hasShakenHands ||= command === "uci" || command === "ugi";
      if (command === "stop" || (command === "quit" && this.#hasShakenHands)) this.#ring(STOP);
      if (command === "ponderhit") this.#ring(PONDER_HIT);
      if (command === "quit") this.endInput();
      else if (command) this.send(line);
    }
  }

  /** Lets the messages that wait finish, and stops the searches that only further input could end. */
  endInput() {
    this.#hasInputEnded = true;
    this.#ring(END_OF_INPUT);
    if (this.isIdle) this.onIdle();
  }

  close() {
    this.#state = "closed";
    this.#thread?.terminate();
    for (const bell of this.#bells) this.#platform.ring(bell);
  }

  /** @param {number} kind */
  #ring(kind) {
    this.#platform.ring(this.#bells[kind]);
    this.#bells = this.#bells.with(kind, this.#platform.bell());
  }

  /** @param {Omit<Job, "bells">} job */
  #post(job) {
    this.#waiting.push({ ...job, bells: this.#bells });
    this.#goOn();
  }

  #goOn() {
    while (this.#state === "searching" && commandOf(this.#waiting[0]?.text ?? "") === "isready") {
      this.#waiting.shift();
      this.onReply("readyok");
    }
    if (!this.isIdle) return;
    const job = this.#waiting.shift();
    if (!job) return this.onIdle();
    this.#state = "busy";
    this.#thread?.postMessage(job);
  }

  /** @param {WorkerNews} news */
  #hear({ reply, loading, failure, state }) {
    if (this.#state === "closed") return;
    if (reply !== undefined) this.onReply(reply);
    if (loading) this.onLoading(loading);
    if (failure) {
      this.close();
      this.onFailure(failure);
    } else if (state) {
      this.#state = state;
      this.#goOn();
    }
  }
}
