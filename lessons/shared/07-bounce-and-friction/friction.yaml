scene:
  version: 1
  world: { timestep: 0.004 }
  surface: { mu: 0.6 }
  bodies: [{ name: box, position: [0, 0.15, 0], velocity: [5, 0, 0] }]
  space:
    type: simple
    children:
      - { name: floor, type: plane }
      - { name: box, type: box, size: [0.6, 0.3, 0.6], body: box, color: "#e69f00" }
      - { name: mark, type: box, size: [0.3, 0.01, 2], position: [4, 0, 0], color: "#009e73", sensor: true, label: 4 m }
  camera: { position: [2.8, 3, 6.2], target: [2.8, 0.2, 0] }
autoplay: true
duration: 3
nodrag: true
body: box
overlays: velocities
sliders:
  - { path: surface.mu, label: mu, min: 0.2, max: 1, step: 0.01, restart: true }
  - { path: bodies.box.mass, label: Mass, min: 1, max: 100, step: 1, restart: true }
define: |
  const braking = get("surface.mu") * 9.81;
chart:
  label: Speed
  unit: m/s
  range: [0, 5]
  lines:
    - { label: simulation, value: sample.speed }
    - { label: formula, value: "Math.max(5 - braking * sample.time, 0)", dashed: true }
readings:
  - { label: Distance, value: body("box").position.x, unit: m }
  - { label: v²/2μg, value: 25 / (2 * braking), unit: m }
check: body("box").speed < 0.01 && Math.abs(body("box").position.x - 4) <= 0.15
solution: { surface.mu: 0.32 }
