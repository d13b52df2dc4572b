/* Contacts as rows, and the way back from rows' impulses to manifolds and reports. */
#include "solver/problem.h"

static nbRow pointRow(const nbContactPoint *point, nbVec3 axis) {
  return (nbRow){.linear = axis, .angular1 = nbCross(point->arm1, axis), .angular2 = nbCross(axis, point->arm2)};
}

/* Makes `row` a drive whose limit is `amount`: a share of the normal force, or a force. Returns 0 for no limit at all.
 */
static int limitDrive(nbRow *row, dReal amount, bool isShare) {
  row->kind = nbRowDrive;
  *(isShare && nbIsFinite(amount) ? &row->share : &row->limit) = amount;
  return amount > 0;
}

int nbContactRows(const nbSolverSettings *settings, const nbContact *contact, int point, nbRow *rows) {
  const dSurfaceParameters *is = &contact->surface->is;
  const nbContactPoint *at = &contact->manifold->points[point];
  nbVec3 normal = contact->manifold->normal, first = nbFrictionAxis(contact->surface, normal);
  nbVec3 axes[3] = {first, nbCross(normal, first), normal};
  static const int shareFlags[3] = {dContactApprox1_1, dContactApprox1_2, dContactApprox1_N};

  rows[0] = pointRow(at, normal);
  rows[0].kind = nbRowStop;
  rows[0].error = nbMin(at->separation + settings->surfaceLayer, nbMax(at->separation, 0));
  rows[0].velocity = is->motionN;
  rows[0].erp = is->mode & dContactSoftERP ? is->soft_erp : settings->erp;
  rows[0].cfm = is->mode & dContactSoftCFM ? is->soft_cfm : settings->cfm;
  rows[0].bounce = is->bounce;
  rows[0].bounceSpeed = is->bounce_vel;
  int count = 1;

  const dReal mu[2] = {is->mu, is->mu2}, motion[2] = {is->motion1, is->motion2}, slip[2] = {is->slip1, is->slip2};
  for (int i = 0; i < 2; i++) {
    rows[count] = pointRow(at, axes[i]);
    rows[count].velocity = motion[i];
    rows[count].cfm = is->mode & (dContactSlip1 << i) ? slip[i] : settings->cfm;
    count += limitDrive(&rows[count], mu[i], is->mode & shareFlags[i]);
  }
  bool round =
      !(is->mode & (dContactMu2 | dContactFDir1)) && !(is->mode & dContactApprox1_1) == !(is->mode & dContactApprox1_2);
  rows[1].round = round && count == 3;

  const dReal rho[3] = {is->rho, is->rho2, is->rhoN};
  for (int i = 0; i < 3 && (is->mode & dContactRolling); i++) {
    rows[count] = (nbRow){.angular1 = axes[i], .angular2 = nbNegate(axes[i]), .cfm = settings->cfm};
    rows[count].round = round && i == 0;
    count += limitDrive(&rows[count], rho[i], is->mode & shareFlags[i]);
  }
  return count;
}

static nbVec3 centreOf(const nbManifold *manifold, const dReal *weights) {
  nbVec3 centre = {0, 0, 0};
  for (int i = 0; i < manifold->count; i++) {
    centre = nbAddScaled(centre, manifold->points[i].arm1, weights ? weights[i] : 1.0F / manifold->count);
  }
  return centre;
}

void nbAddContactImpulses(const nbContact *contact, int point, const nbRow *rows, const dReal *impulses, int count) {
  nbManifold *manifold = contact->manifold;
  nbPointImpulse sum = {{0, 0, 0}, {0, 0, 0}};
  for (int i = 1; i < count; i++) {
    bool rolls = nbLengthSquared(rows[i].linear) == 0;
    sum.friction = nbAddScaled(sum.friction, rows[i].linear, impulses[i]);
    sum.rolling = nbAddScaled(sum.rolling, rows[i].angular1, rolls ? impulses[i] : 0);
  }
  nbVec3 lever = nbSub(manifold->points[point].arm1, centreOf(manifold, NULL));
  manifold->normalImpulses[point] += impulses[0];
  manifold->frictionImpulse = nbAdd(manifold->frictionImpulse, sum.friction);
  manifold->twistImpulse += nbDot(nbCross(lever, sum.friction), manifold->normal);
  if (contact->report) {
    contact->report[point].friction = nbAdd(contact->report[point].friction, sum.friction);
    contact->report[point].rolling = nbAdd(contact->report[point].rolling, sum.rolling);
  }
}

static void addScaled(dReal *sum, nbVec3 a, dReal scale) { nbVecTo(sum, nbAddScaled(nbVecFrom(sum), a, scale)); }

void nbAddJointForce(dJointFeedback *report, const nbRow *row, dReal force) {
  addScaled(report->f1, row->linear, force);
  addScaled(report->t1, row->angular1, force);
  addScaled(report->f2, row->linear, -force);
  addScaled(report->t2, row->angular2, force);
}

void nbShareFriction(const nbManifold *manifold, const dReal *loads, nbVec3 friction, dReal twist, nbVec3 *shares) {
  dReal weights[nbMaxManifoldPoints] = {0}, load = 0, spread = 0;
  nbVec3 around[nbMaxManifoldPoints];
  for (int i = 0; i < manifold->count; i++) {
    load += loads[i];
  }
  for (int i = 0; i < manifold->count; i++) {
    weights[i] = load > 0 ? loads[i] / load : 1.0F / manifold->count;
  }
  // The twist was taken about the middle of the points, and the shares act about the centre of the load.
  nbVec3 centre = centreOf(manifold, weights);
  twist -= nbDot(nbCross(nbSub(centre, centreOf(manifold, NULL)), friction), manifold->normal);
  for (int i = 0; i < manifold->count; i++) {
    around[i] = nbCross(manifold->normal, nbSub(manifold->points[i].arm1, centre));
    spread += weights[i] * nbLengthSquared(around[i]);
  }
  dReal turning = spread > 1e-6F * nbLengthSquared(centre) + 1e-20F ? twist / spread : 0;
  for (int i = 0; i < manifold->count; i++) {
    shares[i] = nbScale(nbAddScaled(friction, around[i], turning), weights[i]);
  }
}
