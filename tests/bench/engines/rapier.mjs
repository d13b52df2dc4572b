import { sub, toArray } from "../vectors.mjs";
import { IDENTITY, Y_TO_Z, ZERO } from "./shapes.mjs";

const toObject = ([x, y, z, w]) => (w === undefined ? { x, y, z } : { x, y, z, w });

export async function start() {
  const { default: R } = await import("@dimforge/rapier3d-simd-compat");
  await R.init();
  const colliders = {
    box: ({ size }) => R.ColliderDesc.cuboid(...size.map((side) => side / 2)),
    sphere: ({ radius }) => R.ColliderDesc.ball(radius),
    capsule: ({ radius, length }) => R.ColliderDesc.capsule(length / 2, radius).setRotation(toObject(Y_TO_Z)),
    convex: ({ points }) => R.ColliderDesc.convexHull(new Float32Array(points.flat())),
    trimesh: ({ vertices, indices }) => R.ColliderDesc.trimesh(new Float32Array(vertices), new Uint32Array(indices)),
  };
  return (scene) => {
    const world = new R.World(toObject(scene.gravity));
    const add = ({ shape, position, quaternion = IDENTITY, velocity = ZERO, spin = ZERO, mass }) => {
      const description = (mass ? R.RigidBodyDesc.dynamic() : R.RigidBodyDesc.fixed())
        .setTranslation(...position)
        .setRotation(toObject(quaternion))
        .setLinvel(...velocity)
        .setAngvel(toObject(spin))
        .setCanSleep(scene.sleep || !mass);
      const body = world.createRigidBody(description);
      const collider = colliders[shape.type](shape).setFriction(scene.mu).setRestitution(scene.bounce);
      world.createCollider(mass ? collider.setMass(mass) : collider, body);
      return body;
    };
    scene.statics.forEach(add);
    const bodies = scene.bodies.map(add);
    const ground = world.createRigidBody(R.RigidBodyDesc.fixed());
    for (const { first, second, anchor } of scene.joints) {
      const local = (body) => toObject(body === null ? anchor : sub(anchor, scene.bodies[body].position));
      const joint = R.JointData.spherical(local(first), local(second));
      world.createImpulseJoint(joint, bodies[first], bodies[second] ?? ground, true).setContactsEnabled(false);
    }
    return {
      step: () => world.step(),
      read: (i) => ({
        position: toArray(bodies[i].translation()),
        quaternion: toArray(bodies[i].rotation()),
        velocity: toArray(bodies[i].linvel()),
        spin: toArray(bodies[i].angvel()),
        asleep: bodies[i].isSleeping(),
      }),
      dispose: () => world.free(),
    };
  };
}
