import { type BufferGeometry, LoadingManager, Mesh, type Object3D, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { ConvexHull } from "three/addons/math/ConvexHull.js";
import type { Triple } from "../../binding/math.js";
import type { GeomDef } from "../../scene/format.js";

export class MeshFileError extends Error {
  readonly reason: "format" | "empty" | "missing";

  constructor(reason: MeshFileError["reason"], detail = "") {
    super(detail);
    this.reason = reason;
  }
}

/** A glTF file may name others. They are taken from those that the user chose with it, and never fetched. */
async function parseGltf(file: File, companions: File[]): Promise<Object3D> {
  const urls = new Map(companions.map((each) => [each.name, URL.createObjectURL(each)]));
  let missing: string | undefined;
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(data|blob):/.test(url)) return url;
    const found = urls.get(decodeURIComponent(url.split("/").at(-1) as string));
    if (!found) missing ??= url;
    return found ?? "data:,";
  });
  // Only the shape matters, so textures are not loaded.
  const loader = new GLTFLoader(manager).register(() => ({
    name: "untextured",
    loadTexture: () => Promise.resolve(null as never),
  }));
  try {
    return (await loader.parseAsync(await file.arrayBuffer(), "")).scene;
  } catch (error) {
    throw missing === undefined ? error : new MeshFileError("missing", missing);
  } finally {
    for (const url of urls.values()) URL.revokeObjectURL(url);
  }
}

async function parse(file: File, companions: File[]): Promise<Object3D> {
  const extension = file.name.split(".").at(-1)?.toLowerCase();
  if (extension === "obj") return new OBJLoader().parse(await file.text());
  if (extension === "stl") return new Mesh(new STLLoader().parse(await file.arrayBuffer()));
  if (extension === "gltf" || extension === "glb") return parseGltf(file, companions);
  throw new MeshFileError("format");
}

/** Every triangle under `root` in one frame, with equal vertices merged and triangles of no area left out. */
function weld(root: Object3D): { points: Vector3[]; indices: number[] } {
  const points: Vector3[] = [];
  const indices: number[] = [];
  const known = new Map<string, number>();
  const indexOf = (point: Vector3): number => {
    const key = `${point.x} ${point.y} ${point.z}`;
    if (!known.has(key)) known.set(key, points.push(point) - 1);
    return known.get(key) as number;
  };
  root.updateMatrixWorld(true);
  root.traverse((object) => {
    if (!(object instanceof Mesh)) return;
    const { index, attributes } = object.geometry as BufferGeometry;
    const order = object.matrixWorld.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let first = 0; first + 2 < ((index ?? attributes.position)?.count ?? 0); first += 3) {
      const [a, b, c] = order.map((corner) => {
        const point = new Vector3().fromBufferAttribute(
          attributes.position,
          index ? index.getX(first + corner) : first + corner,
        );
        return new Vector3(
          ...point
            .applyMatrix4(object.matrixWorld)
            .toArray()
            .map((part) => Number(part.toPrecision(7)) + 0),
        );
      });
      if (b.clone().sub(a).cross(c.clone().sub(a)).lengthSq() > 0) indices.push(indexOf(a), indexOf(b), indexOf(c));
    }
  });
  return { points, indices };
}

/** Reads an OBJ, STL or glTF file as a mesh, or as the corners of its hull. */
export async function importMesh(files: File[], type: "trimesh" | "convex"): Promise<GeomDef> {
  const file = files.find(({ name }) => /\.(obj|stl|gltf|glb)$/i.test(name)) ?? files[0];
  const { points, indices } = weld(await parse(file, files));
  if (indices.length === 0) throw new MeshFileError("empty");
  const name = file.name.replace(/\.[^.]*$/, "").trim() || undefined;
  if (type === "trimesh") return { name, type, vertices: points.flatMap((point) => point.toArray()), indices };
  const { faces } = new ConvexHull().setFromPoints(points);
  const corners = new Set(faces.flatMap(({ edge }) => [edge, edge.next, edge.prev].map((each) => each.head().point)));
  return { name, type, points: [...(corners.size >= 4 ? corners : points)].map((point): Triple => point.toArray()) };
}
