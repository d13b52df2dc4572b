scene:
  version: 1
  bodies: [{ name: ball, position: [0, 3, 0] }]
  space:
    type: simple
    children:
      - { name: floor, type: box, size: [6, 0.2, 4], position: [0, -0.1, 0] }
      - { name: ball, type: sphere, radius: 0.4, body: ball, color: "#e69f00" }
  camera: { position: [2.5, 3, 7], target: [0, 1.3, 0] }
autoplay: true
duration: 1.5
speed: 0.5
body: ball
overlays: contacts velocities
sliders:
  - { path: bodies.ball.mass, label: Mass of the body, min: 1, max: 100, step: 1, restart: true }
  - { path: geoms.ball.radius, label: Radius of the geom, min: 0.1, max: 1, step: 0.05, restart: true }
  - { path: geoms.ball.enabled, label: The geom takes part in collision, restart: true }
chart:
  label: Height of the body
  unit: m
  range: [0, 3]
  lines:
    - { label: simulation, value: sample.y }
    - { label: free fall, value: "sample.time < 1 ? 3 - 9.81 * sample.time ** 2 / 2 : NaN", dashed: true }
