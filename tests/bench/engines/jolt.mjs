import { IDENTITY, sharing, Y_TO_Z, ZERO } from "./shapes.mjs";

const [STILL, MOVING] = [0, 1];
const toArray = (vector) => [vector.GetX(), vector.GetY(), vector.GetZ()];

function createInterface(J, bodyCount) {
  const pairs = new J.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STILL, MOVING);
  pairs.EnableCollision(MOVING, MOVING);
  const layers = new J.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STILL, MOVING]) layers.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));
  const settings = new J.JoltSettings();
  settings.mMaxBodies = bodyCount + 16;
  settings.mMaxBodyPairs = 65536;
  settings.mMaxContactConstraints = 12000;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new J.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  return new J.JoltInterface(settings);
}

export async function start() {
  const J = await (await import("jolt-physics/wasm")).default();
  const shapes = {
    box: ({ size }) =>
      new J.BoxShapeSettings(new J.Vec3(...size.map((side) => side / 2)), Math.min(0.05, Math.min(...size) / 2)),
    sphere: ({ radius }) => new J.SphereShapeSettings(radius),
    capsule: ({ radius, length }) =>
      new J.RotatedTranslatedShapeSettings(
        new J.Vec3(...ZERO),
        new J.Quat(...Y_TO_Z),
        new J.CapsuleShapeSettings(length / 2, radius),
      ),
    convex({ points }) {
      const hull = new J.ConvexHullShapeSettings();
      for (const point of points) hull.mPoints.push_back(new J.Vec3(...point));
      return hull;
    },
    trimesh({ vertices, indices }) {
      const [points, triangles] = [new J.VertexList(), new J.IndexedTriangleList()];
      for (let i = 0; i < vertices.length; i += 3) points.push_back(new J.Float3(...vertices.slice(i, i + 3)));
      for (let i = 0; i < indices.length; i += 3)
        triangles.push_back(new J.IndexedTriangle(...indices.slice(i, i + 3), 0));
      return new J.MeshShapeSettings(points, triangles, new J.PhysicsMaterialList());
    },
  };
  return (scene) => {
    const jolt = createInterface(J, scene.bodies.length + scene.statics.length);
    const system = jolt.GetPhysicsSystem();
    const owner = system.GetBodyInterface();
    system.SetGravity(new J.Vec3(...scene.gravity));
    const shapeOf = sharing((shape) => shapes[shape.type](shape).Create().Get());
    const add = ({ shape, position, quaternion = IDENTITY, velocity = ZERO, spin = ZERO, mass }) => {
      const temporaries = [
        new J.RVec3(...position),
        new J.Quat(...quaternion),
        new J.Vec3(...velocity),
        new J.Vec3(...spin),
      ];
      const type = mass ? J.EMotionType_Dynamic : J.EMotionType_Static;
      const settings = new J.BodyCreationSettings(
        shapeOf(shape),
        ...temporaries.slice(0, 2),
        type,
        mass ? MOVING : STILL,
      );
      Object.assign(settings, {
        mLinearVelocity: temporaries[2],
        mAngularVelocity: temporaries[3],
        mFriction: scene.mu,
        mRestitution: scene.bounce,
        mLinearDamping: 0,
        mAngularDamping: 0,
        mAllowSleeping: scene.sleep,
      });
      if (mass) {
        settings.mOverrideMassProperties = J.EOverrideMassProperties_CalculateInertia;
        settings.mMassPropertiesOverride.mMass = mass;
      }
      const body = owner.CreateBody(settings);
      owner.AddBody(body.GetID(), mass ? J.EActivation_Activate : J.EActivation_DontActivate);
      for (const temporary of [settings, ...temporaries]) J.destroy(temporary);
      return body;
    };
    scene.statics.forEach(add);
    const bodies = scene.bodies.map(add);
    // The benchmark's jointed bodies are too far apart to touch, so they need no filter.
    for (const { first, second, anchor } of scene.joints) {
      const settings = new J.PointConstraintSettings();
      settings.mPoint1 = settings.mPoint2 = new J.RVec3(...anchor);
      system.AddConstraint(settings.Create(bodies[second] ?? jolt.sGetFixedToWorldBody(), bodies[first]));
    }
    system.OptimizeBroadPhase();
    return {
      step: () => jolt.Step(1 / 60, 1),
      read(i) {
        const rotation = bodies[i].GetRotation();
        return {
          quaternion: [...toArray(rotation), rotation.GetW()],
          position: toArray(bodies[i].GetPosition()),
          velocity: toArray(bodies[i].GetLinearVelocity()),
          spin: toArray(bodies[i].GetAngularVelocity()),
          asleep: !bodies[i].IsActive(),
        };
      },
      // Its wasm memory has a fixed size, so the part in use is what counts.
      bytes: () => jolt.sGetTotalMemory() - jolt.sGetFreeMemory(),
      dispose: () => J.destroy(jolt),
    };
  };
}
