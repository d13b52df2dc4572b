import { createWorld } from "nestbox";

const world = await createWorld();
const group = world.createJointGroup();
const space = world.createSpace({ type: "simple" });
space.createGeom({ type: "plane" });

// 2 and 4 are the defaults here. 3 and 5 cannot be written.
const surface = { mu: 0.5, bounce: 0.5, bounce_vel: 0.2, approx1: true };
function near(a, b) {
  for (const contact of a.collide(b, 4)) group.addContact(contact, surface);
}

const ball = world.createBody({ position: [0, 2.5, 3] });
space.createGeom({ type: "sphere", radius: 0.5, body: ball });
const crate = world.createBody({ position: [0, 0.2, 0], velocity: [3, 0, 0] });
space.createGeom({ type: "box", size: [1, 0.4, 1], body: crate });
crate.fitMass({ mass: 20 });

let peak = 0;
for (let step = 0; step < 1500; step++) {
  space.collide(near);
  world.step(0.002);
  group.empty(); // 1
  if (ball.velocity.y > 0) peak = Math.max(peak, ball.position.y - 0.5);
}
console.log(`the ball rebounds ${peak.toFixed(1)} m and ends at y = ${ball.position.y.toFixed(1)}`);
console.log(`the crate slides ${crate.position.x.toFixed(1)} m`);

world.dispose();
