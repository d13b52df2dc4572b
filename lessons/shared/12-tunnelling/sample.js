import { createWorld } from "nestbox";

// Fires a ball at a wall 2 cm thick, and returns where it is 0.1 s later.
async function fire(sweep) {
  const world = await createWorld({ gravity: [0, 0, 0], sweep });
  const space = world.createSpace({ type: "simple" });
  space.createGeom({ type: "box", size: [0.02, 3, 3] });

  const ball = world.createBody({ position: [-8, 0, 0], velocity: [200, 0, 0] });
  space.createGeom({ type: "sphere", radius: 0.2, body: ball });

  for (let step = 0; step < 6; step++) world.collideAndStep(space, 1 / 60); // Collides, steps and sweeps.
  const { x } = ball.position;
  world.dispose();
  return x;
}

console.log(`without the sweep: x = ${(await fire(false)).toFixed(1)}`);
console.log(`with the sweep: x = ${(await fire(true)).toFixed(1)}`);
