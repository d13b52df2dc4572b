scene:
  version: 1
  # dWorldStep tests a pair once in a step, so the contacts are those of the poses on show.
  world: { gravity: [0, 0, 0], solver: exact, sleep: false }
  bodies: [{ name: lower }, { name: upper, position: [0, 0.95, 0], quaternion: [0, 0.382683, 0, 0.92388] }]
  space:
    type: simple
    children:
      - { name: upper, type: box, size: [1, 1, 1], body: upper, color: "#e69f00" }
      - { name: lower, type: box, size: [1, 1, 1], body: lower }
  camera: { position: [1.4, 3.2, 2.8], target: [0, 0.5, 0] }
controls: reset fullscreen playground
overlays: seeThrough
panels: narrow
pair: upper, lower
sliders:
  - { path: bodies.upper.rotation.y, label: Upper box about Y, min: 0, max: 85, step: 5 }
  - { path: bodies.upper.position.x, label: Upper box along X, min: 0, max: 1, step: 0.05 }
