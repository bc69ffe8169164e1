// The race page: plays back the tapes that race.py recorded. No solver runs here.
import { Arena } from "./arena.js";
import { byId } from "./elements.js";
import { Geometry } from "./geometry.js";
import { Player } from "./player.js";
import { Tape } from "./tape.js";
import { Theme } from "./theme.js";

async function begin(race) {
  const theme = new Theme(race.palettes, document.documentElement.dataset.theme, () => arena.repaint());
  const arena = new Arena(theme);
  const geometry = await (await Geometry.load(race.geometry)).withWalls(race.geometry);
  const tapes = await Promise.all(race.tapes.map((tape) => Tape.load(tape, geometry)));
  const moved = (tape) => tape.moment !== tape.seek(player.moment).moment && tape;
  const player = new Player((step) => arena.show(tapes.map(moved), step), race);
  arena.aspect = geometry.width / geometry.height;
  arena.enter(race);
  player.load(race.timeline);
  arena.arrange();
  player.begin();
}

if (!byId("unsupported")) begin(JSON.parse(byId("race").textContent));
