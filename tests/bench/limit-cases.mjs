// Scenes that grow along one limit each. `make(n)` gives the text of one with n of that thing.
const list = (count, item) => `[${Array.from({ length: count }, (_, i) => item(i))}]`;
const scene = (children, rest = "") => `{"version":1,${rest}"space":{"type":"tree","children":${children}}}`;
const spot = (i) => `[${2 * (i % 500)},0,${2 * Math.floor(i / 500)}]`;
const wave = (i) => (Math.sin(i * 0.37) / 4).toFixed(2);

function grid(triangles) {
  const width = 500;
  const corner = (t) => Math.floor(t / 2 / width) * (width + 1) + ((t >> 1) % width);
  const face = (t, a = corner(t)) => (t % 2 ? [a + 1, a + width + 1, a + width + 2] : [a, a + width + 1, a + 1]);
  const point = (i) => [i % (width + 1), wave(i), Math.floor(i / (width + 1))];
  return `{"type":"trimesh","vertices":${list(corner(triangles) + width + 3, point)},"indices":${list(triangles, (t) => face(t))}}`;
}

function onSphere(i, count) {
  const y = 1 - (2 * i + 1) / count;
  const radius = Math.sqrt(1 - y * y);
  return `[${[radius * Math.cos(i * 2.399963), y, radius * Math.sin(i * 2.399963)].map((part) => part.toFixed(5))}]`;
}

const bodies = (n) => `"bodies":${list(n, (i) => `{"name":"b${i}","position":${spot(i)}}`)},`;

/** `limit` is the key in LIMITS, and `refusal` is in the message for one that is past it. */
export const CASES = {
  bodies: {
    limit: "bodies",
    refusal: /200001 bodies; the limit is 200000/,
    make: (n) =>
      scene(
        list(n, (i) => `{"type":"sphere","radius":0.5,"body":"b${i}"}`),
        bodies(n),
      ),
  },
  "static geoms": {
    limit: "geoms",
    refusal: /200001 geoms; the limit is 200000/,
    make: (n) => scene(list(n, (i) => `{"type":"box","size":[1,1,1],"position":${spot(i)}}`)),
  },
  "repeated bodies": {
    limit: "geoms",
    refusal: /200001 geoms; the limit is 200000/,
    make: (n) =>
      scene(`[{"type":"repeat","count":[${n},1,1],"spacing":[2,2,2],"geoms":[{"type":"sphere","radius":0.5}]}]`),
  },
  spaces: {
    limit: "spaces",
    refusal: /20001 spaces; the limit is 20000/,
    make: (n) =>
      scene(list(n - 1, (i) => `{"type":"hash","children":[{"type":"sphere","radius":0.5,"position":${spot(i)}}]}`)),
  },
  joints: {
    limit: "joints",
    refusal: /200001 joints; the limit is 200000/,
    make: (n) =>
      scene(
        "[]",
        `${bodies(Math.ceil(n / 2))}"joints":${list(n, (i) => `{"type":"ball","bodies":["b${i >> 1}",null],"anchor":${spot(i >> 1)}}`)},`,
      ),
  },
  triangles: {
    limit: "triangles",
    refusal: /1000001 triangles; the limit is 1000000/,
    make: (n) => scene(`[${grid(n)}]`),
  },
  "hull points": {
    limit: "hullPoints",
    refusal: /200001 hull points; the limit is 200000/,
    make: (n) => scene(`[{"type":"convex","points":${list(n, (i) => onSphere(i, n))}}]`),
  },
  "repeated hull points": {
    limit: "repeatedHullPoints",
    refusal: /4000100 repeated hull points; the limit is 4000000/,
    make(n) {
      const hull = `{"type":"convex","points":${list(100, (i) => onSphere(i, 100))}}`;
      return scene(`[{"type":"repeat","count":[${Math.ceil(n / 100)},1,1],"spacing":[3,3,3],"geoms":[${hull}]}]`);
    },
  },
  heights: {
    limit: "heights",
    refusal: /4200450 heights; the limit is 4198401/,
    make(n) {
      const rows = Math.ceil(n / 2049);
      return scene(
        `[{"type":"heightfield","size":[99,99],"samples":[2049,${rows}],"heights":${list(2049 * rows, wave)}}]`,
      );
    },
  },
  "file size": {
    limit: "fileBytes",
    refusal: /32.1 MB long; the limit is 32 MB/,
    make: (n) => scene("[]", `"description":"${"x".repeat(n - 100)}",`).padEnd(n),
  },
};

/** Texts under the file size that are no scene, and would be costly to parse. */
export const BOMBS = {
  nesting: { refusal: /nests more than 200 deep/, make: () => "[".repeat(30e6) },
  "empty objects": { refusal: /more than 2500000 lists, objects/, make: () => `[${"{},".repeat(10e6)}0]` },
  comments: { refusal: /more than 2500000 lists, objects/, make: () => "/**/ ".repeat(6e6) },
  zeros: { refusal: /more than 8000000 values/, make: () => `[${"0,".repeat(15e6)}0]` },
  "empty bodies": { refusal: /2400000 bodies/, make: () => scene("[]", `"bodies":[${"{},".repeat(2399999)}{}],`) },
  "a full file, then a repeat": {
    refusal: /200001 geoms; the limit is 200000/,
    make: () =>
      CASES.bodies
        .make(199_999)
        .replace(
          /]}}$/,
          ',{"type":"repeat","count":[2,1,1],"spacing":[2,2,2],"geoms":[{"type":"sphere","radius":1}]}]}}',
        ),
  },
  "space depth": {
    refusal: /spaces nest more than 64 deep/,
    make: () => scene(`${'[{"type":"tree","children":'.repeat(64)}[]${"}]".repeat(64)}`),
  },
  "hash level": { refusal: /at most 30/, make: () => scene('[{"type":"hash","levels":[0,31]}]') },
  "quadtree depth": { refusal: /at most 10/, make: () => scene('[{"type":"quadtree","depth":11}]') },
};
