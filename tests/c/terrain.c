/* Meshes and heightfields as ground: inner edges, bumps, fast bodies and rays. */
#include "rig.h"

#include "geometry.h"

#include <nestbox/shape.h>

enum { cells = 40, lines = cells + 1 };

typedef double Relief(double x, double z);

static float heights[lines * lines], vertices[lines * lines * 3];
static dTriIndex indices[cells * cells * 6];

static double flat(double x, double z) { return 0 * x * z; }
static double saddles(double x, double z) { return sin(0.35 * x) * cos(0.3 * z) + 8e-4 * (x * x + z * z); }
static double ripples(double x, double z) { return 0.004 * sin(x) * cos(1.3 * z); }
static double rubble(double x, double z) { return flat(x, z) + randomBetween(-0.5, 0.5); }

static dGeomID makeMeshOf(dSpaceID space, const float *points, int pointCount, const dTriIndex *corners,
                          int cornerCount) {
  dTriMeshDataID data = dGeomTriMeshDataCreate();
  dGeomTriMeshDataBuildSingle(data, points, 3 * sizeof(float), pointCount, corners, cornerCount, 3 * sizeof(dTriIndex));
  return dCreateTriMesh(space, data, NULL, NULL, NULL);
}

/* Cells of 1 m. Both kinds have the same triangles. */
static dGeomID makeTerrain(dSpaceID space, Relief *relief, bool isField) {
  for (int i = 0; relief && i < lines * lines; i++) {
    int x = i % lines - cells / 2, z = i / lines - cells / 2;
    heights[i] = (float)relief(x, z);
    memcpy(vertices + 3 * i, (const float[]){(float)x, heights[i], (float)z}, 3 * sizeof(float));
  }
  indexGrid(indices, cells);
  if (!isField) {
    return makeMeshOf(space, vertices, lines * lines, indices, COUNT(indices));
  }
  dHeightfieldDataID data = dGeomHeightfieldDataCreate();
  dGeomHeightfieldDataBuildSingle(data, heights, 1, cells, cells, lines, lines, 1, 0, 1, 0);
  return dCreateHeightfield(space, data, 1);
}

/* As exporters write it: no vertex is shared. */
static dGeomID makeSoup(dSpaceID space) {
  static float soup[COUNT(indices) * 3];
  static dTriIndex order[COUNT(indices)];
  dGeomDestroy(makeTerrain(0, flat, false));
  for (int i = 0; i < COUNT(indices); i++) {
    memcpy(soup + 3 * i, vertices + 3 * indices[i], 3 * sizeof(float));
    order[i] = (dTriIndex)i;
  }
  return makeMeshOf(space, soup, COUNT(indices), order, COUNT(indices));
}

static Solid solid;

/* Brings the solid down by its distance from the ground until `gap` is left, and returns the direction of that gap. */
static Vector lowerTo(dGeomID ground, double gap) {
  dVector3 onSolid, onGround;
  for (int i = 0; i < 60; i++) {
    double distance = nbGeomDistance(solid.geom, ground, onSolid, onGround);
    if (distance < 1.01 * gap) {
      break;
    }
    shiftSolid(&solid, times(minus(vectorAt(onGround), vectorAt(onSolid)), 1 - gap / distance));
  }
  return unit(minus(vectorAt(onSolid), vectorAt(onGround)));
}

/* The distance is found triangle by triangle, with no regard for their neighbours, so it checks the rules for edges. */
static void whateverIsPushedIntoBumpyGroundIsPushedBack(void) {
  Relief *const reliefs[] = {saddles, ripples, rubble};
  const double gap = 0.002, push = 0.004;
  for (int variant = 0; variant < 2 * COUNT(reliefs); variant++) {
    dGeomID ground = makeTerrain(0, reliefs[variant / 2], variant % 2);
    int tried = 0, matched = 0;
    for (int i = 0; i < 600; i++) {
      NOTE("ground %d, %s, pose %d", variant, nameOf((Kind)(i % 6)), i);
      makeRandomSolid(&solid, (Kind)(i % 6), i % 5 ? 1 : 3);
      Vector at = randomVector(-15, 15);
      shiftSolid(&solid, (Vector){at.x, 8, at.z});
      Vector normal = lowerTo(ground, gap);
      CHECK_EQUAL(touchOf(solid.geom, ground).count, 0);
      shiftSolid(&solid, times(normal, -gap - push));
      Touch touch = touchOf(solid.geom, ground);
      // Between two sharp corners a push can end beside the ground, with no overlap, or with a shorter way out.
      bool isRound = solid.kind == sphereKind || solid.kind == capsuleKind;
      if (isRound || variant < 4) {
        CHECK_RANGE(touch.depth, 0.7 * push, 1.5 * push);
      } else if (touch.count == 0) {
        CHECK_RANGE(nbGeomDistance(solid.geom, ground, NULL, NULL), -1e-4, INFINITY);
      }
      CHECK_RANGE(touch.depth, 0, 3 * push);
      tried += isRound || variant < 4;
      matched += (isRound || variant < 4) && dot(touch.normal, normal) > 0.99;
      destroySolid(&solid);
    }
    CHECK_RANGE(matched, 0.9 * tried, tried);
  }
}

/* Every ridge of a saddle, and the wedge of air above it that is over neither triangle. */
static void aBallFindsEveryPartOfASaddle(void) {
  dGeomID ground = makeTerrain(0, saddles, false);
  makeSolid(&solid, sphereKind, (Vector){0.45, 0, 0}, origin);
  for (int i = 0; i < 6000; i++) {
    Vector at = randomVector(-18, 18), near = randomVector(-0.2, 0.2);
    NOTE("pose %d", i);
    shiftSolid(&solid,
               minus((Vector){round(at.x) + near.x, saddles(at.x, at.z) + 1.2, i % 2 ? at.z : round(at.z) + near.z},
                     solid.place.at));
    shiftSolid(&solid, times(lowerTo(ground, 0.001), -0.002));
    CHECK_NEAR(touchOf(solid.geom, ground).depth, 0.001, 5e-5);
  }
}

static dBodyID addSolidBody(Kind kind, Place place, Vector half) {
  makeSolid(&solid, kind, half, origin);
  dMass mass;
  nbMassSetGeomTotal(&mass, 1, solid.geom);
  dSpaceAdd(rig.space, solid.geom);
  dBodyID body = addBody(&mass, solid.geom, place.at.x, place.at.y, place.at.z);
  dBodySetRotation(body, ROTATION_OF(place));
  return body;
}

static void nothingCatchesOnTheInnerEdgesOfFlatGround(void) {
  FOR_BOTH_PATHS(path) {
    for (int i = 0; i < 3 * 6 * 2; i++) {
      begin(path);
      setSurface(0, 0);
      int ground = i % 3;
      Kind kind = (Kind)(i / 3 % 6);
      bool alongGrid = i >= 18;
      NOTE("path %d, %s on ground %d, %s", path, nameOf(kind), ground, alongGrid ? "along the grid" : "across it");
      (void)(ground == 2 ? makeSoup(rig.space) : makeTerrain(rig.space, flat, ground));
      Place place = origin;
      place.at = (Vector){-12, 0.5, 0};
      if (kind >= hullKind) { // An octahedron lies on a face.
        Vector up = unit((Vector){1, 1, 1}), across = unit((Vector){1, -1, 0}), third = cross(across, up);
        place = (Place){
            {-12, 0.5 / sqrt(3), 0}, {across.x, up.x, third.x}, {across.y, up.y, third.y}, {across.z, up.z, third.z}};
      }
      dBodyID body = addSolidBody(kind, place, (Vector){0.5, 0.5, 0.5});
      run(20);
      Vector velocity = alongGrid ? (Vector){10, 0, 0} : (Vector){9.6, 0, 2.8};
      dBodySetLinearVel(body, XYZ(velocity));
      run(120); // 20 m
      CHECK_VECTOR(dBodyGetLinearVel(body), velocity.x, 0, velocity.z, 0.01);
      CHECK_NEAR(heightOf(body), place.at.y, 0.003);
    }
  }
}

static void bodiesComeToRestOnRoughGround(void) {
  for (int isField = 0; isField < 2; isField++) {
    begin(builtIn);
    dGeomID ground = makeTerrain(rig.space, rubble, isField);
    dBodyID bodies[30];
    for (int i = 0; i < COUNT(bodies); i++) {
      Place place = randomPlace(0);
      int column = i % 6, row = i / 6;
      place.at = (Vector){4.0 * column - 10, 2, 4.0 * row - 8};
      bodies[i] = addSolidBody((Kind)(i % 6), place, randomVector(0.25, 0.6));
      dBodySetDamping(bodies[i], 0.02F, 0.02F); // Or the round ones would roll to and fro for ever.
    }
    run(720);
    for (int i = 0; i < COUNT(bodies); i++) {
      NOTE("%s %d on a %s", nameOf((Kind)(i % 6)), i, isField ? "heightfield" : "mesh");
      CHECK_RANGE(nbGeomDistance(dBodyGetFirstGeom(bodies[i]), ground, NULL, NULL), -0.01, 0.005);
      CHECK_RANGE(speedOf(bodies[i]), 0, 0.05);
    }
  }
}

/* A 5 cm body at up to 500 m/s goes 8 m in a step. The hull and the mesh are 2 cm thick. */
static void aFastBodyStopsAtEveryKindOfWall(void) {
  static Solid wall;
  for (int i = 0; i < 5 * 8 * 2; i++) {
    begin(builtIn);
    dWorldSetGravity(rig.world, 0, 0, 0);
    Kind kind = (Kind)(i % 5), wallKind = (Kind)(1 + i / 5 % 8);
    NOTE("%s at a %s, case %d", nameOf(kind), nameOf(wallKind), i);
    bool isRod = wallKind == capsuleKind || wallKind == cylinderKind;
    makeSolid(&wall, wallKind, isRod ? (Vector){0.2, 0, 3} : (Vector){3, 0.01, 3}, origin);
    dSpaceAdd(rig.space, wall.geom);
    setSurface(isRod ? 10 : 0.6F, 0);
    Place place = randomPlace(0);
    place.at = (Vector){isRod ? 0 : 0.3, randomBetween(5, 9), 0.2};
    dBodyID body = addSolidBody(kind, place, (Vector){0.025, 0.025, 0.025});
    dBodySetLinearVel(body, 0, i < 40 ? -200 : -500, 0);
    double speed = speedOf(body);
    bool hasHit = false;
    for (int step = 0; step < 4 && !hasHit; step++) {
      run(1);
      hasHit = dBodyGetLinearVel(body)[1] > -0.99 * speed;
      CHECK_RANGE(isRod && hasHit ? 0 : heightOf(body), 0, 10); // It may glance off a rod.
    }
    CHECK(hasHit);
    CHECK_RANGE(speedOf(body), 0, speed);
    run(1);
    CHECK_RANGE(isRod ? 0 : heightOf(body), 0, INFINITY);
  }
}

static void aBallBouncesOnAMeshToESquaredTimesTheDrop(void) {
  for (int i = 0; i < 4; i++) {
    begin(builtIn);
    NOTE("case %d", i);
    nbWorldSetStepper(rig.world, i < 2 ? nbStepperQuick : nbStepperExact);
    dWorldSetCFM(rig.world, 1e-9F);
    setSurface(0, 0.8F);
    makeTerrain(rig.space, flat, i % 2);
    dBodyID ball = addBall(1, 0.25F, 0, 4.25, 0); // Straight over a vertex.
    double peak = 0;
    run(60);
    for (int step = 0; step < 70; step++) {
      run(1);
      peak = fmax(peak, heightOf(ball));
    }
    CHECK_NEAR(peak - 0.25, 0.64 * 4, 0.01 * 0.64 * 4);
    CHECK_NEAR(hypot(dBodyGetPosition(ball)[0], dBodyGetPosition(ball)[2]), 0, 1e-4);
  }
}

static void aHeightfieldLiftsWhatIsBuriedInIt(void) {
  dGeomID field = makeTerrain(0, flat, true), box = dCreateBox(0, 0.2F, 0.2F, 0.2F);
  dGeomSetPosition(box, 0.3F, -0.7F, 0.4F);
  Touch touch = touchOf(box, field);
  CHECK_NEAR(touch.depth, 0.8, 1e-5);
  CHECK_NEAR(touch.normal.y, 1, 1e-6);
  CHECK_NEAR(nbGeomPointDepth(field, 0, -0.5F, 0), 0.5, 1e-6);
  CHECK_NEAR(nbGeomPointDepth(field, 0, 3, 0), -3, 1e-5);
  dGeomSetPosition(box, 0.3F, -1.2F, 0.4F); // Under its thickness of 1.
  CHECK_EQUAL(touchOf(box, field).count, 0);
}

/* One walks a tree and the other a grid, so each checks the other. No ray may slip between two triangles. */
static void raysHitAMeshAndAHeightfieldAlike(void) {
  dGeomID mesh = makeTerrain(0, rubble, false), field = makeTerrain(0, NULL, true), ray = dCreateRay(0, 80);
  for (int i = 0; i < 1500; i++) {
    NOTE("ray %d", i);
    Vector start = randomVector(-25, 25), aim = randomVector(-19, 19);
    start.y = i % 3 ? randomBetween(-1, 3) : 5;
    aim.y = 0;
    if (i % 3 == 0) { // Straight down, through a vertex or an edge.
      start.x = aim.x = round(aim.x);
      start.z = aim.z = i % 2 ? round(aim.z) : aim.z;
    }
    dGeomRaySet(ray, XYZ(start), XYZ(minus(aim, start)));
    dGeomRaySetClosestHit(ray, i % 4 == 0);
    Touch onMesh = touchOf(ray, mesh), onField = touchOf(ray, field);
    CHECK_RANGE(onMesh.count, i % 3 == 0, mostContacts);
    for (int k = 0; CHECK_EQUAL(onField.count, onMesh.count) && k < onMesh.count; k++) {
      CHECK_NEAR(onField.contacts[k].depth, onMesh.contacts[k].depth, 1e-5);
      CHECK_NEAR(
          nbGeomPointDepth(mesh, onMesh.contacts[k].pos[0], onMesh.contacts[k].pos[1], onMesh.contacts[k].pos[2]), 0,
          1e-4);
      CHECK(i % 3 == 0 || onField.contacts[k].side2 == onMesh.contacts[k].side2);
    }
  }
}

static dReal slopeSample(void *data, int x, int z) { return *(const dReal *)data * (dReal)(x + 0 * z); }

static double groundUnder(dGeomID field, double x, double z) {
  dGeomID ray = dCreateRay(0, 100);
  dGeomRaySet(ray, (dReal)x, 50, (dReal)z, 0, -1, 0);
  Touch touch = touchOf(ray, field);
  dGeomDestroy(ray);
  return touch.count > 0 ? 50 - touch.depth : NAN;
}

/* 3 by 2 samples over 4 by 4 m, rising by 2 along X. With a scale of 0.5 and an offset of 1, y = 2 + x / 2. */
static void heightfieldsReadEveryKindOfSample(void) {
  unsigned char bytes[] = {0, 2, 4, 0, 2, 4};
  const short shorts[] = {0, 2, 4, 0, 2, 4};
  const double doubles[] = {0, 2, 4, 0, 2, 4};
  dReal rise = 2, read[6], aabb[6];
  dHeightfieldDataID data = dGeomHeightfieldDataCreate();
  dGeomID field = dCreateHeightfield(0, data, 1);
  CHECK(dGeomHeightfieldGetHeightfieldData(field) == data && isnan(groundUnder(field, 1, 1)));
  dGeomHeightfieldDataBuildShort(data, shorts, 1, 4, 4, 3, 2, 0.5F, 1, 0, 0);
  CHECK_NEAR(groundUnder(field, 1, 1), 2.5, 1e-5);
  dGeomHeightfieldDataBuildDouble(data, doubles, 1, 4, 4, 3, 2, 0.5F, 1, 0, 0);
  CHECK_NEAR(groundUnder(field, -1, 0.5), 1.5, 1e-5);
  CHECK(isnan(groundUnder(field, 2.1, 0)));

  dGeomHeightfieldDataBuildCallback(data, &rise, slopeSample, 4, 4, 3, 2, 0.5F, 1, 0.25F, 0);
  CHECK_NEAR(groundUnder(field, 1, 1), 2.5, 1e-5);
  dGeomHeightfieldDataSetBounds(data, 0, 4);
  dGeomGetAABB(field, aabb);
  CHECK(aabb[0] == -2 && aabb[2] == 0.75F && aabb[3] == 3);

  dGeomHeightfieldDataBuildByte(data, bytes, 0, 4, 4, 3, 2, 0.5F, 1, 0, 1);
  CHECK_NEAR(groundUnder(field, -1 + 4 * 25, 1 - 4 * 7), 1.5, 1e-4); // It wraps.
  bytes[1] = bytes[4] = 4;                                           // It borrows.
  CHECK_NEAR(groundUnder(field, -1, 1), 2, 1e-5);
  nbHeightfieldInfo info;
  CHECK(nbGeomHeightfieldRead(field, &info, read) && info.widthSamples == 3 && info.wraps && read[1] == 3);

  dGeomHeightfieldSetHeightfieldData(field, NULL);
  CHECK(isnan(groundUnder(field, 1, 1)));
  CHECK_ERROR(dGeomHeightfieldDataBuildByte(data, bytes, 0, 4, 4, 1, 2, 1, 0, 0, 0), "at least 2");
  CHECK_ERROR(dGeomHeightfieldDataBuildSingle(data, (const float[]){0, 0, NAN, 0}, 1, 4, 4, 2, 2, 1, 0, 0, 0),
              "x = 0, z = 1");
}

RUN_TESTS(TEST(whateverIsPushedIntoBumpyGroundIsPushedBack), TEST(aBallFindsEveryPartOfASaddle),
          TEST(nothingCatchesOnTheInnerEdgesOfFlatGround), TEST(bodiesComeToRestOnRoughGround),
          TEST(aFastBodyStopsAtEveryKindOfWall), TEST(aBallBouncesOnAMeshToESquaredTimesTheDrop),
          TEST(aHeightfieldLiftsWhatIsBuriedInIt), TEST(raysHitAMeshAndAHeightfieldAlike),
          TEST(heightfieldsReadEveryKindOfSample))
