/* Shared by the files that manage joint records: joint.c, group.c and connections.c. */
#pragma once

#include "joint/joint.h"

enum { nbContactPageSize = 32 };

typedef struct nbContactPage {
  nbContactJoint joints[nbContactPageSize];
} nbContactPage;

/* Pages are kept when the group is emptied, so a steady step allocates nothing. */
struct dxJointGroup {
  nbObject object;
  nbArray(nbContactPage *) pages;
  int contactCount;
  bool mixesWorlds;
  nbPersistentJoint *persistent;
};

static inline bool nbIsContact(const nbJoint *joint) { return joint->type->type == dJointTypeContact; }

/* Takes a joint out of its bodies' lists and forgets them. */
void nbDetachJoint(nbJoint *joint);

/* Takes a joint out of its world, if it still has one. */
void nbRetireJoint(nbJoint *joint);

/* Frees a persistent joint, in a group or not. */
void nbDestroyPersistentJoint(nbPersistentJoint *joint);

/* Call before a contact joint changes its bodies or its index. */
static inline void nbUnlinkContact(const nbJoint *joint) {
  nbWorld *world = joint->world;
  if (joint->index < world->linkedContacts) {
    world->linkedContacts = 0;
    world->linkEpoch++;
  }
}
