scene:
  version: 1
  # dWorldStep tests a pair once in a step, so the contacts are those of the poses on show.
  world: { gravity: [0, 0, 0], solver: exact, sleep: false }
  bodies: [{ name: lower }, { name: upper, position: [0.15, 0.9, 0.1] }]
  space:
    type: simple
    children:
      - { name: upper, type: box, size: [1, 1, 1], body: upper, color: "#e69f00" }
      - { name: lower, type: box, size: [1, 1, 1], body: lower }
  camera: { position: [2.7, 2, 4], target: [0, 0.6, 0] }
controls: reset fullscreen playground
overlays: seeThrough
panels: narrow
pair: upper, lower
sliders:
  - { path: bodies.upper.position.y, label: Height of the upper box, min: 0.7, max: 1.6, step: 0.05 }
  - { path: bodies.upper.rotation.x, label: Upper box about X, min: 0, max: 45, step: 5 }
  - { path: bodies.lower.rotation.z, label: Lower box about Z, min: 0, max: 45, step: 5 }
check: inspect().axis === "edges" && contacts().some(({ depth }) => depth > 0)
solution: { bodies.upper.rotation.x: 45, bodies.lower.rotation.z: 45, bodies.upper.position.y: 1.35 }
