import type { Body } from "../binding/body.js";
import { rotation, vector } from "../binding/checks.js";
import type { Island } from "../binding/islands.js";
import {
  add,
  normalizeQuad,
  type Quad,
  type Quaternion,
  type QuaternionLike,
  rotate,
  subtract,
  type Triple,
  toQuad,
  toTriple,
  toVector,
  type Vector3,
  type VectorLike,
} from "../binding/math.js";
import type { Clock } from "./clock.js";
import type { BodyDef } from "./format.js";

/** What a body needs of its simulation. @internal */
export interface BodyOwner {
  clock: Clock;
  centerOf(name: string): Triple;
  /** Notes a change, so that it outlasts the next time that the body is weighed. */
  keep(name: string, change: Partial<BodyDef>): void;
}

/** The origin that the scene gave a body whose centre of mass lies at `center` from it. */
export const originOf = (body: Body, center: Triple): Triple =>
  subtract(toTriple(body.position), rotate(toQuad(body.quaternion), center));

export function placeOrigin(body: Body, center: Triple, origin: Triple, quaternion: Quad): void {
  body.set({ position: add(origin, rotate(normalizeQuad(quaternion), center)), quaternion });
}

/** A body of a scene. Its position is the origin that the scene gave it, wherever its centre of mass lies. */
export class SceneBody {
  /** The engine's body, whose origin is the centre of mass. */
  readonly body: Body;
  readonly #owner: BodyOwner;

  /** @internal */
  constructor(body: Body, owner: BodyOwner) {
    this.body = body;
    this.#owner = owner;
  }

  #center(): Triple {
    return this.#owner.centerOf(this.name);
  }

  get name(): string {
    return this.body.name as string;
  }

  get position(): Vector3 {
    return toVector(originOf(this.body, this.#center()));
  }
  set position(position: VectorLike) {
    placeOrigin(this.body, this.#center(), vector("position", position), toQuad(this.body.quaternion));
  }

  get quaternion(): Quaternion {
    return this.body.quaternion;
  }
  set quaternion(quaternion: QuaternionLike) {
    placeOrigin(this.body, this.#center(), toTriple(this.position), rotation("quaternion", quaternion));
  }

  /** The pose to draw after `Simulation.advance`: between the last two steps, by the time that is left over. */
  get interpolated(): { position: Vector3; quaternion: Quaternion } {
    const { position, quaternion } = this.#owner.clock.poseOf(this.body);
    const [x, y, z, w] = quaternion;
    return { position: toVector(subtract(position, rotate(quaternion, this.#center()))), quaternion: { x, y, z, w } };
  }

  get centerOfMass(): Vector3 {
    return this.body.position;
  }

  /** Of the centre of mass. */
  get velocity(): Vector3 {
    return this.body.velocity;
  }
  set velocity(velocity: VectorLike) {
    this.body.velocity = velocity;
  }

  get angularVelocity(): Vector3 {
    return this.body.angularVelocity;
  }
  set angularVelocity(angularVelocity: VectorLike) {
    this.body.angularVelocity = angularVelocity;
  }

  get mass(): number {
    return this.body.mass;
  }
  set mass(mass: number) {
    this.body.mass = mass;
    this.#owner.keep(this.name, { mass });
  }

  /** A kinematic body keeps its velocity whatever pushes it. */
  get kinematic(): boolean {
    return this.body.kinematic;
  }
  set kinematic(kinematic: boolean) {
    this.body.set({ kinematic });
    this.#owner.keep(this.name, { kinematic });
  }

  get asleep(): boolean {
    return this.body.asleep;
  }

  /** Its island in the last step, or null if it was in none, as a sleeping or a new body is. */
  get island(): Island | null {
    return this.body.island;
  }

  /** In newtons, for the next step, at a point in the world or else at the centre of mass. */
  addForce(force: VectorLike, at?: VectorLike): void {
    this.body.addForce(force, at);
  }

  addTorque(torque: VectorLike): void {
    this.body.addTorque(torque);
  }

  /** In N·s, at once, at a point in the world or else at the centre of mass. */
  addImpulse(impulse: VectorLike, at?: VectorLike): void {
    this.body.addImpulse(impulse, at);
  }

  addAngularImpulse(impulse: VectorLike): void {
    this.body.addAngularImpulse(impulse);
  }
}
