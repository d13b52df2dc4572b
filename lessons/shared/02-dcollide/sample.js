import { createWorld } from "nestbox";

const world = await createWorld();
const ground = world.createGeom({ type: "plane" });
const box = world.createGeom({ type: "box", size: [1, 1, 1], position: [0, 0.45, 0] });

// collide returns an array of objects, so there is no stride to get wrong.
function report(name, contacts) {
  const { normal, depth } = contacts[0];
  console.log(`${name}: ${contacts.length} contacts, normal y ${normal.y.toFixed(0)}, depth ${depth.toFixed(2)}`);
}
report("box, ground", box.collide(ground, 8));
report("ground, box", ground.collide(box, 8));

world.dispose();
