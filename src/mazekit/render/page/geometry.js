// Where things are in any maze, as page_geometry.py describes it. A position is its number.

/** The bytes of what Python has deflated and put in base 64. */
export async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new DecompressionStream("deflate");
  const writer = stream.writable.getWriter();
  writer.write(bytes);
  writer.close();
  return new Response(stream.readable).arrayBuffer();
}

/** Lengths are in squares, and points are [x, y]. */
export class Geometry {
  /** From a floor plan. `withWalls` adds the walls and the ends. */
  static async load(plan) {
    const geometry = Object.assign(new Geometry(), plan);
    const numbers = (geometry.numbers = new Int32Array(await unpack(plan.picture.steps)));
    for (let at = 1; at < numbers.length; at++) numbers[at] += numbers[at - 1];
    if (plan.cells) {
      const cells = (geometry.cells = { ...plan.cells });
      cells.links = new Int32Array(await unpack(cells.links));
      for (const name of ["centres", "hubs", "gates", "feet"]) cells[name] = new Float32Array(await unpack(cells[name]));
    }
    return geometry;
  }

  async withWalls({ bare, walls, signs, start, goals, entrances }) {
    bare = new Uint8Array(await unpack(bare));
    return Object.assign(new Geometry(), this, { bare, walls, signs, start, goals, entrances });
  }

  centre(position) {
    if (!this.cells) return [position % this.cols, Math.floor(position / this.cols)];
    return this.cells.centres.subarray(2 * position, 2 * position + 2);
  }

  /** The line along a path of positions. */
  route(path) {
    const route = new Path2D();
    if (!this.cells) for (const position of path) route.lineTo(...this.centre(position));
    else if (path.length > 1) path.forEach((cell, at) => this.cross(route, cell, path[at - 1], path[at + 1]));
    return route;
  }

  /** Add the part of a path that lies in one cell. */
  cross(route, cell, before, after) {
    const { gates, feet, hubs } = this.cells;
    const [wayIn, wayOut] = [this.way(cell, before), this.way(cell, after)];
    const [from, to] = [this.joint(feet, cell, wayIn), this.joint(feet, cell, wayOut)];
    route.moveTo(...this.joint(gates, cell, wayIn));
    route.lineTo(...from);
    if (hubs.length) {
      const [x, y] = hubs.subarray(2 * cell, 2 * cell + 2);
      const [first, last] = [from, to].map((foot) => Math.atan2(foot[1] - y, foot[0] - x));
      route.arc(x, y, Math.hypot(from[0] - x, from[1] - y), first, last, Math.sin(last - first) < 0);
    }
    route.lineTo(...this.joint(gates, cell, wayOut));
  }

  /** The way to a neighbour; without one, the cell's entrance or -1. */
  way(cell, neighbour) {
    const { links, ways } = this.cells;
    if (neighbour === undefined) return this.entrances[cell] ?? -1;
    return links.subarray(cell * ways, (cell + 1) * ways).indexOf(neighbour - cell);
  }

  joint(points, cell, way) {
    const [x, y] = this.centre(cell);
    const at = 2 * (cell * this.cells.ways + way);
    return way < 0 ? [x, y] : [x + points[at], y + points[at + 1]];
  }
}
