#include <ode/ode.h>
#include <stdio.h>

enum { maxContacts = 8 };

int main(void) {
  dInitODE2(0);
  dGeomID ground = dCreatePlane(0, 0, 1, 0, 0);
  dGeomID box = dCreateBox(0, 1, 1, 1);
  dGeomSetPosition(box, 0, 0.45F, 0);

  // An array of dContactGeom: the stride is its own size.
  dContactGeom points[maxContacts];
  int count = dCollide(box, ground, maxContacts, points, sizeof(dContactGeom));
  printf("box, ground: %d contacts, normal y %.0f, depth %.2f\n", count, points[0].normal[1], points[0].depth);

  // An array of dContact: start at the first geom field, and stride over whole dContacts.
  dContact contacts[maxContacts];
  count = dCollide(ground, box, maxContacts, &contacts[0].geom, sizeof(dContact));
  const dContactGeom *last = &contacts[count - 1].geom;
  printf("ground, box: %d contacts, normal y %.0f, depth %.2f\n", count, last->normal[1], last->depth);

  dGeomDestroy(box);
  dGeomDestroy(ground);
  dCloseODE();
  return 0;
}
