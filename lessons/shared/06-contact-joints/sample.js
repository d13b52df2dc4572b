import { createWorld } from "nestbox";

const world = await createWorld({ solver: "exact" });
const group = world.createJointGroup({ feedback: true });
const space = world.createSpace({ type: "simple" });

const body = world.createBody({ position: [0, 0.6, 0] });
space.createGeom({ type: "box", size: [1, 1, 1], body });
body.fitMass({ mass: 2 });
space.createGeom({ type: "plane" });

function near(a, b) {
  // addContact both creates the joint and attaches it.
  for (const contact of a.collide(b, 4)) group.addContact(contact, { mu: 0.6 });
}

let feedback = [];
for (let step = 0; step < 200; step++) {
  space.collide(near);
  world.step(0.01);
  feedback = group.feedback;
  group.empty();
}
const force = feedback.reduce((sum, { force1 }) => sum + force1.y, 0);
console.log(`${feedback.length} joints carry ${force.toFixed(1)} N at y = ${body.position.y.toFixed(2)}`);

world.dispose();
