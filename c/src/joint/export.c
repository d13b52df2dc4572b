/* dWorldExportDIF. It is here because this is the lowest folder that sees both bodies and joints. */
#include "joint/joint.h"

#include <ode/export-dif.h>

static void writeNumbers(FILE *file, const char *name, const dReal *numbers, int count) {
  (void)fprintf(file, "  %s = %s", name, count > 1 ? "{" : "");
  for (int i = 0; i < count; i++) {
    (void)fprintf(file, "%s%.9g", i > 0 ? ", " : "", numbers[i]);
  }
  (void)fputs(count > 1 ? "},\n" : ",\n", file);
}

static void writeBody(FILE *file, const char *prefix, const nbBody *body) {
  (void)fprintf(file, "%sbody[%d] = dynamics.body {\n  world = %sworld,\n", prefix, body->slot, prefix);
  writeNumbers(file, "pos", body->motion.pose.position, 3);
  writeNumbers(file, "q", body->motion.quaternion, 4);
  writeNumbers(file, "lvel", body->motion.velocity, 3);
  writeNumbers(file, "avel", body->motion.spin, 3);
  writeNumbers(file, "mass", &body->mass, 1);
  const dReal *i = body->inertia;
  writeNumbers(file, "I", (const dReal[]){i[0], i[3], i[4], i[3], i[1], i[5], i[4], i[5], i[2]}, 9);
  (void)fputs("}\n", file);
}

static void writeJoint(FILE *file, const char *prefix, const nbJoint *joint) {
  (void)fprintf(file, "%sjoint[%d] = dynamics.joint {\n  world = %sworld,\n  type = \"%s\",\n", prefix, joint->index,
                prefix, joint->type->name);
  for (int side = 0; side < 2; side++) {
    if (joint->bodies[side]) {
      (void)fprintf(file, "  body%d = %sbody[%d],\n", side + 1, prefix, joint->bodies[side]->slot);
    }
  }
  (void)fputs("}\n", file);
}

void dWorldExportDIF(dWorldID world, FILE *file, const char *prefix) {
  if (!nbCheckGiven(__func__, "world", world) || !nbCheckGiven(__func__, "file", file) ||
      !nbCheckGiven(__func__, "prefix", prefix)) {
    return;
  }
  nbVec3 gravity = world->solver.gravity;
  (void)fprintf(file, "%sworld = dynamics.world {\n", prefix);
  writeNumbers(file, "gravity", (const dReal[]){gravity.x, gravity.y, gravity.z}, 3);
  writeNumbers(file, "ERP", &world->solver.erp, 1);
  writeNumbers(file, "CFM", &world->solver.cfm, 1);
  (void)fprintf(file, "}\n%sbody = {}\n%sjoint = {}\n", prefix, prefix);
  for (int slot = 0; slot < world->bodies.count; slot++) {
    if (world->bodies.items[slot]) {
      writeBody(file, prefix, world->bodies.items[slot]);
    }
  }
  for (int i = 0; i < world->joints.count; i++) {
    writeJoint(file, prefix, &world->joints.items[i]->joint);
  }
}
