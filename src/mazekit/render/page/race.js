// Plays back the tapes that race.py describes. No solver runs here.
const byId = (id) => document.getElementById(id);
const race = JSON.parse(byId("race").textContent);
const [rows, cols] = race.shape;
const [FLOOR, WALL, START, GOAL, PATH, , WALKER, TEXT] = Array(8).keys();
const last = race.timeline.length - 1;
const number = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
const root = document.documentElement;

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

const walls = new Uint8Array(await unpack(race.walls));
const lines = race.lines && new Path2D(race.lines);

/** One solver's state, moved along its tape. Going back starts again from the beginning. */
class Tape {
  constructor(words) {
    this.words = words;
    this.rewind();
  }

  rewind() {
    Object.assign(this, { at: 0, moment: -1, squares: walls.slice(), path: [] });
    this.walkers = new Int32Array(race.spots.length);
  }

  get ended() {
    return this.at === this.words.length;
  }

  take(count) {
    return this.words.subarray(this.at, (this.at += count));
  }

  seek(moment) {
    if (moment < this.moment) this.rewind();
    for (; this.moment < moment && !this.ended; this.moment++) {
      const [visited, recoloured, kept, added, crowd] = this.take(5);
      let square = 0;
      for (const word of this.take(recoloured)) this.squares[(square += word >> 8)] = word & 255;
      this.path.length = kept;
      for (const move of this.take(added)) this.path.push((this.path.at(-1) ?? 0) + move);
      this.take(crowd).forEach((move, walker) => (this.walkers[walker] += move));
      Object.assign(this, { visited, crowd });
    }
  }
}

/** Draws a tape's state on a canvas, in units of squares. */
class Painter {
  // Under thin walls a tile of colour is a whole cell. Otherwise it is a square.
  static side = lines ? 2 : 1;
  static margin = lines ? 0.7 : 0.5;
  static width = cols - 1 + 2 * Painter.margin;
  static height = rows - 1 + 2 * Painter.margin;

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    const [across, down] = [cols, rows].map((count) => Math.floor(count / Painter.side));
    this.tiles = new OffscreenCanvas(across, down);
    this.image = new ImageData(across, down);
  }

  paint(tape) {
    const { pen } = this;
    const scale = this.canvas.width / Painter.width;
    const shift = Painter.margin * scale;
    this.colours = race.themes[root.dataset.theme];
    this.pixel = devicePixelRatio / scale;
    pen.reset();
    pen.setTransform(scale, 0, 0, scale, shift, shift);
    pen.imageSmoothingEnabled = scale * Painter.side < 2;
    this.ground(tape.squares);
    if (lines) this.stroke(lines, WALL, race.sizes.wall, "square");
    const route = new Path2D();
    for (const square of tape.path) route.lineTo(square % cols, Math.floor(square / cols));
    this.stroke(route, PATH, Math.max(race.sizes.path, this.pixel), "round");
    const end = Math.max(race.sizes.end, 4 * this.pixel);
    this.walkers(tape, end);
    for (const goal of race.goals) this.mark(goal, GOAL, end, 1 / 3);
    this.mark(race.start, START, end, 1);
  }

  ground(squares) {
    const { side } = Painter;
    const { width, height, data } = this.image;
    const bytes = this.colours.flatMap((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)).concat(255));
    const table = new Uint32Array(Uint8Array.from(bytes).buffer);
    const pixels = new Uint32Array(data.buffer);
    for (let row = 0; row < height; row++) {
      const first = (row * side + side - 1) * cols + side - 1;
      for (let col = 0; col < width; col++) pixels[row * width + col] = table[squares[first + col * side]];
    }
    this.tiles.getContext("2d").putImageData(this.image, 0, 0);
    const edge = lines ? 0 : -0.5;
    this.pen.drawImage(this.tiles, edge, edge, width * side, height * side);
  }

  walkers({ walkers, crowd }, end) {
    const radius = Math.max(end * (crowd > 1 ? 0.28 : 0.8), 0.7 * this.pixel);
    walkers.subarray(0, crowd).forEach((square, walker) => {
      const [down, across] = crowd > 1 ? race.spots[walker] : [0, 0];
      this.mark([Math.floor(square / cols) + down, (square % cols) + across], WALKER, radius, 1);
    });
  }

  stroke(shape, ink, lineWidth, lineCap) {
    Object.assign(this.pen, { strokeStyle: this.colours[ink], lineWidth, lineCap, lineJoin: "round" });
    this.pen.stroke(shape);
  }

  mark([row, col], ink, radius, roundness) {
    this.pen.fillStyle = this.colours[ink];
    this.pen.beginPath();
    this.pen.roundRect(col - radius, row - radius, 2 * radius, 2 * radius, radius * roundness);
    this.pen.fill();
  }
}

/** One solver's card: its picture and its counters. */
class Lane {
  constructor(facts, words) {
    this.facts = facts;
    this.tape = new Tape(words);
    this.card = byId("lane").content.firstElementChild.cloneNode(true);
    this.painter = new Painter(this.card.querySelector("canvas"));
    this.painter.canvas.ariaLabel = `The maze, as ${facts.label} explores it`;
    this.card.title = [facts.label, facts.seed && `seed ${facts.seed}`, facts.note].filter(Boolean).join(" · ");
    this.write({ h2: facts.label, ".unit": `${facts.unit}s`, ".extent": facts.particles > 1 ? "particles" : "visited" });
    byId("lanes").append(this.card);
  }

  write(texts) {
    for (const [selector, text] of Object.entries(texts)) this.card.querySelector(selector).textContent = text;
  }

  get outcome() {
    const { status, steps } = this.facts;
    if (status !== "solved" || race.lanes.length === 1) return status.replace("-", " ");
    const place = 1 + race.lanes.filter((other) => other.status === "solved" && other.steps < steps).length;
    return place + (["st", "nd", "rd"][place - 1] ?? "th");
  }

  show(moment, repaint) {
    const { tape, facts } = this;
    const before = tape.moment;
    tape.seek(moment);
    if (tape.moment === before && !repaint) return;
    const length = tape.ended ? facts.length : tape.path.length ? tape.path.length - 1 : null;
    this.card.dataset.status = tape.ended ? facts.status : "running";
    this.write({
      ".status": tape.ended ? this.outcome : "running",
      ".steps": number(race.timeline[tape.moment]),
      ".visited": number(facts.particles > 1 ? facts.particles : tape.visited),
      ".length": length === null ? "–" : number(length),
    });
    this.painter.paint(tape);
  }
}

const lanes = [];
for (const facts of race.lanes) lanes.push(new Lane(facts, new Int32Array(await unpack(facts.tape))));

let place = 0; // along the timeline, with a fraction while playing
let frameRequest = null;

function go(to, repaint = false) {
  place = Math.min(Math.max(to, 0), last);
  const moment = Math.floor(place);
  for (const lane of lanes) lane.show(moment, repaint);
  byId("scrubber").value = moment;
  byId("clock").value = byId("scrubber").ariaValueText = `step ${number(race.timeline[moment])}`;
}

function play() {
  if (place >= last) go(0);
  byId("play").ariaLabel = "Pause";
  let before = null;
  frameRequest = requestAnimationFrame(function tick(now) {
    // A hidden tab gets no frames, and should not jump ahead when it comes back.
    const seconds = Math.min((now - (before ?? now)) / 1000, 0.25);
    before = now;
    go(place + (seconds * byId("speed").value * last) / race.duration);
    if (place < last) frameRequest = requestAnimationFrame(tick);
    else pause();
  });
}

function pause() {
  cancelAnimationFrame(frameRequest);
  frameRequest = null;
  byId("play").ariaLabel = "Play";
}

function jump(to) {
  pause();
  go(Math.floor(to));
}

function changeSpeed(by) {
  const speed = byId("speed");
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + by, 0), speed.length - 1);
}

function applyTheme(theme) {
  root.dataset.theme = theme;
  for (const [name, ink] of Object.entries({ floor: FLOOR, text: TEXT, path: PATH, goal: GOAL })) {
    root.style.setProperty(`--${name}`, race.themes[theme][ink]);
  }
  go(place, true);
}

/** Choose the number of columns that makes the mazes largest. A small window scrolls. */
function arrange() {
  const [BESIDE, AROUND, GAP, LEAST] = [26, 105, 16, 230]; // a card's pixels, as race.css has them
  const main = byId("lanes");
  const aspect = Painter.width / Painter.height;
  let best = { width: 0 };
  for (let down = lanes.length; down >= 1; down--) {
    const across = Math.ceil(lanes.length / down);
    const wide = (main.offsetWidth + GAP) / across - GAP - BESIDE;
    const tall = (main.offsetHeight + GAP) / Math.ceil(lanes.length / across) - GAP - AROUND;
    const width = Math.floor(Math.min(wide, Math.max(tall, Math.min(LEAST, LEAST / aspect)) * aspect));
    if (across === 1 || (wide >= LEAST && width >= best.width)) best = { across, width: Math.max(width, 1) };
  }
  main.style.cssText = `--across: ${best.across}; --width: ${best.width}px`;
  for (const { painter } of lanes) {
    painter.canvas.width = Math.round(best.width * devicePixelRatio);
    painter.canvas.height = Math.ceil(painter.canvas.width / aspect);
  }
  go(place, true);
}

const actions = {
  play: () => (frameRequest === null ? play() : pause()),
  back: () => jump(place - 1),
  forward: () => jump(place + 1),
  rewind: () => jump(0),
  theme: () => applyTheme(root.dataset.theme === "dark" ? "light" : "dark"),
};
const keys = {
  " ": actions.play,
  arrowleft: actions.back,
  arrowright: actions.forward,
  arrowup: () => changeSpeed(1),
  arrowdown: () => changeSpeed(-1),
  home: actions.rewind,
  end: () => jump(last),
  t: actions.theme,
};

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("scrubber").max = last;
byId("scrubber").oninput = (event) => jump(event.target.valueAsNumber);
addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault(); // or the focused control would act on the key as well
  action();
});
addEventListener("resize", arrange);

byId("about").textContent = `${number(rows)} × ${number(cols)} squares`;
arrange();
applyTheme(root.dataset.theme);
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
