/* A saved scene as a whole, with its world and bodies. */
#include "base/error.h"
#include "save/writer.h"

#include <limits.h>
#include <stdio.h>

static void writeWorld(nbWriter *writer, dReal timestep) {
  static const char *const strategies[] = {"once", "recursive", "skip-interiors"};
  dWorldID world = writer->world;
  dVector3 gravity;
  dWorldGetGravity(world, gravity);
  nbWriteOpen(writer, "world", "{");
  nbWriteNumbers(writer, "gravity", gravity, 3);
  nbWriteNumber(writer, "timestep", timestep);
  nbWriteWord(writer, "solver", nbWorldGetStepper(world) == nbStepperExact ? "exact" : "quick");
  nbWriteWord(writer, "strategy", strategies[nbWorldGetStrategy(world)]);
  nbWriteFlag(writer, "sweep", nbWorldGetSweeping(world), true);
  nbWriteFlag(writer, "warmStart", nbWorldGetWarmStarting(world), true);
  nbWriteUnless(writer, "substeps", nbWorldGetSubsteps(world), 0);
  nbWriteUnless(writer, "iterations", dWorldGetQuickStepNumIterations(world), 20);
  nbWriteUnless(writer, "erp", dWorldGetERP(world), 0.2f);
  nbWriteNumber(writer, "cfm", dWorldGetCFM(world));
  nbWriteUnless(writer, "surfaceLayer", dWorldGetContactSurfaceLayer(world), 0);
  nbWriteUnless(writer, "maxCorrectingVelocity", dWorldGetContactMaxCorrectingVel(world), dInfinity);
  nbWriteClose(writer, "}");
  dSurfaceParameters surface;
  nbWorldGetSurface(world, &surface);
  nbWriteSurface(writer, &surface, NULL, false);
}

static void writeBody(nbWriter *writer, dBodyID body) {
  dMass mass;
  dBodyGetMass(body, &mass);
  nbWriteOpen(writer, NULL, "{");
  nbWriteName(writer, "name", "body", body);
  nbWritePose(writer, dBodyGetPosition(body), dBodyGetQuaternion(body));
  nbWriteVector(writer, "velocity", dBodyGetLinearVel(body));
  nbWriteVector(writer, "angularVelocity", dBodyGetAngularVel(body));
  nbWriteUnless(writer, "mass", mass.mass, 1);
  // Left to itself, a scene would work these out from the geoms.
  nbWriteNumbers(writer, "centerOfMass", (const dReal[]){0, 0, 0}, 3);
  nbWriteVector(writer, "inertia", (const dReal[]){mass.I[0], mass.I[5], mass.I[10]});
  nbWriteVector(writer, "inertiaProducts", (const dReal[]){mass.I[1], mass.I[2], mass.I[6]});
  nbWriteFlag(writer, "kinematic", dBodyIsKinematic(body), false);
  nbWriteFlag(writer, "gravity", dBodyGetGravityMode(body), true);
  nbWriteFlag(writer, "gyroscopic", dBodyGetGyroscopicMode(body), true);
  nbWriteFlag(writer, "sleep", dBodyGetAutoDisableFlag(body), true);
  nbWriteUnless(writer, "linearDamping", dBodyGetLinearDamping(body), 0);
  nbWriteUnless(writer, "angularDamping", dBodyGetAngularDamping(body), 0);
  nbWriteUnless(writer, "maxAngularSpeed", dBodyGetMaxAngularSpeed(body), dInfinity);
  nbWriteClose(writer, "}");
}

static bool checkArguments(const char *function, dWorldID world, dSpaceID root, dReal timestep) {
  return nbCheckGiven(function, "world", world) && nbCheckRange(function, "timestep", timestep, 1e-6f, 1) &&
         (!root || nbCheckSameContext(function, (const nbObject *)world, (const nbObject *)root));
}

static bool writeScene(const char *function, nbWriter *writer, dSpaceID root, dReal timestep) {
  dWorldID world = writer->world;
  writer->scratch = nbBorrowScratch(((const nbObject *)world)->context);
  nbWriteOpen(writer, NULL, "{");
  nbWriteInteger(writer, "version", 1);
  writeWorld(writer, timestep);

  int slots = 0;
  nbWorldGetPoses(world, &slots);
  nbWriteOpen(writer, "bodies", "[");
  for (int slot = 0; slot < slots; slot++) {
    if (nbWorldGetBody(world, slot)) {
      writeBody(writer, nbWorldGetBody(world, slot));
    }
  }
  nbWriteClose(writer, "]");
  nbWriteSpace(writer, "space", root);
  nbWriteOpen(writer, "joints", "[");
  for (int i = 0; i < nbWorldGetJointCount(world); i++) {
    nbWriteJoint(writer, nbWorldGetJoint(world, i));
  }
  nbWriteClose(writer, "]");

  if (writer->leftOut > 0) {
    char note[120];
    (void)snprintf(note, sizeof note, "Geoms left out, being empty, of a user's class or in another world: %d.",
                   writer->leftOut);
    nbWriteWord(writer, "description", note);
  }
  nbWriteClose(writer, "\n}\n");
  bool failed = nbScratchFailed(writer->scratch);
  nbReturnScratch(writer->scratch);
  if (failed) {
    nbReportNoMemory(function);
  }
  return !failed;
}

static void putInMemory(nbWriter *writer, const char *text) {
  char *memory = writer->target;
  for (; *text; text++, writer->length++) {
    if (writer->length + 1 < writer->capacity) {
      memory[writer->length] = *text;
    }
  }
}

int nbWorldWriteScene(dWorldID world, dSpaceID root, dReal timestep, char *text, int capacity) {
  if (!checkArguments(__func__, world, root, timestep) || (capacity > 0 && !nbCheckGiven(__func__, "text", text))) {
    return -1;
  }
  nbWriter writer = {
      .put = putInMemory, .target = text, .capacity = capacity > 0 ? (size_t)capacity : 0, .world = world};
  bool written = writeScene(__func__, &writer, root, timestep);
  if (capacity > 0) {
    text[writer.length < writer.capacity ? writer.length : writer.capacity - 1] = 0;
  }
  if (written && writer.length > INT_MAX) {
    nbReportError(__func__, "the scene is longer than an int can count; use nbWorldSaveScene");
    written = false;
  }
  return written ? (int)writer.length : -1;
}

/* A failure stays on the stream, where nbWorldSaveScene finds it. */
static void putInFile(nbWriter *writer, const char *text) { (void)fputs(text, writer->target); }

int nbWorldSaveScene(dWorldID world, dSpaceID root, dReal timestep, const char *path) {
  if (!checkArguments(__func__, world, root, timestep) || !nbCheckGiven(__func__, "path", path)) {
    return 0;
  }
  FILE *file = fopen(path, "w");
  if (!file) {
    nbReportError(__func__, "%s cannot be opened for writing", path);
    return 0;
  }
  nbWriter writer = {.put = putInFile, .target = file, .world = world};
  bool written = writeScene(__func__, &writer, root, timestep);
  bool stored = !ferror(file);
  if (fclose(file) != 0 || !stored) {
    nbReportError(__func__, "%s could not be written in full", path);
    return 0;
  }
  return written;
}
