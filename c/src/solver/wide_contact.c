/* Plain contacts, four manifolds at a time: a row for each point, and friction once, at the middle of the points. */
#include "base/team.h"
#include "solver/soft_state.h"

typedef struct Point {
  nbWide3 angular1;
  nbWide mass, impulse;
  nbWide gapSpeed; /* How fast it may close in this sub-step. */
  nbWide total, separation;
  nbWide3 angular2;
} Point;

typedef struct Friction {
  nbWide3 axes[2], angular1[2];
  nbWide mass11, mass12, mass22, slidingMass;
  nbWide share, limit; /* The impulse is limited to share x normal impulse + limit. */
  nbWide impulses[2], totals[2];
  nbWide3 angular2[2];
} Friction;

/* Only in a batch of more than one point. */
typedef struct Twist {
  nbWide3 angular1, angular2;
  nbWide mass, radius, impulse, total;
} Twist;

/* Its points follow, and then the friction and the twist, which the pushing pass does not read. */
typedef struct nbContactBatch {
  int index1[nbLanes], index2[nbLanes], target1[nbLanes], target2[nbLanes];
  int pointCount;
  nbWide3 normal;
  Point points[];
} Batch;

NB_INLINE Friction *frictionOf(Batch *batch) { return (Friction *)(batch->points + batch->pointCount); }
NB_INLINE Twist *twistOf(Batch *batch) { return (Twist *)(frictionOf(batch) + 1); }

static size_t sizeOf(int points) {
  return sizeof(Batch) + (size_t)points * sizeof(Point) + sizeof(Friction) + (points > 1 ? sizeof(Twist) : 0);
}

/* The first lane has the most points. */
static int pointsIn(const nbSoft *soft, int batch) {
  return soft->problem.contacts[soft->contacts.lanes[nbLanes * batch]].count;
}

bool nbAllocateContactBatches(nbSoft *soft) {
  size_t size = 0;
  for (int i = 0; i < soft->contacts.count; i++) {
    size += sizeOf(pointsIn(soft, i));
  }
  soft->contactBatches = nbScratchArray(soft->scratch, Batch *, soft->contacts.count);
  char *bytes = nbScratchTake(soft->scratch, size, 1);
  for (int i = 0; bytes && i < soft->contacts.count; i++) {
    soft->contactBatches[i] = (Batch *)bytes;
    bytes += sizeOf(pointsIn(soft, i));
  }
  return bytes != NULL;
}

/* Every kernel is written once, and compiled twice: `two` is false where there is no second body. */

NB_INLINE nbWide speedOf(const nbWideBody *a, const nbWideBody *b, nbWide3 angular1, nbWide3 angular2, bool two) {
  return two ? nbWideDot(angular1, a->spin) + nbWideDot(angular2, b->spin) : nbWideDot(angular1, a->spin);
}

NB_INLINE void turnBy(nbWideBody *a, nbWideBody *b, nbWide3 angular1, nbWide3 angular2, nbWide impulse, bool two) {
  a->spin = nbWideAddScaled(a->spin, angular1, impulse);
  if (two) {
    b->spin = nbWideAddScaled(b->spin, angular2, impulse);
  }
}

NB_INLINE nbWide coupling(nbWide3 a1, nbWide3 b1, nbWide3 a2, nbWide3 b2, bool two) {
  return two ? nbWideDot(a1, b1) + nbWideDot(a2, b2) : nbWideDot(a1, b1);
}

NB_INLINE void finish(const nbSoft *soft, const Batch *batch, nbWideBody *a, nbWideBody *b, nbWide3 impulse, bool two) {
  a->velocity = nbWideAddScaled(a->velocity, impulse, a->inverseMass);
  nbScatterBodies(soft->bodies, batch->target1, a);
  if (two) {
    b->velocity = nbWideSubScaled(b->velocity, impulse, b->inverseMass);
    nbScatterBodies(soft->bodies, batch->target2, b);
  }
}

#define GATHER(manifolds, field)                                                                                       \
  nbTranspose(nbLoad(&(manifolds)[0]->field), nbLoad(&(manifolds)[1]->field), nbLoad(&(manifolds)[2]->field),          \
              nbLoad(&(manifolds)[3]->field))

/* Any two directions across the normal will do, since the limit is round. */
NB_INLINE void findAxes(nbWide3 n, nbWide3 *axes) {
  nbWide sign = nbSelect(n.z < 0, nbSplat(-1), nbSplat(1)), scale = -1.0F / (sign + n.z), mixed = n.x * n.y * scale;
  axes[0] = (nbWide3){1.0F + sign * n.x * n.x * scale, sign * mixed, -sign * n.x};
  axes[1] = (nbWide3){mixed, sign + n.y * n.y * scale, -n.y};
}

typedef struct Patch {
  nbWide3 centre1, centre2;
  nbWide radius;
} Patch;

/* The middle of the points that touch. One that stands clear of the deepest by 2% of their distance has no say. */
NB_INLINE Patch findPatch(const nbWide4 *arms1, const nbWide4 *arms2, nbMask counts, int count) {
  nbWide deepest = arms1[0].w, span = nbSplat(1e-30F), weights[nbMaxManifoldPoints], sum = nbSplat(0);
  for (int i = 1; i < count; i++) {
    nbWide3 apart = nbWideSub(nbXyz(arms1[i]), nbXyz(arms1[0]));
    deepest = nbSelect(counts > i, nbWideMin(deepest, arms1[i].w), deepest);
    span = nbWideMax(span, nbKeep(counts > i, nbWideDot(apart, apart)));
  }
  nbWide falloff = 50.0F / nbWideSqrt(span), floor = nbWideMax(deepest, nbSplat(0));
  Patch patch = {0};
  for (int i = 0; i < count; i++) {
    weights[i] = nbKeep(counts > i, nbWideClamp(1.0F - (arms1[i].w - floor) * falloff, nbSplat(0), nbSplat(1)));
    sum += weights[i];
  }
  nbWide inverse = nbWideInverse(sum);
  for (int i = 0; i < count; i++) {
    weights[i] *= inverse;
    patch.centre1 = nbWideAddScaled(patch.centre1, nbXyz(arms1[i]), weights[i]);
    patch.centre2 = nbWideAddScaled(patch.centre2, nbXyz(arms2[i]), weights[i]);
  }
  for (int i = 0; i < count; i++) {
    nbWide3 out = nbWideSub(nbXyz(arms1[i]), patch.centre1);
    patch.radius += weights[i] * nbWideSqrt(nbWideDot(out, out));
  }
  return patch;
}

NB_INLINE void prepare(const nbSoft *soft, int at, bool two) {
  static const nbManifold noManifold = {.normal.z = 1};
  static const nbMaterial noSurface = {0};
  static const nbContact noContact = {.manifold = (nbManifold *)&noManifold, .surface = &noSurface};
  Batch *batch = soft->contactBatches[at];
  int count = batch->pointCount = pointsIn(soft, at);
  Friction *friction = frictionOf(batch);
  const nbManifold *manifolds[nbLanes];
  const nbContact *contacts[nbLanes];
  for (int lane = 0; lane < nbLanes; lane++) {
    int source = soft->contacts.lanes[nbLanes * at + lane];
    const nbContact *contact = contacts[lane] = source < 0 ? &noContact : &soft->problem.contacts[source];
    manifolds[lane] = contact->manifold;
    batch->index1[lane] = contact->ends.index[0];
    batch->index2[lane] = contact->ends.index[1];
    batch->target1[lane] = nbTargetOf(soft, at, batch->index1[lane]);
    batch->target2[lane] = nbTargetOf(soft, at, batch->index2[lane]);
  }
  nbMask counts = {contacts[0]->count, contacts[1]->count, contacts[2]->count, contacts[3]->count};
  nbMask modes = {contacts[0]->surface->is.mode, contacts[1]->surface->is.mode, contacts[2]->surface->is.mode,
                  contacts[3]->surface->is.mode};
  nbWide mu = {contacts[0]->surface->is.mu, contacts[1]->surface->is.mu, contacts[2]->surface->is.mu,
               contacts[3]->surface->is.mu};
  nbMask isShare = ((modes & dContactApprox1_1) != 0) & (mu < NB_INFINITY);
  friction->share = nbKeep(isShare, mu);
  friction->limit = nbKeep(~isShare, nbWideMin(mu * __builtin_convertvector(counts, nbWide) * soft->h, nbSplat(1e30F)));

  nbWideBody a = nbGatherBodies(soft->bodies, batch->index1), b = {0};
  nbWideMatrix basis1 = nbGatherBases(soft->bases, batch->index1), basis2 = basis1;
  if (two) {
    b = nbGatherBodies(soft->bodies, batch->index2);
    basis2 = nbGatherBases(soft->bases, batch->index2);
  }
  nbWide inverseMass = a.inverseMass + b.inverseMass, pushed = nbSplat(0), zero = nbSplat(0);
  nbWide warm = nbSplat(soft->problem.settings.warmStarting ? soft->h : 0);
  nbWide4 head = GATHER(manifolds, normal), arms1[nbMaxManifoldPoints], arms2[nbMaxManifoldPoints];
  nbWide3 normal = batch->normal = nbXyz(head);
  for (int i = 0; i < count; i++) {
    Point *point = &batch->points[i];
    arms1[i] = GATHER(manifolds, points[i].arm1);
    arms2[i] = GATHER(manifolds, points[i].arm2);
    nbWide3 angular1 = point->angular1 = nbWideTransposeTimes(&basis1, nbWideCross(nbXyz(arms1[i]), normal));
    nbWide3 angular2 = {0};
    if (two) {
      angular2 = point->angular2 = nbWideTransposeTimes(&basis2, nbWideCross(normal, nbXyz(arms2[i])));
    }
    point->mass = nbKeep(counts > i, 1.0F / (inverseMass + coupling(angular1, angular1, angular2, angular2, two)));
    point->separation = nbWideMin(arms1[i].w + soft->problem.settings.surfaceLayer, nbWideMax(arms1[i].w, zero));
    point->impulse = nbKeep(counts > i, arms2[i].w * warm);
    point->total = zero;
    pushed += point->impulse;
    turnBy(&a, &b, angular1, angular2, point->impulse, two);
  }

  Patch patch = {nbXyz(arms1[0]), nbXyz(arms2[0]), zero};
  if (count > 1) {
    Twist *twist = twistOf(batch);
    patch = findPatch(arms1, arms2, counts, count);
    twist->angular1 = nbWideTransposeTimes(&basis1, normal);
    twist->angular2 = nbWideScale(nbWideTransposeTimes(&basis2, normal), nbSplat(-1));
    twist->mass = nbWideInverse(coupling(twist->angular1, twist->angular1, twist->angular2, twist->angular2, two));
    twist->radius = patch.radius;
    twist->impulse = nbKeep(counts > 1, head.w * warm);
    twist->total = zero;
    turnBy(&a, &b, twist->angular1, twist->angular2, twist->impulse, two);
  }

  nbWide3 axes[2], angular1[2], angular2[2] = {0}, impulse = nbWideScale(normal, pushed);
  nbWide3 last = nbXyz(GATHER(manifolds, friction));
  findAxes(normal, axes);
  for (int i = 0; i < 2; i++) {
    friction->axes[i] = axes[i];
    friction->angular1[i] = angular1[i] = nbWideTransposeTimes(&basis1, nbWideCross(patch.centre1, axes[i]));
    if (two) {
      friction->angular2[i] = angular2[i] = nbWideTransposeTimes(&basis2, nbWideCross(axes[i], patch.centre2));
    }
    nbWide along = friction->impulses[i] = nbWideDot(last, axes[i]) * warm;
    friction->totals[i] = zero;
    impulse = nbWideAddScaled(impulse, axes[i], along);
    turnBy(&a, &b, angular1[i], angular2[i], along, two);
  }
  nbWide k11 = inverseMass + coupling(angular1[0], angular1[0], angular2[0], angular2[0], two);
  nbWide k22 = inverseMass + coupling(angular1[1], angular1[1], angular2[1], angular2[1], two);
  nbWide k12 = coupling(angular1[0], angular1[1], angular2[0], angular2[1], two), scale = nbWideInverse(k11 + k22);
  // Scaled to a trace of 1, so that the determinant neither overflows nor cancels to nothing.
  k11 *= scale;
  k22 *= scale;
  k12 *= scale;
  nbWide inverse = scale / nbWideMax(k11 * k22 - k12 * k12, nbSplat(1e-6F));
  friction->mass11 = k22 * inverse;
  friction->mass12 = -k12 * inverse;
  friction->mass22 = k11 * inverse;
  friction->slidingMass = 1.5F * scale;
  finish(soft, batch, &a, &b, impulse, two);
}

/* Solves the points softly, with the bias that undoes overlap. */
NB_INLINE void push(const nbSoft *soft, Batch *batch, bool two) {
  const nbSoftness *softness = two ? &soft->dynamicContact : &soft->staticContact;
  nbWideBody a = nbGatherBodies(soft->bodies, batch->index1), b = {0};
  nbWide3 turn1 = nbXyz(nbGather(soft->bodies, batch->index1, turn)), turn2 = {0};
  nbWide shifts[nbLanes];
  for (int lane = 0; lane < nbLanes; lane++) {
    nbWide shift = soft->bodies[batch->index1[lane]].shift;
    shifts[lane] = two ? shift - soft->bodies[batch->index2[lane]].shift : shift;
  }
  nbWide parted = nbWideDot(batch->normal, nbXyz(nbTranspose(shifts[0], shifts[1], shifts[2], shifts[3])));
  if (two) {
    b = nbGatherBodies(soft->bodies, batch->index2);
    turn2 = nbXyz(nbGather(soft->bodies, batch->index2, turn));
  }
  nbWide linear = nbWideDot(batch->normal, two ? nbWideSub(a.velocity, b.velocity) : a.velocity);
  nbWide inverseMass = two ? a.inverseMass + b.inverseMass : a.inverseMass, pushed = nbSplat(0), zero = nbSplat(0);
  for (Point *point = batch->points; point < batch->points + batch->pointCount; point++) {
    nbWide3 angular2 = two ? point->angular2 : turn2;
    nbWide separation = point->separation + parted + coupling(point->angular1, turn1, angular2, turn2, two);
    point->gapSpeed = nbWideMax(separation, zero) * soft->inverseH;
    nbWide bias = point->gapSpeed + nbWideClamp(separation * softness->rate, nbSplat(-soft->pushSpeed), zero);
    nbWide keep = 1.0F - nbKeep(separation <= 0, nbSplat(1 - softness->keep));
    nbWide speed = linear + bias + speedOf(&a, &b, point->angular1, angular2, two);
    nbWide impulse = nbWideMax(keep * (point->impulse - point->mass * speed), zero), change = impulse - point->impulse;
    point->impulse = impulse;
    pushed += change;
    linear += inverseMass * change;
    turnBy(&a, &b, point->angular1, angular2, change, two);
  }
  finish(soft, batch, &a, &b, nbWideScale(batch->normal, pushed), two);
}

/* Solves the points rigidly, which takes back the speed that pushing added, and then the friction. */
NB_INLINE void relax(const nbSoft *soft, Batch *batch, bool two) {
  nbWideBody a = nbGatherBodies(soft->bodies, batch->index1), b = {0};
  if (two) {
    b = nbGatherBodies(soft->bodies, batch->index2);
  }
  Friction *friction = frictionOf(batch);
  nbWide3 relative = two ? nbWideSub(a.velocity, b.velocity) : a.velocity;
  nbWide linear = nbWideDot(batch->normal, relative), zero = nbSplat(0), pushed = zero, load = zero;
  nbWide along1 = nbWideDot(friction->axes[0], relative), along2 = nbWideDot(friction->axes[1], relative);
  nbWide inverseMass = two ? a.inverseMass + b.inverseMass : a.inverseMass;
  for (Point *point = batch->points; point < batch->points + batch->pointCount; point++) {
    nbWide3 angular2 = two ? point->angular2 : b.spin;
    nbWide speed = linear + point->gapSpeed + speedOf(&a, &b, point->angular1, angular2, two);
    nbWide impulse = nbWideMax(point->impulse - point->mass * speed, zero), change = impulse - point->impulse;
    point->impulse = impulse;
    point->total += impulse;
    load += impulse;
    pushed += change;
    linear += inverseMass * change;
    turnBy(&a, &b, point->angular1, angular2, change, two);
  }

  nbWide limit = nbKeep(load > 0, friction->share * load + friction->limit);
  if (batch->pointCount > 1) {
    Twist *twist = twistOf(batch);
    nbWide most = limit * twist->radius, speed = speedOf(&a, &b, twist->angular1, twist->angular2, two);
    nbWide impulse = nbWideClamp(twist->impulse - twist->mass * speed, -most, most);
    turnBy(&a, &b, twist->angular1, twist->angular2, impulse - twist->impulse, two);
    twist->impulse = impulse;
    twist->total += impulse;
  }

  nbWide3 angular21 = two ? friction->angular2[0] : b.spin, angular22 = two ? friction->angular2[1] : b.spin;
  along1 += speedOf(&a, &b, friction->angular1[0], angular21, two);
  along2 += speedOf(&a, &b, friction->angular1[1], angular22, two);
  nbWide old1 = friction->impulses[0], old2 = friction->impulses[1];
  nbWide new1 = old1 - (friction->mass11 * along1 + friction->mass12 * along2);
  nbWide new2 = old2 - (friction->mass12 * along1 + friction->mass22 * along2);
  // Shortening the impulse that would stick bends the path of a slide. One mass for both axes opposes the slide itself.
  nbMask slides = new1 * new1 + new2 * new2 > limit * limit;
  nbWide slide1 = old1 - friction->slidingMass * along1, slide2 = old2 - friction->slidingMass * along2;
  nbWide scale = nbWideMin(nbSplat(1), limit / nbWideSqrt(slide1 * slide1 + slide2 * slide2 + 1e-36F));
  friction->totals[0] += friction->impulses[0] = nbSelect(slides, slide1 * scale, new1);
  friction->totals[1] += friction->impulses[1] = nbSelect(slides, slide2 * scale, new2);
  nbWide change1 = friction->impulses[0] - old1, change2 = friction->impulses[1] - old2;
  turnBy(&a, &b, friction->angular1[0], angular21, change1, two);
  turnBy(&a, &b, friction->angular1[1], angular22, change2, two);
  nbWide3 impulse = nbWideAddScaled(nbWideScale(batch->normal, pushed), friction->axes[0], change1);
  finish(soft, batch, &a, &b, nbWideAddScaled(impulse, friction->axes[1], change2), two);
}

NB_INLINE nbWide forceOf(const nbSoft *soft, nbWide impulse) {
  nbWide size = nbWideAbs(impulse);
  return nbKeep((size > 1e-16F) & (size < 1e30F), impulse * soft->inverseH);
}

static void store(const nbSoft *soft, int at) {
  Batch *batch = soft->contactBatches[at];
  const Friction *friction = frictionOf(batch);
  nbWide zero = nbSplat(0), forces[nbMaxManifoldPoints] = {0}, totals[nbMaxManifoldPoints] = {0};
  for (int i = 0; i < batch->pointCount; i++) {
    forces[i] = forceOf(soft, batch->points[i].impulse);
    totals[i] = batch->points[i].total;
  }
  nbWide twist = batch->pointCount > 1 ? forceOf(soft, twistOf(batch)->impulse) : zero;
  nbWide3 force = nbWideAddScaled(nbWideScale(friction->axes[0], forceOf(soft, friction->impulses[0])),
                                  friction->axes[1], forceOf(soft, friction->impulses[1]));
  nbWide3 sum =
      nbWideAddScaled(nbWideScale(friction->axes[0], friction->totals[0]), friction->axes[1], friction->totals[1]);
  const nbWide4 parts[] = {nbTranspose(totals[0], totals[1], totals[2], totals[3]),
                           nbTranspose(sum.x, sum.y, sum.z, batch->pointCount > 1 ? twistOf(batch)->total : zero)};
  nbWide sums[2][nbLanes];
  memcpy(sums, parts, sizeof sums);
  for (int lane = 0; lane < nbLanes && soft->contacts.lanes[nbLanes * at + lane] >= 0; lane++) {
    const nbContact *contact = &soft->problem.contacts[soft->contacts.lanes[nbLanes * at + lane]];
    nbManifold *manifold = contact->manifold;
    manifold->twist = twist[lane];
    manifold->friction = nbVec(force.x[lane], force.y[lane], force.z[lane]);
    for (int i = 0; i < nbMinInt(contact->count, batch->pointCount); i++) {
      manifold->points[i].force = forces[i][lane];
    }
    nbStore(manifold->normalImpulses, nbLoad(manifold->normalImpulses) + sums[0][lane]);
    nbStore(&manifold->frictionImpulse, nbLoad(&manifold->frictionImpulse) + sums[1][lane]);
    if (contact->report) {
      nbVec3 shares[nbMaxManifoldPoints];
      nbShareFriction(manifold, manifold->normalImpulses, nbNarrow(sums[1][lane]), sums[1][lane][3], shares);
      for (int i = 0; i < manifold->count; i++) {
        contact->report[i].friction = nbAdd(contact->report[i].friction, shares[i]);
      }
    }
  }
}

typedef struct Run {
  const nbSoft *soft;
  int first;
} Run;

/* Manifolds lie scattered, so those of several batches are asked for at once. */
NB_INLINE void fetchManifolds(const nbSoft *soft, int at, int first, int last) {
  enum { burst = 8 };
  if ((at - first) % burst != 0) {
    return;
  }
  const int *sources = soft->contacts.lanes + nbLanes * at;
  for (int i = 0; i < nbLanes * nbMinInt(burst, last - at); i++) {
    const nbManifold *manifold = soft->problem.contacts[nbMaxInt(sources[i], 0)].manifold;
    nbPrefetch(manifold);
    nbPrefetch(manifold->points);
  }
}

#define FETCH fetchManifolds(soft, at, run->first + begin, last)

#define TASK(name, call)                                                                                               \
  static void name(void *argument, int begin, int end) {                                                               \
    const Run *run = argument;                                                                                         \
    const nbSoft copy = *run->soft, *soft = &copy; /* So that stores to bodies cannot alias its fields. */             \
    for (int at = run->first + begin, last = run->first + end; at < last; at++) {                                      \
      call;                                                                                                            \
    }                                                                                                                  \
  }

TASK(prepareDynamic, (FETCH, prepare(soft, at, true)))
TASK(prepareStatic, (FETCH, prepare(soft, at, false)))
TASK(pushDynamic, push(soft, soft->contactBatches[at], true))
TASK(pushStatic, push(soft, soft->contactBatches[at], false))
TASK(relaxDynamic, relax(soft, soft->contactBatches[at], true))
TASK(relaxStatic, relax(soft, soft->contactBatches[at], false))
TASK(storeAny, (FETCH, store(soft, at)))

void nbPassContacts(nbSoft *soft, nbPass pass) {
  static nbTask *const tasks[][2] = {
      {prepareDynamic, prepareStatic}, {pushDynamic, pushStatic}, {relaxDynamic, relaxStatic}};
  if (pass == nbPassStore) {
    nbParallelFor(storeAny, &(Run){soft, 0}, soft->contacts.count, 32);
    return;
  }
  for (int i = 0; i < soft->contacts.colourCount; i++) {
    const nbColour *colour = &soft->contacts.colours[i];
    nbParallelFor(tasks[pass][colour->isStatic], &(Run){soft, colour->first}, colour->count, 8);
  }
}
