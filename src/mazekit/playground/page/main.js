// The playground: joins the controls, the board and the modes.
import { Arena } from "./arena.js";
import { Board } from "./board.js";
import { byId } from "./elements.js";
import { acceptFiles, offerFiles } from "./files.js";
import { Generator } from "./generator.js";
import { keepControls, memory, remember } from "./memory.js";
import { Modes } from "./modes.js";
import { ask, tell, working } from "./server.js";
import { Solvers } from "./solvers.js";
import { Theme } from "./theme.js";

const FOLLOWING = 200; // milliseconds that the next edit waits for the path of this one
const POLLING = 400; // milliseconds between looks for a saved solver, or another tab's edit
const MOST_ZOOM = 8;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

class Playground {
  constructor(settings) {
    this.theme = new Theme(settings.palettes, memory.theme, () => {
      remember({ theme: this.theme.choice });
      this.arena.repaint();
    });
    this.arena = new Arena(this.theme);
    this.board = new Board((isNew) => this.boardChanged(isNew));
    this.solvers = new Solvers(settings);
    this.modes = new Modes(this.board, this.arena, this.solvers);
    const generator = new Generator(settings, this.board);
    keepControls(document.body);
    generator.restrict();
    acceptFiles(this.board, settings.limits.file);
    offerFiles((kind) => this.downloadFields(kind));
    this.listen();
    this.resumed = { step: memory.step, zoom: memory.zoom }; // for the first board only
    this.enter(memory.mode ?? (settings.chosen.length ? "race" : "draw"));
    this.board.change("board").then(() => this.watch(settings.versions));
  }

  listen() {
    const { board } = this;
    for (const button of byId("modes").children) {
      button.onclick = ({ detail }) => {
        if (detail) button.blur(); // After a click, Space should play, and not press it again.
        this.enter(button.value);
        this.refresh();
      };
    }
    const clicks = {
      undo: () => board.change("undo"),
      redo: () => board.change("redo"),
      "clear-walls": () => board.change("clear", { what: "walls" }),
      "clear-mud": () => board.change("clear", { what: "mud" }),
      "zoom-in": () => this.zoom(2 * this.arena.zoom),
      "zoom-out": () => this.zoom(this.arena.zoom / 2),
      dismiss: () => tell(),
      release: () => {
        remember({ seed: (memory.seed ?? 1) + 1 });
        this.refresh();
      },
    };
    for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
    byId("blocks").onchange = ({ target }) => board.change("restyle", { style: target.checked ? "blocks" : "thin" });
    for (const id of ["follower", "racers", "diagonal", "particles", "fog", "reveal"]) byId(id).onchange = () => this.refresh();
    for (const id of ["numbers", "photograph"]) byId(id).onchange = () => this.refresh(this.modes.player.step);
    addEventListener("keydown", (event) => {
      const action = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key?.toLowerCase()];
      if (!action || !(event.ctrlKey || event.metaKey) || event.target.matches?.("[type=number]")) return;
      event.preventDefault();
      board.change(action);
    });
  }

  enter(mode) {
    remember({ mode });
    document.body.dataset.mode = mode;
    byId("player").hidden = !["race", "gas"].includes(mode);
    for (const button of byId("modes").children) button.setAttribute("aria-pressed", button.value === mode);
    for (const part of document.querySelectorAll("[data-modes]")) part.hidden = !part.dataset.modes.includes(mode);
    this.zoom(1);
  }

  zoom(times) {
    remember({ zoom: (this.arena.zoom = times) });
    document.body.classList.toggle("zoomed", times > 1);
    byId("zoom-out").disabled = times <= 1;
    byId("zoom-in").disabled = times >= MOST_ZOOM;
    this.arena.arrange();
  }

  boardChanged(isNew) {
    const { step, zoom = 1 } = this.resumed;
    this.resumed = {};
    const { facts, geometry, palettes } = this.board;
    if (isNew) {
      Object.assign(this.theme, { palettes }).apply();
      this.arena.aspect = geometry.width / geometry.height;
      this.modes.brush.hideCursor();
      this.modes.inspector.hide();
      this.zoom(zoom);
    }
    byId("about").textContent = facts.about;
    byId("blocks").checked = !facts.thin;
    const usable = { undo: facts.canUndo, redo: facts.canRedo, blocks: facts.isLattice, diagonal: facts.onSquares, "clear-mud": facts.hasMud, "save-mud": facts.hasMud };
    for (const [id, isUsable] of Object.entries(usable)) byId(id).disabled = !isUsable;
    const has = { photograph: facts.hasPhotograph, stairs: facts.levels > 1, cells: !facts.onSquares };
    for (const part of document.querySelectorAll("[data-needs]")) part.hidden = !has[part.dataset.needs];
    return Promise.race([this.refresh(step), sleep(FOLLOWING)]);
  }

  refresh(step = null) {
    if (!this.board.geometry) return null;
    this.solvers.restrict(this.board.facts.onSquares);
    return working(() => this.modes.show(step));
  }

  /** The race page has the race, and a picture the first solver on show. */
  downloadFields(kind) {
    const lineup = this.modes.lineup(kind === "html" && memory.mode !== "gas" ? "race" : memory.mode);
    return { ...lineup, solvers: lineup.solvers.slice(0, kind === "html" ? undefined : 1), theme: this.theme.name };
  }

  async watch(versions) {
    for (let lost = false; ; await sleep(POLLING)) {
      try {
        const poll = await ask("poll");
        if (lost) tell();
        lost = false;
        const saved = this.modes.lineup().solvers.some((name) => poll.versions[name] !== versions[name]);
        versions = poll.versions;
        if (!this.board.waiting && poll.revision > (this.board.facts.revision ?? -1)) this.board.change("board");
        else if (saved) this.refresh();
      } catch (error) {
        tell(error.message);
        lost = true;
      }
    }
  }
}

if (!byId("unsupported")) new Playground(JSON.parse(byId("settings").textContent));
