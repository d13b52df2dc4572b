scene:
  version: 1
  world: { solver: quick, substeps: 1, maxWork: 0, sleep: false }
  bodies: [{ name: load, position: [0, 0.5, 0], mass: 50 }]
  space:
    type: simple
    children:
      - { type: box, size: [1.5, 0.1, 0.6], position: [0, 3.05, 0], color: "#8a94a6" }
      - { type: box, size: [0.5, 0.5, 0.5], body: load, color: "#e69f00" }
      - name: link
        type: repeat
        count: [1, 4, 1]
        spacing: [0, 0.5, 0]
        position: [0, 1.25, 0]
        geoms: [{ type: box, size: [0.12, 0.46, 0.12] }]
  joints:
    - { type: ball, bodies: [load, link.1], anchor: [0, 1, 0] }
    - { type: ball, bodies: [link.1, link.2], anchor: [0, 1.5, 0] }
    - { type: ball, bodies: [link.2, link.3], anchor: [0, 2, 0] }
    - { type: ball, bodies: [link.3, link.4], anchor: [0, 2.5, 0] }
    - { type: ball, bodies: [link.4, null], anchor: [0, 3, 0] }
  camera: { position: [1.2, 1.7, 5.8], target: [0, 1.3, 0] }
autoplay: true
duration: 3
body: load
sliders:
  - path: world.solver
    label: Stepper
    restart: true
    options: [{ label: dWorldQuickStep, value: quick }, { label: dWorldStep, value: exact }]
  - path: world.substeps
    label: Min sub-steps
    restart: true
    options: [1, 2, 4, 8, 16]
  - path: world.maxWork
    label: Cap on work
    restart: true
    options: [0, { label: default, value: 300000 }]
  - { path: bodies.load.mass, label: Load, min: 1, max: 100, step: 1, restart: true }
chart:
  label: Stretch
  unit: mm
  range: [0, 10]
  lines:
    - { label: simulation, value: 1000 * (0.5 - sample.y) }
