// Place documents: each cluster is a disc, inside which links pull and documents repel.
// Nothing is random, so the same name always gives the same picture.

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const ROUNDS = 120;
const GAP = 16;
const WIDENING = 1.5;
const SPOTS = 200;
const CLEARANCE = 11;

/**
 * Returns the discs `{cluster, x, y, radius}`, and the point `{x, y, cluster}` of each document id.
 * What an earlier layout placed stays where it is, unless its disc has no room for a newcomer.
 */
export function layout(documents, ties, earlier = { discs: [], points: new Map() }) {
  const groups = new Map();
  for (const { id, cluster } of documents) groups.set(cluster, [...(groups.get(cluster) ?? []), id]);
  const discs = [];
  const points = new Map();
  for (const disc of earlier.discs.filter(({ cluster }) => groups.has(cluster))) {
    const kept = refill(disc, groups.get(disc.cluster), earlier.points);
    if (!kept) continue;
    discs.push(disc);
    kept.forEach((point, id) => points.set(id, point));
    groups.delete(disc.cluster);
  }
  for (const [cluster, ids] of [...groups].sort((a, b) => b[1].length - a[1].length)) {
    const inner = ids.length > 1 ? 17 * Math.sqrt(ids.length) - 6 : 0;
    const disc = { cluster, ...place(discs, inner + 18) };
    discs.push(disc);
    spread(ids, ties).forEach(({ x, y }, n) => points.set(ids[n], { cluster, x: disc.x + x * inner, y: disc.y + y * inner }));
  }
  return { discs, points };
}

/** A disc's points as they were, with each newcomer in the widest gap. Null if no gap is wide enough. */
function refill({ cluster, x, y, radius }, ids, earlier) {
  const points = new Map(ids.filter((id) => earlier.get(id)?.cluster === cluster).map((id) => [id, earlier.get(id)]));
  const scale = (radius - CLEARANCE / 2) / Math.sqrt(SPOTS);
  const spots = sunflower(SPOTS).map((spot) => ({ cluster, x: x + scale * spot.x, y: y + scale * spot.y }));
  for (const id of ids.filter((each) => !points.has(each))) {
    const gaps = spots.map((spot) => Math.min(...[...points.values()].map((point) => Math.hypot(point.x - spot.x, point.y - spot.y))));
    const widest = Math.max(...gaps);
    if (widest < CLEARANCE) return null;
    points.set(id, spots[gaps.indexOf(widest)]);
  }
  return points;
}

/** Evenly spread points, within a radius of the square root of their number. */
function sunflower(length) {
  return Array.from({ length }, (_, n) => ({ x: Math.sqrt(n + 0.5) * Math.cos(n * GOLDEN_ANGLE), y: Math.sqrt(n + 0.5) * Math.sin(n * GOLDEN_ANGLE) }));
}

/** The first free spot on a wide spiral. */
function place(discs, radius) {
  for (let turn = 0; ; turn += 0.2) {
    const x = WIDENING * 2 * turn * Math.cos(turn);
    const y = 2 * turn * Math.sin(turn);
    if (discs.every((disc) => Math.hypot(disc.x - x, disc.y - y) >= disc.radius + radius + GAP)) return { x, y, radius };
  }
}

/** Points within the unit circle. */
function spread(ids, ties) {
  const points = sunflower(ids.length);
  const byId = new Map(ids.map((id, n) => [id, points[n]]));
  const springs = ties.map((pair) => pair.map((id) => byId.get(id))).filter(([a, b]) => a && b);
  for (let round = ROUNDS; round > 0; round--) relax(points, springs, (0.1 + Math.sqrt(ids.length) / 6) * (round / ROUNDS));
  const mean = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const [x, y] = [mean("x"), mean("y")];
  const reach = Math.max(...points.map((point) => Math.hypot(point.x - x, point.y - y))) || 1;
  return points.map((point) => ({ x: (point.x - x) / reach, y: (point.y - y) / reach }));
}

function relax(points, springs, stride) {
  for (const a of points) {
    [a.dx, a.dy] = [-a.x, -a.y];
    for (const b of points) {
      const squared = (a.x - b.x) ** 2 + (a.y - b.y) ** 2 + 0.01;
      a.dx += (a.x - b.x) / squared;
      a.dy += (a.y - b.y) / squared;
    }
  }
  for (const [a, b] of springs) {
    const [x, y] = [0.3 * (b.x - a.x), 0.3 * (b.y - a.y)];
    [a.dx, a.dy, b.dx, b.dy] = [a.dx + x, a.dy + y, b.dx - x, b.dy - y];
  }
  for (const point of points) {
    const brake = Math.min(0.3, stride / (Math.hypot(point.dx, point.dy) || 1));
    point.x += brake * point.dx;
    point.y += brake * point.dy;
  }
}
