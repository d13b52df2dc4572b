import { createWorld } from "nestbox";

const world = await createWorld();

function run(options) {
  const space = world.createSpace(options);
  for (let x = 0; x < 10; x++) {
    for (let z = 0; z < 10; z++) space.createGeom({ type: "sphere", radius: 0.5, position: [0.9 * x, 0, 0.9 * z] });
  }
  let [near, touching] = [0, 0];
  space.collide((a, b) => {
    near++;
    touching += a.collide(b, 1).length;
  });
  console.log(`${options.type}: ${near} near, ${touching} touching`);
  space.destroy();
}

run({ type: "simple" });
run({ type: "hash", levels: [0, 2] });
run({ type: "quadtree", center: [4, 0, 4], extents: [5, 1, 5], depth: 3 });
run({ type: "tree" });
world.dispose();
