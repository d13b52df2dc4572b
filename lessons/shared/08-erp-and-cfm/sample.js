import { createWorld } from "nestbox";

// Hangs 2 kg on a joint that is a spring and a damper, and returns how far it has sunk after 5 s.
async function sag(solver) {
  const [h, k, c] = [0.01, 200, 20];
  const world = await createWorld({ solver, erp: (h * k) / (h * k + c), cfm: 1 / (h * k + c) });

  const body = world.createBody({ mass: 2 });
  world.createJoint({ type: "ball", bodies: [body, null], anchor: [0, 0, 0] });

  for (let step = 0; step < 500; step++) world.step(h);
  const sunk = -body.position.y;
  world.dispose();
  return sunk;
}

for (const solver of ["exact", "quick"]) console.log(`${solver}: ${(1000 * (await sag(solver))).toFixed(0)} mm`);
