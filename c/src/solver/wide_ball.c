/* Ball joints, four at a time, each solved as one 3 x 3 block. */
#include "base/team.h"
#include "solver/soft_state.h"

typedef struct End {
  int index[nbLanes], target[nbLanes];
  nbWideMatrix response; /* The anchor's velocity for each unit of scaled spin. */
  nbWideMatrix basis;
  nbWide3 anchor; /* In the body's frame. */
} End;

typedef struct nbBallBatch {
  End ends[2];
  nbWide xx, yy, zz, xy, xz, yz; /* The mass. */
  nbWide3 error, impulse, total;
  nbWide3 offset; /* From the second body to the first, as the step began. */
} Batch;

bool nbAllocateBallBatches(nbSoft *soft) {
  soft->ballBatches = nbScratchArray(soft->scratch, Batch, soft->balls.count);
  return soft->ballBatches != NULL;
}

/* Turns an end's anchor with its body, and returns the arm. */
NB_INLINE nbWide3 aim(const nbSoft *soft, End *end) {
  const nbWide *q = soft->rotations;
  const int *index = end->index;
  nbWide3 arm = nbWideRotate(nbWideQuatFrom(q[index[0]], q[index[1]], q[index[2]], q[index[3]]), end->anchor);
  end->response =
      (nbWideMatrix){nbWideCross(end->basis.x, arm), nbWideCross(end->basis.y, arm), nbWideCross(end->basis.z, arm)};
  return arm;
}

/* Sets the Jacobians, the mass and the error for the present poses. */
NB_INLINE void rebuild(const nbSoft *soft, Batch *batch, nbWide inverseMass) {
  nbWide shifts[nbLanes];
  for (int lane = 0; lane < nbLanes; lane++) {
    shifts[lane] = soft->bodies[batch->ends[0].index[lane]].shift - soft->bodies[batch->ends[1].index[lane]].shift;
  }
  nbWide3 arm1 = aim(soft, &batch->ends[0]), arm2 = aim(soft, &batch->ends[1]);
  batch->error = nbWideAdd(nbWideAdd(batch->offset, nbWideSub(arm1, arm2)),
                           nbXyz(nbTranspose(shifts[0], shifts[1], shifts[2], shifts[3])));
  nbWide xx = inverseMass, yy = inverseMass, zz = inverseMass, xy = nbSplat(0), xz = xy, yz = xy;
  for (int side = 0; side < 2; side++) {
    const nbWideMatrix *g = &batch->ends[side].response;
    nbWide3 x = {g->x.x, g->y.x, g->z.x}, y = {g->x.y, g->y.y, g->z.y}, z = {g->x.z, g->y.z, g->z.z};
    xx += nbWideDot(x, x);
    yy += nbWideDot(y, y);
    zz += nbWideDot(z, z);
    xy += nbWideDot(x, y);
    xz += nbWideDot(x, z);
    yz += nbWideDot(y, z);
  }
  // Scaled to a trace of 1, with a diagonal just above the rounding error, for a small body on a long arm.
  nbWide scale = nbWideInverse(xx + yy + zz);
  xx = xx * scale + 2e-7F;
  yy = yy * scale + 2e-7F;
  zz = zz * scale + 2e-7F;
  xy *= scale;
  xz *= scale;
  yz *= scale;
  nbWide cxx = yy * zz - yz * yz, cxy = xz * yz - xy * zz, cxz = xy * yz - xz * yy;
  scale *= nbWideInverse(xx * cxx + xy * cxy + xz * cxz);
  batch->xx = cxx * scale;
  batch->xy = cxy * scale;
  batch->xz = cxz * scale;
  batch->yy = (xx * zz - xz * xz) * scale;
  batch->yz = (xy * xz - xx * yz) * scale;
  batch->zz = (xx * yy - xy * xy) * scale;
}

NB_INLINE void apply(const nbSoft *soft, const Batch *batch, nbWideBody *a, nbWideBody *b, nbWide3 impulse) {
  a->velocity = nbWideAddScaled(a->velocity, impulse, a->inverseMass);
  a->spin = nbWideAdd(a->spin, nbWideTransposeTimes(&batch->ends[0].response, impulse));
  nbScatterBodies(soft->bodies, batch->ends[0].target, a);
  b->velocity = nbWideSubScaled(b->velocity, impulse, b->inverseMass);
  b->spin = nbWideSub(b->spin, nbWideTransposeTimes(&batch->ends[1].response, impulse));
  nbScatterBodies(soft->bodies, batch->ends[1].target, b);
}

NB_INLINE void solve(const nbSoft *soft, Batch *batch, bool pushes) {
  nbWideBody a = nbGatherBodies(soft->bodies, batch->ends[0].index);
  nbWideBody b = nbGatherBodies(soft->bodies, batch->ends[1].index);
  nbWide3 v = nbWideSub(nbWideAdd(a.velocity, nbWideTimes(&batch->ends[0].response, a.spin)),
                        nbWideAdd(b.velocity, nbWideTimes(&batch->ends[1].response, b.spin)));
  if (pushes) {
    v = nbWideAddScaled(v, batch->error, nbSplat(soft->joint.rate));
  }
  nbWide3 before = batch->impulse;
  nbWide3 impulse = nbWideSub(before, (nbWide3){batch->xx * v.x + batch->xy * v.y + batch->xz * v.z,
                                                batch->xy * v.x + batch->yy * v.y + batch->yz * v.z,
                                                batch->xz * v.x + batch->yz * v.y + batch->zz * v.z});
  if (pushes) {
    impulse = nbWideScale(impulse, nbSplat(soft->joint.keep));
  } else {
    batch->total = nbWideAdd(batch->total, impulse);
  }
  batch->impulse = impulse;
  apply(soft, batch, &a, &b, nbWideSub(impulse, before));
}

static void prepare(const nbSoft *soft, int at) {
  Batch *batch = &soft->ballBatches[at];
  nbWide anchors[2][nbLanes] = {0}, offsets[nbLanes] = {0}, forces[nbLanes] = {0};
  for (int lane = 0; lane < nbLanes; lane++) {
    int source = soft->balls.lanes[nbLanes * at + lane];
    const nbJointLink *link = source < 0 ? NULL : &soft->problem.joints[source];
    for (int side = 0; side < 2; side++) {
      batch->ends[side].index[lane] = link ? link->ends.index[side] : 0;
      batch->ends[side].target[lane] = nbTargetOf(soft, at, batch->ends[side].index[lane]);
      if (!link) {
        continue;
      }
      nbFrame frame = nbFrameOf(link->ends.motion[side]);
      nbVec3 anchor = link->state->anchors[side];
      if (link->ends.index[side]) {
        anchors[side][lane] = nbWiden(anchor);
      } else { // An end that stays still is a body at the anchor itself.
        frame.position = nbAdd(frame.position, nbRotate(frame.rotation, anchor));
      }
      offsets[lane] += nbWiden(side ? nbNegate(frame.position) : frame.position);
      forces[lane] = nbLoad(link->state->forces);
    }
  }
  for (int side = 0; side < 2; side++) {
    End *end = &batch->ends[side];
    end->anchor = nbXyz(nbTranspose(anchors[side][0], anchors[side][1], anchors[side][2], anchors[side][3]));
    end->basis = nbGatherBases(soft->bases, end->index);
  }
  batch->offset = nbXyz(nbTranspose(offsets[0], offsets[1], offsets[2], offsets[3]));
  batch->impulse = nbWideScale(nbXyz(nbTranspose(forces[0], forces[1], forces[2], forces[3])),
                               nbSplat(soft->problem.settings.warmStarting ? soft->h : 0));
  batch->total = (nbWide3){0};
  soft->starts[nbTargetOf(soft, at, 0)].spin = nbSplat(0);
  nbWideBody a = nbGatherBodies(soft->bodies, batch->ends[0].index);
  nbWideBody b = nbGatherBodies(soft->bodies, batch->ends[1].index);
  rebuild(soft, batch, a.inverseMass + b.inverseMass);
  apply(soft, batch, &a, &b, batch->impulse);
}

NB_INLINE void addToStarts(const nbSoft *soft, const int *index, nbWide3 spin) {
  nbWide4 spins = nbTranspose(spin.x, spin.y, spin.z, nbSplat(0));
  soft->starts[index[0]].spin += spins.x;
  soft->starts[index[1]].spin += spins.y;
  soft->starts[index[2]].spin += spins.z;
  soft->starts[index[3]].spin += spins.w;
}

static void relax(const nbSoft *soft, int at) {
  Batch *batch = &soft->ballBatches[at];
  End *one = &batch->ends[0], *two = &batch->ends[1];
  nbWide3 before1 = nbWideTransposeTimes(&one->response, batch->impulse);
  nbWide3 before2 = nbWideTransposeTimes(&two->response, batch->impulse);
  rebuild(soft, batch,
          nbGather(soft->bodies, one->index, now.velocity).w + nbGather(soft->bodies, two->index, now.velocity).w);
  // The next sub-step must carry the impulse at the new arms, so the difference is written into this one's start.
  addToStarts(soft, one->target, nbWideSub(before1, nbWideTransposeTimes(&one->response, batch->impulse)));
  addToStarts(soft, two->target, nbWideSub(nbWideTransposeTimes(&two->response, batch->impulse), before2));
  solve(soft, batch, false);
}

static void store(const nbSoft *soft, int at) {
  const Batch *batch = &soft->ballBatches[at];
  for (int lane = 0; lane < nbLanes && soft->balls.lanes[nbLanes * at + lane] >= 0; lane++) {
    const nbJointLink *link = &soft->problem.joints[soft->balls.lanes[nbLanes * at + lane]];
    nbVec3 last =
        nbScale(nbVec(batch->impulse.x[lane], batch->impulse.y[lane], batch->impulse.z[lane]), soft->inverseH);
    dReal size = nbLengthSquared(last);
    nbVecTo(link->state->forces, size > 1e-28F && size < NB_INFINITY ? last : nbVec(0, 0, 0));
    for (int side = 0; side < 2 && link->report; side++) {
      nbVec3 force = nbScale(nbVec(batch->total.x[lane], batch->total.y[lane], batch->total.z[lane]),
                             (side ? -1 : 1) / soft->problem.dt);
      nbVec3 anchor = link->state->anchors[side], arm = nbRotate(nbFrameOf(link->ends.motion[side]).rotation, anchor);
      if (link->ends.index[side]) { // The mean of the arms at the start and at the end.
        nbWide q = soft->rotations[link->ends.index[side]];
        arm = nbScale(nbAdd(arm, nbRotate((nbQuat){q[0], q[1], q[2], q[3]}, anchor)), 0.5F);
      }
      dReal *forceSum = side ? link->report->f2 : link->report->f1,
            *torque = side ? link->report->t2 : link->report->t1;
      nbVecTo(forceSum, nbAdd(nbVecFrom(forceSum), force));
      nbVecTo(torque, nbAdd(nbVecFrom(torque), nbCross(arm, force)));
    }
  }
}

static void push(const nbSoft *soft, int at) { solve(soft, &soft->ballBatches[at], true); }

typedef struct Run {
  const nbSoft *soft;
  int first;
  nbPass pass;
} Run;

static void runBatches(void *argument, int begin, int end) {
  static void (*const kernels[])(const nbSoft *soft, int at) = {prepare, push, relax, store};
  const Run *run = argument;
  for (int at = run->first + begin; at < run->first + end; at++) {
    kernels[run->pass](run->soft, at);
  }
}

void nbPassBalls(nbSoft *soft, nbPass pass) {
  for (int i = 0; i < soft->balls.colourCount; i++) {
    const nbColour *colour = &soft->balls.colours[i];
    nbParallelFor(runBatches, &(Run){soft, colour->first, pass}, colour->count, 8);
  }
}
