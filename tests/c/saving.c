/* What only a C program can put in a world, as it is saved. tests/web/save.test.ts loads saved scenes again. */
#include "rig.h"

#include <signal.h>
#include <sys/resource.h>

static char text[8000];

static bool says(const char *words) {
  CHECK_RANGE(nbWorldWriteScene(rig.world, rig.space, DT, text, sizeof text), 1, sizeof text - 1);
  return strstr(text, words) != NULL;
}

static bool names(const char *what, const char *kind, const void *object) {
  char words[200];
  (void)snprintf(words, sizeof words, "%s (%s%u)", what, kind, (unsigned)nbGetHandle(object).id);
  return says(words);
}

static int keepTriangle(dGeomID mesh, dGeomID other, int triangle) {
  (void)mesh, (void)other;
  return triangle == 0;
}

static void whatIsLeftOutIsNamed(void) {
  begin(builtIn);
  dBodyID body = addCube(1, 0, 1, 0);
  CHECK(!says("description"));

  dGeomID loose = dCreateSphere(NULL, 1), foreign = dCreateSphere(rig.space, 1);
  dGeomSetBody(loose, body);
  dGeomSetBody(foreign, dBodyCreate(dWorldCreate()));
  dGeomID empty = dCreateGeomTransform(rig.space);
  static const float vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  static const dTriIndex indices[] = {0, 1, 2};
  dTriMeshDataID data = dGeomTriMeshDataCreate();
  dGeomTriMeshDataBuildSingle(data, vertices, 3 * sizeof(float), 3, indices, 3, sizeof indices);
  dGeomID mesh = dCreateTriMesh(rig.space, data, keepTriangle, NULL, NULL);
  dJointID idle = dJointCreateHinge(rig.world, 0), weld = dJointCreateFixed(rig.world, 0);
  dJointAttach(weld, body, NULL); // Without dJointSetFixed it pulls the body to the origin.
  dContact contact = {.geom.normal = {0, 1, 0}};
  dJointAttach(dJointCreateContact(rig.world, 0, &contact), body, NULL);
  dBodyAddTorque(body, 0, 1, 0);
  setSurface(0.5F, 1.5F);

  CHECK(names("geoms outside the saved space", "geom", loose));
  CHECK(names("other worlds", "geom", foreign));
  CHECK(names("empty or of a user's class", "geom", empty));
  CHECK(names("callbacks of meshes", "geom", mesh));
  CHECK(names("no body or no axis", "joint", idle));
  CHECK(names("start relaxed", "joint", weld));
  CHECK(names("contact joints", "body", body));
  CHECK(names("for the next step", "body", body));
  CHECK(says("\"bounce\": 1,") && says("nearest within it (the world)"));
}

static void manyOfAKindAreCounted(void) {
  begin(builtIn);
  for (int i = 0; i < 25; i++) {
    dCreateGeomTransform(rig.space);
  }
  CHECK(says(" and 5 more)"));
}

static void onlyTheStopsThatActAreSaved(void) {
  begin(builtIn);
  dJointID hinge = dJointCreateHinge(rig.world, 0);
  dJointAttach(hinge, addCube(1, 0, 0, 0), NULL);
  dJointSetHingeParam(hinge, dParamLoStop, (dReal)-PI);
  dJointSetHingeParam(hinge, dParamHiStop, (dReal)PI);
  CHECK(!says("limit"));
  dJointSetHingeParam(hinge, dParamHiStop, 2);
  CHECK(says("\"limit\": {\"max\": 2}"));
}

static void aSaveThatFailsLeavesTheOldFile(void) {
  const char *path = "saving-test.json";
  begin(builtIn);
  CHECK(nbWorldSaveScene(rig.world, rig.space, DT, path));
  int length = nbWorldWriteScene(rig.world, rig.space, DT, NULL, 0);
  addPile(50);

  struct rlimit usual, small;
  getrlimit(RLIMIT_FSIZE, &usual);
  small = (struct rlimit){1000, usual.rlim_max};
  (void)signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  expectError();
  int saved = nbWorldSaveScene(rig.world, rig.space, DT, path);
  setrlimit(RLIMIT_FSIZE, &usual);
  checkError(__FILE__, __LINE__, "could not be written in full");
  CHECK(!saved);

  FILE *file = fopen(path, "r");
  if (CHECK(file)) {
    CHECK_EQUAL(fread(text, 1, sizeof text, file), length);
    (void)fclose(file);
  }
  CHECK(remove(path) == 0 && remove("saving-test.json.0.tmp") != 0);
}

RUN_TESTS(TEST(whatIsLeftOutIsNamed), TEST(manyOfAKindAreCounted), TEST(onlyTheStopsThatActAreSaved),
          TEST(aSaveThatFailsLeavesTheOldFile))
