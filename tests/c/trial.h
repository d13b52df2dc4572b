/* Laws that must hold on a whole family of random scenes.
 *
 * A family builds its scene in units of its own, in which things are about 1 across and gravity is 1 along -Y, and
 * returns an error. Each trial draws what those units are, where in the world the scene stands and how it is turned,
 * the step rate, whether there are bystanders, and the collision path. None of that may change the outcome.
 *
 * NESTBOX_TRIALS multiplies the count of trials, and NESTBOX_SEED gives others. NESTBOX_TRIAL runs just one of them. */
#pragma once

#include "rig.h"

#include "geometry.h"

#include <nestbox/shape.h>
#include <stdlib.h>

enum { mostActors = 700, mostSolids = 160 };

/* What a family allows to vary. */
typedef struct Family {
  double (*errorOf)(void);
  double bound;
  int trials;
  double smallest, largest; /* Its unit of length, in metres. */
  bool weightless;
  bool builtInOnly;
} Family;

static struct {
  double metre, second; /* The scene's units, in the world's. */
  Place frame;
  double dt;
  Vector gravity; /* In the scene's units and axes. */
  int bystanders;
  dBodyID actors[mostActors]; /* The dynamic bodies of the scene itself. */
  Solid solids[mostSolids];
  int actorCount, solidCount;
  double work, steps, capped;
} trial;

static inline double randomScale(double low, double high) { return exp(randomBetween(log(low), log(high))); }

/* ---- Between the scene's units and the world's ---- */

static inline Vector worldPoint(Vector point) {
  return plus(trial.frame.at, turnOut(trial.frame, times(point, trial.metre)));
}
static inline Vector worldVector(Vector a, double unit) { return turnOut(trial.frame, times(a, unit)); }
static inline Vector worldAxis(Vector a) { return worldVector(a, 1); }
static inline Vector sceneVector(const dReal *a, double unit) {
  return times(turnIn(trial.frame, vectorAt(a)), 1 / unit);
}
static inline double speedUnit(void) { return trial.metre / trial.second; }
static inline double forceUnit(void) { return speedUnit() / trial.second; }
static inline double stepLength(void) { return trial.dt / trial.second; }

static inline Place worldPlace(Place place) {
  place.at = times(place.at, trial.metre);
  return within(trial.frame, place);
}

static inline Place placeAt(double x, double y, double z) { return (Place){{x, y, z}, origin.x, origin.y, origin.z}; }

static inline Place turnedAt(Vector at) {
  Place place = randomPlace(0);
  place.at = at;
  return place;
}

static inline Vector scenePoint(const dReal *point) {
  return times(turnIn(trial.frame, minus(vectorAt(point), trial.frame.at)), 1 / trial.metre);
}

static inline Vector positionOf(dBodyID body) { return scenePoint(dBodyGetPosition(body)); }
static inline Vector velocityOf(dBodyID body) { return sceneVector(dBodyGetLinearVel(body), speedUnit()); }
static inline Vector spinOf(dBodyID body) { return sceneVector(dBodyGetAngularVel(body), 1 / trial.second); }

static inline Place placeOf(dBodyID body) {
  const dReal *r = dBodyGetRotation(body);
  return (Place){positionOf(body), turnIn(trial.frame, (Vector){r[0], r[4], r[8]}),
                 turnIn(trial.frame, (Vector){r[1], r[5], r[9]}), turnIn(trial.frame, (Vector){r[2], r[6], r[10]})};
}

static inline void setMotion(dBodyID body, Vector velocity, Vector spin) {
  dBodySetLinearVel(body, XYZ(worldVector(velocity, speedUnit())));
  dBodySetAngularVel(body, XYZ(worldVector(spin, 1 / trial.second)));
}

static inline void pushOn(dBodyID body, Vector force) { dBodyAddForce(body, XYZ(worldVector(force, forceUnit()))); }
static inline void twist(dBodyID body, Vector torque) {
  dBodyAddTorque(body, XYZ(worldVector(torque, forceUnit() * trial.metre)));
}

static inline void setGravity(Vector gravity) {
  trial.gravity = gravity;
  dWorldSetGravity(rig.world, XYZ(worldVector(gravity, forceUnit())));
}

/* ---- Building ---- */

/* Its Z axis, along which a cylinder lies, points up. */
static const Place upright = {{0, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 1, 0}};

static inline Solid *addSolid(Kind kind, Vector half, Place place) {
  Solid *solid = &trial.solids[trial.solidCount++ % mostSolids];
  makeSolid(solid, kind, times(half, trial.metre), worldPlace(place));
  dSpaceAdd(rig.space, solid->geom);
  return solid;
}

/* The hull of a box's corners. */
static inline dGeomID addHullBox(Vector half, Place place) {
  dReal corners[8][3];
  for (int i = 0; i < 8; i++) {
    Vector corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
    memcpy(corners[i], (const dReal[]){XYZ(times(corner, trial.metre))}, sizeof corners[i]);
  }
  dGeomID hull = nbCreateHull(rig.space, corners[0], 8);
  place = worldPlace(place);
  dGeomSetPosition(hull, XYZ(place.at));
  dGeomSetRotation(hull, ROTATION_OF(place));
  return hull;
}

static inline dBodyID addBodyFor(dGeomID geom, double mass, Place place) {
  dMass inertia;
  nbMassSetGeomTotal(&inertia, (dReal)mass, geom);
  inertia.c[0] = inertia.c[1] = inertia.c[2] = 0;
  dBodyID body = trial.actors[trial.actorCount++] = dBodyCreate(rig.world);
  dBodySetMass(body, &inertia);
  place = worldPlace(place);
  dBodySetPosition(body, XYZ(place.at));
  dBodySetRotation(body, ROTATION_OF(place));
  dGeomSetBody(geom, body);
  return body;
}

static inline dBodyID addActor(Kind kind, Vector half, double mass, Place place) {
  return addBodyFor(addSolid(kind, half, place)->geom, mass, place);
}

/* It has a box's inertia, and touches nothing. */
static inline dBodyID addGhost(Vector half, double mass, Place place) {
  dBodyID body = addActor(boxKind, half, mass, place);
  dGeomDisable(dBodyGetFirstGeom(body));
  return body;
}

/* Any kind of level ground at y = 0, at least `reach` to each side. */
static inline Solid *addGround(double reach) {
  int kind = randomBelow(4);
  return kind == 3 ? addSolid(boxKind, (Vector){reach, 1, reach}, placeAt(0, -1, 0))
                   : addSolid((Kind)(planeKind + kind), (Vector){2 * reach / groundCells, 0, 0}, origin);
}

/* From a pencil or a coin to a block, and no more than 1 from its centre. */
static inline Vector randomHalves(Kind kind) {
  double thin = 1 / randomScale(1, 20), other = 1 / randomScale(1, 20);
  if (kind == sphereKind) {
    return (Vector){0.5, 0.5, 0.5};
  }
  bool isFlat = kind != capsuleKind && randomBelow(2);
  Vector half = isFlat ? (Vector){1, kind == cylinderKind ? 1 : other, thin}
                       : (Vector){thin, kind == cylinderKind ? thin : other, 1};
  return times(half, 0.5);
}

/* Two or three shapes on one body, around its centre. Its inertia is that of the first, which is as good as any. */
static inline dBodyID addCompound(double mass, Place place) {
  dBodyID body = addActor(boxKind, randomVector(0.2, 0.4), mass, place);
  for (int count = 1 + randomBelow(2); count > 0; count--) {
    Kind kind = (Kind)randomBelow(meshKind);
    dGeomID geom = addSolid(kind, randomVector(0.1, 0.25), origin)->geom;
    Place offset = randomPlace(0.3 * trial.metre);
    dGeomSetBody(geom, body);
    dGeomSetOffsetPosition(geom, XYZ(offset.at));
    dGeomSetOffsetRotation(geom, ROTATION_OF(offset));
  }
  return body;
}

static inline dBodyID addAnyActor(double mass, Place place) {
  Kind kind = (Kind)randomBelow(meshKind + 2);
  return kind > meshKind ? addCompound(mass, place) : addActor(kind, randomHalves(kind), mass, place);
}

/* ---- Measuring ---- */

static inline double massOf(dBodyID body) {
  dMass mass;
  dBodyGetMass(body, &mass);
  return mass.mass;
}

/* The body's inertia times a vector. */
static inline Vector timesInertia(dBodyID body, Vector a) {
  dMass mass;
  dBodyGetMass(body, &mass);
  Place place = placeOf(body);
  Vector local = turnIn(place, a);
  Vector product = {dot(vectorAt(mass.I), local), dot(vectorAt(mass.I + 4), local), dot(vectorAt(mass.I + 8), local)};
  return times(turnOut(place, product), 1 / (trial.metre * trial.metre));
}

typedef struct Totals {
  double kinetic, energy;
  Vector momentum, angularMomentum;
} Totals;

static inline Totals totals(void) {
  Totals sum = {0};
  for (int i = 0; i < trial.actorCount; i++) {
    dBodyID body = trial.actors[i];
    double mass = dBodyIsKinematic(body) ? 0 : massOf(body);
    Vector velocity = velocityOf(body), own = times(timesInertia(body, spinOf(body)), mass > 0);
    double kinetic = (mass * dot(velocity, velocity) + dot(own, spinOf(body))) / 2;
    sum.kinetic += kinetic;
    sum.energy += kinetic - mass * dot(trial.gravity, positionOf(body));
    sum.momentum = plus(sum.momentum, times(velocity, mass));
    sum.angularMomentum = plus(sum.angularMomentum, plus(own, times(cross(positionOf(body), velocity), mass)));
  }
  return sum;
}

/* ---- Running ---- */

static inline void step(void) {
  if (rig.path == builtIn) {
    nbWorldAdvance(rig.world, rig.space, (dReal)trial.dt);
  } else {
    dSpaceCollide(rig.space, NULL, makeContacts);
    dWorldQuickStep(rig.world, (dReal)trial.dt);
    dJointGroupEmpty(rig.contacts);
  }
  nbWorldStats stats;
  nbWorldGetStats(rig.world, &stats);
  trial.work += stats.work;
  trial.capped += stats.cappedIslands > 0;
  trial.steps++;
  if (getenv("NESTBOX_TRIAL")) {
    int count, at = trial.actorCount ? nbBodyGetIsland(trial.actors[0]) : -1;
    const nbIslandInfo *islands = nbWorldGetIslands(rig.world, &count), none = {.method = -1},
                       *island = at < 0 ? &none : &islands[at];
    Totals sum = totals();
    Vector position = trial.actorCount ? positionOf(trial.actors[0]) : origin.at;
    printf("step %.0f: method %d, %d bodies, %d manifolds, %d sub-steps, error %.4f, work %d, kinetic %.6g, energy "
           "%.7g, angular momentum %.6g, at %.4f %.4f %.4f\n",
           trial.steps, island->method, island->bodies, island->manifolds, island->substeps, island->error, stats.work,
           sum.kinetic, sum.energy, lengthOf(sum.angularMomentum), position.x, position.y, position.z);
  }
}

/* The steps in so much of the scene's time, but no more than those of a minute. */
static inline int stepsIn(double time) { return (int)ceil(fmin(time * trial.second, 60) / trial.dt); }

static inline void runFor(double time) {
  for (int left = stepsIn(time); left > 0; left--) {
    step();
  }
}

/* The most that the energy rises over any earlier value. */
static inline double energyRise(double time) {
  double lowest = totals().energy, rise = 0;
  for (int left = stepsIn(time); left > 0; left--) {
    step();
    double energy = totals().energy;
    rise = energy - lowest <= rise ? rise : energy - lowest;
    lowest = fmin(lowest, energy);
  }
  return rise;
}

/* The most that it strays from its first value. */
static inline double energyDrift(double time) {
  double first = totals().energy, drift = 0;
  for (int left = stepsIn(time); left > 0; left--) {
    step();
    double change = fabs(totals().energy - first);
    drift = change <= drift ? drift : change;
  }
  return drift;
}

/* Enough bodies that the engine has to choose where to spend its work. They hang on pivots, and touch nothing. */
static inline void addBystanders(int count) {
  for (int i = 0; i < count; i++) {
    dBodyID body = dBodyCreate(rig.world);
    addBallJoint(body, NULL, 0, 0, 0);
  }
}

static inline void drawTrial(const Family *family, int number) {
  static const double rates[] = {60, 60, 30, 120, 240};
  trial.actorCount = trial.solidCount = 0;
  trial.metre = randomScale(family->smallest, family->largest);
  trial.second = sqrt(trial.metre / G);
  trial.frame = number % 3 == 0 ? origin : randomPlace(trial.metre);
  trial.dt = (dReal)(1 / rates[randomBelow(COUNT(rates))]);
  trial.bystanders = number % 2 == 0 ? 0 : 40;
  begin(!family->builtInOnly && number % 5 == 4 ? callback : builtIn);
  setGravity((Vector){0, family->weightless ? 0 : -1, 0});
  addBystanders(trial.bystanders);
}

static inline long numberFrom(const char *variable, long otherwise) {
  const char *text = getenv(variable);
  return text ? strtol(text, NULL, 10) : otherwise;
}

static inline void checkFamily(Family family) {
  long count = family.trials * numberFrom("NESTBOX_TRIALS", 1), first = 1000000 * numberFrom("NESTBOX_SEED", 0);
  long only = numberFrom("NESTBOX_TRIAL", -1);
  int failures = harness.failures;
  double worst = 0;
  trial.work = trial.steps = trial.capped = 0;
  for (long number = only < 0 ? first : only; number < (only < 0 ? first + count : only + 1); number++) {
    nbContext *context = nbContextCreate(), *outer = nbContextMakeCurrent(context);
    harness.random = ((uint64_t)number + 1) * 0x9e3779b97f4a7c15U;
    for (int i = 0; i < 4; i++) {
      randomBetween(0, 1);
    }
    drawTrial(&family, (int)(number % 60));
    double error = family.errorOf();
    NOTE("trial %ld: %.3g m, %.0f Hz, %s, %d bystanders", number, trial.metre, 1 / trial.dt,
         rig.path == builtIn ? "built-in" : "callback", trial.bystanders);
    CHECK_RANGE(error, 0, family.bound);
    worst = error <= worst ? worst : error;
    nbContextMakeCurrent(outer);
    nbContextDestroy(context);
  }
  printf("%s: %d of %ld over %g; worst %.2g; mean work %.0f, capped in %.2g%% of steps\n", harness.test,
         harness.failures - failures, count, family.bound, worst, trial.work / trial.steps,
         100 * trial.capped / trial.steps);
}

/* LAW(name, .bound = ..., ...) { body } defines a test, whose body builds a scene, runs it and returns the error. */
#define LAW(name, ...)                                                                                                 \
  static double name##Error(void);                                                                                     \
  static void name(void) { checkFamily((Family){.errorOf = name##Error, __VA_ARGS__}); }                               \
  static double name##Error(void)
