import { createWorld } from "nestbox";

const world = await createWorld();
const group = world.createJointGroup();
const space = world.createSpace({ type: "simple" });
space.createGeom({ type: "plane" });

const ball = world.createBody({ position: [0, 2.75, 2] });
space.createGeom({ type: "sphere", radius: 0.25, body: ball });
const box = world.createBody({ position: [0, 0.15, 0], velocity: [5, 0, 0] });
space.createGeom({ type: "box", size: [0.6, 0.3, 0.6], body: box });

// Giving a field turns its mode on, and dContactApprox1 is on unless approx1 is false.
const surface = { bounce: 0.6, bounce_vel: 0.2, mu: 0.32 };
function near(a, b) {
  for (const contact of a.collide(b, 4)) group.addContact(contact, surface);
}

let peak = 0;
for (let step = 0; step < 2000; step++) {
  space.collide(near);
  world.step(0.001);
  group.empty();
  if (ball.velocity.y > 0) peak = Math.max(peak, ball.position.y - 0.25);
}
console.log(`the ball rebounds to ${peak.toFixed(1)} m`);
console.log(`the box slides ${box.position.x.toFixed(1)} m`);

world.dispose();
