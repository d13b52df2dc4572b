import { createWorld } from "nestbox";

const [BALL, SHELF, GATE] = [1, 2, 4];

const world = await createWorld({ solver: "exact" });
const space = world.createSpace({ type: "simple" });

const ball = world.createBody({ position: [0, 10, 0] });
const slab = { type: "box", size: [4, 1, 4] };
space.createGeom({ type: "sphere", radius: 0.5, body: ball, categoryBits: BALL, collideBits: 0 });
space.createGeom({ ...slab, position: [0, 7, 0], categoryBits: SHELF, collideBits: 0 });
// One side's wish is enough.
const gate = space.createGeom({ ...slab, position: [0, 4.1, 0], categoryBits: GATE, collideBits: BALL });

let sensed = false;
let otherPairs = 0;
function near(a, b) {
  // A sensor: take note, and make no joint.
  if (a === gate || b === gate) sensed = a.collide(b, 1).length > 0;
  else otherPairs++;
}

let steps = 0;
for (; !sensed && steps < 2000; steps++) {
  world.step(0.001);
  space.collide(near);
}
console.log(`pairs with the shelf: ${otherPairs}`);
console.log(`gate reached after ${(steps * 0.001).toFixed(1)} s, at ${(-ball.velocity.y).toFixed(1)} m/s`);

world.dispose();
