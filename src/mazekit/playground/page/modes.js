// The four things to do with a board: draw, race, release the gas, and walk.
import { Brush } from "./brush.js";
import { byId, counted, number } from "./elements.js";
import { Forecast } from "./forecast.js";
import { Inspector } from "./inspector.js";
import { memory, remember } from "./memory.js";
import { Player } from "./player.js";
import { working } from "./server.js";
import { Stage } from "./stage.js";
import { Walker } from "./walker.js";

const SECONDS = 10; // that a race lasts

export class Modes {
  forecast = new Forecast();

  constructor(board, arena, solvers) {
    const stage = new Stage(board, arena, { shown: () => this.shown(), expired: (step) => working(() => this.show(step)) });
    const inspector = new Inspector(board, stage);
    Object.assign(this, { board, arena, solvers, stage, inspector });
    this.brush = new Brush(board, arena, inspector, () => ({ ...this.lineup("draw"), numbers: stage.numbers }));
    this.walker = new Walker(board, stage);
    this.player = new Player((step) => stage.show(step), { duration: SECONDS, exact: true });
  }

  shown() {
    remember({ step: this.stage.step });
    if (memory.mode === "gas") this.forecast.show(this.stage.step);
    this.inspector.refresh();
  }

  /** Who runs in a mode, and by which rules. */
  lineup(mode = memory.mode) {
    const solvers = { race: this.solvers.racers, gas: ["gas"] }[mode] ?? [byId("follower").value];
    const diagonal = byId("diagonal").checked && mode !== "gas";
    return { solvers, diagonal, particles: Number(byId("particles").value), seed: memory.seed ?? 1 };
  }

  /** Show the current mode afresh. A race is played from its start, or else paused at a `step`. */
  show(step = null) {
    const ready = this.board.facts.trial; // It came with the last stroke, and serves once.
    this.board.facts.trial = null;
    this.player.pause();
    if (memory.mode === "draw") return this.draw(ready);
    this.brush.hideCursor();
    this.inspector.hide();
    return memory.mode === "walk" ? this.walk() : this.race(step);
  }

  async draw(ready) {
    const trial = await this.stage.run(this.lineup(), true, ready);
    if (!trial) return;
    const [{ status, length, steps, unit, note }] = trial.lanes;
    const outcome = { solved: `Length ${number(length)}`, "no-path": "No path", wrong: "A wrong answer" }[status] ?? "It gave up";
    this.arena.announce(`${outcome}, after ${counted(steps, unit)}`, note || "Paint on the maze, or drag its ends.");
    this.arena.lanes[0].canvas.tabIndex = 0;
    this.inspector.refresh();
  }

  async race(step) {
    const { stage, player, forecast } = this;
    const trial = await stage.run(this.lineup());
    if (!trial) return;
    player.load(trial.timeline, step ?? 0);
    if (step === null) player.begin();
    if (memory.mode !== "gas") return;
    await forecast.load({ ...this.lineup(), revision: this.board.facts.revision }, trial.lanes[0], stage.signal);
    forecast.show(stage.step);
  }

  walk() {
    this.stage.clear();
    this.stage.report([]);
    return this.walker.move();
  }
}
