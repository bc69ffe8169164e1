// The page's copy of the server's board. Changes go to the server one at a time, in order.
import { Geometry } from "./geometry.js";
import { ask, Latest, tell, working } from "./server.js";
import { Tape } from "./tape.js";

const SLOW = ["generate", "open"]; // The next change drops one of these, rather than wait for it.

export class Board {
  facts = {};
  queue = Promise.resolve();
  waiting = 0;
  slow = new Latest();

  /** `changed` is called, and awaited, whenever there is a new board. */
  constructor(changed) {
    this.changed = changed;
  }

  /** `fields` may be a function, which is then called as late as can be. */
  change(action, fields = {}, file = undefined) {
    const [before, signal] = [this.queue, this.slow.next()];
    this.waiting++;
    this.queue = working(async () => {
      await before;
      const given = { ...(fields instanceof Function ? fields() : fields), planKey: this.facts.planKey };
      const answer = await ask(action, given, { file, signal: SLOW.includes(action) ? signal : undefined });
      tell(answer.note, "remark");
      if (answer.revision !== this.facts.revision) await this.adopt(answer);
    }).then(() => this.waiting--);
    return this.queue;
  }

  async adopt(facts) {
    const isNew = Boolean(facts.plan);
    if (isNew) {
      const photograph = facts.hasPhotograph ? await createImageBitmap(await ask("photograph")) : null;
      Object.assign(this, { photograph, palettes: facts.plan.palettes, plan: await Geometry.load(facts.plan.geometry) });
    }
    const geometry = await this.plan.withWalls(facts.drawing);
    Object.assign(this, { facts, geometry });
    await this.changed(isNew);
  }

  /** The scene on a tape of one moment. */
  async scene(tape) {
    return (await Tape.load(tape, this.geometry)).seek(0);
  }
}
