import { createWorld } from "nestbox";

const world = await createWorld({ gravity: [0, -9.81, 0], solver: "exact" });
const space = world.createSpace({ type: "simple" });

const body = world.createBody({ position: [0, 10, 0] });
space.createGeom({ type: "sphere", radius: 0.5, body });
body.fitMass({ mass: 2 });

const marker = space.createGeom({ type: "box", size: [0.1, 0.1, 0.1], body, position: [0, 1, 0] });
const shelf = space.createGeom({ type: "box", size: [4, 0.2, 4], position: [0, 8, 0] }); // No body: static.

for (let i = 0; i < 1000; i++) world.step(0.001);
console.log(`body   y = ${body.position.y.toFixed(1)}`);
console.log(`marker y = ${marker.position.y.toFixed(1)}`);
console.log(`shelf  y = ${shelf.position.y.toFixed(1)}`);

world.dispose();
