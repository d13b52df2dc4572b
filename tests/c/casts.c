/* Ray casts and impulses: what a game asks of the engine between steps. */
#include "rig.h"
#include "space_kinds.h"

/* The nearest contact of a ray geom with each member in turn. */
static double nearestByCollide(dSpaceID space, dGeomID ray) {
  double nearest = INFINITY;
  for (int i = 0; i < dSpaceGetNumGeoms(space); i++) {
    dContactGeom contact;
    if (dCollide(ray, dSpaceGetGeom(space, i), 1, &contact, sizeof contact)) {
      nearest = fmin(nearest, contact.depth);
    }
  }
  return nearest;
}

static void aCastFindsWhatTestingEveryGeomFinds(void) {
  for (int kind = 0; kind < kindCount; kind++) {
    begin(builtIn);
    NOTE("kind %d", kind);
    rig.space = createSpace(kind, NULL);
    addFloor();
    addPile(18);
    for (int i = 0; i < 60; i++) {
      dGeomID post = dCreateSphere(rig.space, (dReal)randomBetween(0.1, 2));
      dReal x = (dReal)randomBetween(5, 40);
      dGeomSetPosition(post, x, 1, (dReal)randomBetween(-40, 40));
    }
    dGeomID ray = dCreateRay(NULL, 100);
    int hits = 0;
    for (int i = 0; i < 200; i++) {
      nbRayQuery query = {.length = 100};
      for (int axis = 0; axis < 3; axis++) {
        query.start[axis] = (dReal)randomBetween(0.1, 3);
        query.direction[axis] = i % 4 == axis ? 0 : (dReal)(randomBetween(-1, 1) * (axis == 1 ? 0.1 : 1));
      }
      const dReal *p = query.start, *d = query.direction;
      dGeomRaySet(ray, p[0], p[1], p[2], d[0], d[1], d[2]);
      dContactGeom hit;
      double found = nbSpaceCastRay(rig.space, &query, &hit) ? hit.depth : INFINITY;
      CHECK(found == nearestByCollide(rig.space, ray));
      hits += isfinite(found);
      run(i % 8 == 7);
      if (i % 50 == 49) {
        dGeomDestroy(dSpaceGetGeom(rig.space, 30));
      }
    }
    CHECK_RANGE(hits, 50, 199);
  }
}

static void aCastOpensTransformsAndRefusesNonsense(void) {
  begin(builtIn);
  dGeomID transform = dCreateGeomTransform(rig.space), inner = dCreateSphere(NULL, 1);
  dGeomSetPosition(inner, 5, 0, 0);
  dGeomTransformSetGeom(transform, inner);
  dContactGeom hit;
  CHECK(nbSpaceCastRay(rig.space, &(nbRayQuery){.direction = {1, 0, 0}, .length = 9}, &hit) && hit.g2 == transform);
  CHECK_VECTOR(hit.pos, 4, 0, 0, 1e-6);
  CHECK_ERROR(nbSpaceCastRay(rig.space, &(nbRayQuery){.length = 9}, &hit), "direction");
  CHECK_ERROR(nbSpaceCastRay(rig.space, &(nbRayQuery){.direction = {1, 0, 0}, .length = -1}, &hit), "length");
}

/* Whatever the inertia, an impulse adds itself to the momentum, and its moment to the angular momentum. */
static void anImpulseAddsItsMomentum(void) {
  begin(builtIn);
  dMass mass;
  dMassSetParameters(&mass, 2, 0, 0, 0, 3, 4, 5, 0.5F, -0.4F, 0.3F);
  dBodyID body = addBody(&mass, NULL, 0, 0, 0);
  dBodySetQuaternion(body, (const dReal[]){0.3F, 0.5F, -0.7F, 0.1F});
  nbBodyAddImpulse(body, 0, 6, 0, (const dReal[]){2, 0, 1});
  nbBodyAddAngularImpulse(body, 0, 7, 0);
  nbWorldTotals totals;
  nbWorldGetTotals(rig.world, &totals);
  const double moment[] = {-6, 7, 12};
  for (int axis = 0; axis < 3; axis++) {
    CHECK_NEAR(totals.momentum[axis], axis == 1 ? 6 : 0, 1e-5);
    CHECK_NEAR(totals.angularMomentum[axis], moment[axis], 1e-4);
  }
  CHECK_ERROR(nbBodyAddImpulse(body, NAN, 0, 0, NULL), "impulse");
}

RUN_TESTS(TEST(aCastFindsWhatTestingEveryGeomFinds), TEST(aCastOpensTransformsAndRefusesNonsense),
          TEST(anImpulseAddsItsMomentum))
