import { sub } from "../vectors.mjs";
import { IDENTITY, sharing, ZERO } from "./shapes.mjs";

/** In Node the module cannot fetch its own wasm. */
async function readWasm() {
  if (!globalThis.process) return undefined;
  const { readFile } = await import("node:fs/promises");
  return readFile(new URL("./HavokPhysics.wasm", import.meta.resolve("@babylonjs/havok")));
}

export async function start() {
  const { default: load } = await import("@babylonjs/havok");
  const H = await load({ wasmBinary: await readWasm() });
  const copy = (heap, values) => {
    const address = H._malloc(4 * values.length);
    H[heap].set(values, address / 4);
    return address;
  };
  const shapes = {
    box: ({ size }) => H.HP_Shape_CreateBox(ZERO, IDENTITY, size),
    sphere: ({ radius }) => H.HP_Shape_CreateSphere(ZERO, radius),
    capsule: ({ radius, length }) => H.HP_Shape_CreateCapsule([0, 0, -length / 2], [0, 0, length / 2], radius),
    convex: ({ points }) => H.HP_Shape_CreateConvexHull(copy("HEAPF32", points.flat()), points.length),
    trimesh: ({ vertices, indices }) =>
      H.HP_Shape_CreateMesh(
        copy("HEAPF32", vertices),
        vertices.length / 3,
        copy("HEAP32", indices),
        indices.length / 3,
      ),
  };
  return (scene) => {
    const [, world] = H.HP_World_Create();
    H.HP_World_SetGravity(world, scene.gravity);
    H.HP_World_SetIdealStepTime(world, 1 / 60);
    const shapeOf = sharing((shape) => {
      const [, made] = shapes[shape.type](shape);
      const { GEOMETRIC_MEAN, MAXIMUM } = H.MaterialCombine;
      H.HP_Shape_SetMaterial(made, [scene.mu, scene.mu, scene.bounce, GEOMETRIC_MEAN, MAXIMUM]);
      return made;
    });
    const add = ({ shape, position, quaternion = IDENTITY, velocity = ZERO, spin = ZERO, mass }) => {
      const [, body] = H.HP_Body_Create();
      H.HP_Body_SetQTransform(body, [position, quaternion]);
      H.HP_Body_SetMotionType(body, mass ? H.MotionType.DYNAMIC : H.MotionType.STATIC);
      if (shape) H.HP_Body_SetShape(body, shapeOf(shape));
      H.HP_World_AddBody(world, body, false);
      if (mass) {
        const [, [centre, , inertia, axes]] = H.HP_Shape_BuildMassProperties(shapeOf(shape));
        H.HP_Body_SetMassProperties(body, [centre, mass, inertia, axes]);
        H.HP_Body_SetLinearDamping(body, 0);
        H.HP_Body_SetAngularDamping(body, 0);
        H.HP_Body_SetLinearVelocity(body, velocity);
        H.HP_Body_SetAngularVelocity(body, spin);
        if (!scene.sleep) H.HP_Body_SetActivationControl(body, H.ActivationControl.ALWAYS_ACTIVE);
      }
      return body;
    };
    const statics = [{ position: ZERO }, ...scene.statics].map(add);
    const bodies = scene.bodies.map(add);
    const joints = scene.joints.map(({ first, second, anchor }) => {
      const local = (body) => (body === null ? anchor : sub(anchor, scene.bodies[body].position));
      const [, joint] = H.HP_Constraint_Create();
      H.HP_Constraint_SetParentBody(joint, bodies[second] ?? statics[0]);
      H.HP_Constraint_SetChildBody(joint, bodies[first]);
      H.HP_Constraint_SetAnchorInParent(joint, local(second), [1, 0, 0], [0, 1, 0]);
      H.HP_Constraint_SetAnchorInChild(joint, local(first), [1, 0, 0], [0, 1, 0]);
      for (const axis of ["LINEAR_X", "LINEAR_Y", "LINEAR_Z"]) {
        H.HP_Constraint_SetAxisMode(joint, H.ConstraintAxis[axis], H.ConstraintAxisLimitMode.LOCKED);
      }
      H.HP_Constraint_SetCollisionsEnabled(joint, false);
      H.HP_Constraint_SetEnabled(joint, true);
      return joint;
    });
    return {
      step: () => H.HP_World_Step(world, 1 / 60),
      read(i) {
        const [, [position, quaternion]] = H.HP_Body_GetQTransform(bodies[i]);
        return {
          position,
          quaternion,
          velocity: H.HP_Body_GetLinearVelocity(bodies[i])[1],
          spin: H.HP_Body_GetAngularVelocity(bodies[i])[1],
          asleep: H.HP_Body_GetActivationState(bodies[i])[1] === H.ActivationState.INACTIVE,
        };
      },
      dispose() {
        for (const joint of joints) {
          H.HP_Constraint_SetEnabled(joint, false);
          H.HP_Constraint_Release(joint);
        }
        for (const body of [...bodies, ...statics]) {
          H.HP_World_RemoveBody(world, body);
          H.HP_Body_Release(body);
        }
        H.HP_World_Release(world);
      },
    };
  };
}
