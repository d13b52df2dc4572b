import { createWorld } from "nestbox";

const [EDGES, CHOSEN] = [2, 256]; // nbAxisEdges and nbAxisChosen
const world = await createWorld();

function turn(geom, x, y, z) {
  const half = Math.PI / 8; // 45 degrees
  geom.quaternion = [x * Math.sin(half), y * Math.sin(half), z * Math.sin(half), Math.cos(half)];
}

// Collides the two with the trace on, and reads from it which axis was chosen.
function report(a, b) {
  let count;
  const collide = () => {
    count = a.collide(b, 8).length;
  };
  for (const { kind, flags, values } of world.trace(collide, { focus: [a, b] })) {
    if (kind !== "axis" || !(flags & CHOSEN)) continue;
    const source = (flags & 0xff) === EDGES ? "two edges" : "a face";
    console.log(`axis from ${source}, overlap ${(-values[3]).toFixed(3)}, contacts ${count}`);
  }
}

const lower = world.createGeom({ type: "box", size: [1, 1, 1] });
const upper = world.createGeom({ type: "box", size: [1, 1, 1] });

upper.position = [0, 0.95, 0];
turn(upper, 0, 1, 0);
report(upper, lower);

upper.position = [0, 1.35, 0];
turn(upper, 1, 0, 0);
turn(lower, 0, 0, 1);
report(upper, lower);

world.dispose();
