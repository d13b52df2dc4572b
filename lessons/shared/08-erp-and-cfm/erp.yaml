scene:
  version: 1
  world: { solver: exact, sleep: false }
  bodies: [{ name: ball, position: [0, 0.5, 0] }]
  space:
    type: simple
    children:
      - { type: box, size: [1.5, 0.1, 0.6], position: [0, 2.05, 0], color: "#8a94a6" }
      - { name: ball, type: sphere, radius: 0.2, body: ball, color: "#e69f00" }
  joints:
    - { name: rod, type: dball, bodies: [ball, null], anchor: [0, 0.5, 0], anchor2: [0, 2, 0], distance: 1, erp: 0.2 }
  camera: { position: [0.8, 1.4, 3.3], target: [0, 1.2, 0] }
autoplay: true
duration: 0.5
speed: 0.25
nodrag: true
body: ball
sliders:
  - { path: joints.rod.erp, label: ERP, min: 0, max: 1, step: 0.05, restart: true }
chart:
  label: Error in the rod's length
  unit: m
  range: [0, 0.5]
  lines:
    - { label: simulation, value: 1 - sample.y }
    - { label: formula, value: 0.5 * (1 - get("joints.rod.erp")) ** sample.step, dashed: true }
