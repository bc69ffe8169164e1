// A tip with a position's g, h, f and cost, for the pointer or the keyboard's cursor.
import { pointAt, scaleOf } from "./canvas.js";
import { byId, element } from "./elements.js";
import { ask, working } from "./server.js";

export class Inspector {
  constructor(board, stage) {
    Object.assign(this, { board, stage });
    const look = (event) => {
      const isPainting = event.buttons && event.target.onpointermove;
      if (event.target.localName !== "canvas" || isPainting) this.hide();
      else this.inspect(event.target, pointAt(event.target, board.geometry, event));
    };
    byId("lanes").onpointermove = look;
    byId("lanes").onpointerup = (event) => event.pointerType === "touch" && look(event);
    byId("lanes").onpointerleave = ({ pointerType }) => pointerType !== "touch" && this.hide();
  }

  inspect(canvas, point) {
    this.target = { canvas, point };
    return this.refresh();
  }

  hide() {
    this.target = null;
    byId("tip").hidden = true;
  }

  /** Ask again, as the step or the maze has changed. One question is under way at a time. */
  async refresh() {
    this.outdated = true;
    if (this.asking || !this.target) return;
    this.asking = true;
    await working(async () => {
      while (this.outdated && this.target && this.stage.trial) await this.fetch(this.target);
    });
    this.asking = false;
  }

  async fetch({ canvas, point }) {
    const { trial, step, arena } = this.stage;
    const lane = arena.lanes.findIndex((each) => each.canvas === canvas);
    this.outdated = false;
    const found = lane < 0 ? {} : await ask("inspect", { trial: trial.trial, lane, step, point });
    const tip = byId("tip");
    tip.hidden = !(this.target && found.position);
    if (tip.hidden) return;
    const facts = Object.entries(found.facts).map(([name, value]) => element("span", {}, `${name} `, element("b", {}, value), " "));
    tip.replaceChildren(element("span", {}, `(${found.position.join(", ")}) `), ...facts);
    const { geometry } = this.board;
    const [box, scale] = [canvas.getBoundingClientRect(), scaleOf(canvas, geometry)];
    const [x, y] = found.point.map((at) => (at + geometry.margin) * scale);
    const left = Math.min(Math.max(box.left + x - tip.offsetWidth / 2, 4), innerWidth - tip.offsetWidth - 4);
    tip.style.cssText = `left: ${left}px; top: ${box.top + y - scale / 2 - 8 - tip.offsetHeight}px; --point: ${box.left + x - left}px`;
  }
}
