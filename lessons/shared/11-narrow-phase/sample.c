#include <nestbox/nestbox.h>
#include <stdio.h>

static void turn(dGeomID geom, dReal x, dReal y, dReal z) {
  dQuaternion q;
  dQFromAxisAndAngle(q, x, y, z, 0.78539816F); // 45 degrees
  dGeomSetQuaternion(geom, q);
}

// Collides the two with the trace on, and reads from it which axis was chosen.
static void report(dGeomID a, dGeomID b) {
  nbContext *context = nbContextGetCurrent();
  nbTraceSetFocus(context, nbTraceAnyGeom, nbTraceAnyGeom);
  nbTraceStart(context, 0);
  dContactGeom contacts[8];
  int count = dCollide(a, b, 8, contacts, sizeof(dContactGeom));
  nbTraceStop(context);

  int length;
  const nbTraceRecord *records = nbTraceGetRecords(context, &length);
  for (int i = 0; i < length; i++) {
    if (records[i].kind == nbTraceAxis && (records[i].flags & nbAxisChosen)) {
      const char *source = (records[i].flags & 0xff) == nbAxisEdges ? "two edges" : "a face";
      printf("axis from %s, overlap %.3f, contacts %d\n", source, -records[i].values[3], count);
    }
  }
}

int main(void) {
  dInitODE2(0);
  dGeomID lower = dCreateBox(0, 1, 1, 1);
  dGeomID upper = dCreateBox(0, 1, 1, 1);

  dGeomSetPosition(upper, 0, 0.95F, 0);
  turn(upper, 0, 1, 0);
  report(upper, lower);

  dGeomSetPosition(upper, 0, 1.35F, 0);
  turn(upper, 1, 0, 0);
  turn(lower, 0, 0, 1);
  report(upper, lower);

  dGeomDestroy(upper);
  dGeomDestroy(lower);
  dCloseODE();
  return 0;
}
