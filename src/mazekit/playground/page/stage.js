// Solvers at work on the board: has the server run them, and fetches each frame that is wanted.
import { byId, element } from "./elements.js";
import { ask, Latest, Stale, working } from "./server.js";

const PATIENCE = 150; // milliseconds before the maze is shown without its solvers

export class Stage {
  trial = null; // as racing.py describes it
  step = 0;
  latest = new Latest();

  /** `shown()` is called after each frame, and `expired(step)` if the server has forgotten the race. */
  constructor(board, arena, { shown, expired }) {
    Object.assign(this, { board, arena, shown, expired });
  }

  get numbers() {
    return ["g", "h", "f"].filter((name) => byId(`number-${name}`).checked);
  }

  /** Drop all that is under way. The signal is aborted when the stage is next cleared. */
  clear() {
    this.trial = null;
    return (this.signal = this.latest.next());
  }

  /** Run a lineup's solvers, and give them their cards. With `finish`, show how they end. */
  async run(lineup, finish = false, ready = null) {
    const signal = this.clear();
    const waiting = setTimeout(() => this.showBare("Solving…", signal), PATIENCE);
    try {
      const fields = { ...lineup, finish, numbers: this.numbers, revision: this.board.facts.revision };
      const trial = ready ?? (await ask("race", fields, { signal }));
      const scenes = await this.scenes(trial.frames ?? []);
      clearTimeout(waiting);
      if (signal.aborted) return null;
      this.report(trial.errors);
      byId("numbers").disabled = !trial.numbersFit;
      if (!trial.lanes.length) return this.showBare(trial.errors.length ? "No solver ran" : "Choose a solver", signal);
      this.arena.enter((this.trial = trial), finish);
      if (finish) this.arena.show(scenes, (this.step = Math.max(...trial.lanes.map((lane) => lane.steps))));
      return trial;
    } finally {
      clearTimeout(waiting);
    }
  }

  /** Show a step. Those that are asked for while a frame is on its way are skipped, but the last. */
  show(step) {
    this.wanted = { step };
    if (this.fetching || !this.trial) return;
    this.fetching = true;
    working(() =>
      this.fetchWanted().finally(() => {
        this.fetching = false;
        if (this.wanted) this.show(this.wanted.step);
      }),
    );
  }

  async fetchWanted() {
    const [{ step }, { trial, signal }] = [this.wanted, this];
    this.wanted = null;
    const { frames } = await ask("frames", { trial: trial.trial, step, numbers: this.numbers }, { signal }).catch((error) => {
      if (error instanceof Stale && !signal.aborted) this.expired(step); // Other tabs' races have taken its place.
      throw error;
    });
    const scenes = await this.scenes(frames);
    if (signal.aborted) return;
    this.arena.show(scenes, (this.step = step));
    this.shown();
  }

  scenes(frames) {
    return Promise.all(frames.map(async ({ tape, words }) => this.dressed({ ...(await this.board.scene(tape)), words: words ?? undefined })));
  }

  dressed(scene) {
    return { ...scene, photograph: byId("photograph").checked ? this.board.photograph : null };
  }

  /** One card, which the caller fills in. */
  showAlone(label, scene, key = []) {
    this.arena.enter({ lanes: [{ label }], key }, true);
    const [lane] = this.arena.lanes;
    lane.scene = this.dressed(scene);
    this.arena.paint(lane);
    return lane;
  }

  async showBare(headline, signal) {
    const scene = await this.board.scene(this.board.facts.ground);
    if (signal.aborted || this.trial) return null;
    const lane = this.showAlone("The maze", scene);
    lane.mark("running", "…");
    lane.count([["steps", "steps"], ["visited", "visited"], ["length", "length"]]);
    this.arena.announce(headline);
    return null;
  }

  report(errors) {
    const line = ({ solver, message }) => element("li", {}, element("b", {}, solver), " ", message);
    byId("errors").replaceChildren(...errors.map(line));
  }
}
