import { createWorld } from "nestbox";

const world = await createWorld();

// Every sphere is at the origin, so all bounds overlap.
const addSphere = (space, name) => space.createGeom({ type: "sphere", radius: 1, name });

function cross(title, first, second) {
  const pairs = [];
  first.collide2(second, (a, b) => pairs.push(`${a.name}-${b.name}`));
  console.log(`${title}: ${pairs.join(" ")}`);
}

const space1 = world.createSpace({ type: "simple" });
const geom1 = addSphere(space1, "Geom1");
const space2 = space1.createSpace({ type: "simple" });
addSphere(space2, "Geom2");
addSphere(space2, "Geom3");
const space3 = space1.createSpace({ type: "simple" });
addSphere(space3, "Geom4");
addSphere(space3, "Geom5");

let withSpace = 0;
space1.collide((a, b) => {
  if (a.isSpace || b.isSpace) withSpace++;
});
console.log(`Space1: ${withSpace} pairs that hold a space`);
cross("Geom1, Space2", geom1, space2);
cross("Space2, Geom1", space2, geom1);

world.dispose();
