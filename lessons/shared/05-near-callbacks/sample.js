import { createWorld } from "nestbox";

let pairs = 0;

// In both callbacks, a real program would call a.collide(b) where these count.
function skipInteriors(a, b) {
  if (a.isSpace || b.isSpace) a.collide2(b, skipInteriors);
  else pairs++;
}

function recursive(a, b) {
  if (!a.isSpace && !b.isSpace) {
    pairs++;
    return;
  }
  a.collide2(b, recursive);
  for (const each of [a, b]) if (each.isSpace) each.collide(recursive);
}

// Not a callback: it walks the hierarchy, and opens each space once.
function once(space) {
  space.collide(skipInteriors);
  for (const child of space.children) if (child.isSpace) once(child);
}

const world = await createWorld();
const root = world.createSpace({ type: "simple" }); // Figure 1, with every geom at the origin.
const sphere = { type: "sphere", radius: 1 };
root.createGeom(sphere);
for (let i = 0; i < 2; i++) {
  const child = root.createSpace({ type: "simple" });
  child.createGeom(sphere);
  child.createGeom(sphere);
}

const counts = [() => root.collide(recursive), () => root.collide(skipInteriors), () => once(root)].map((walk) => {
  pairs = 0;
  walk();
  return pairs;
});
console.log(`recursive ${counts[0]}, skip interiors ${counts[1]}, once ${counts[2]}`);

world.dispose();
