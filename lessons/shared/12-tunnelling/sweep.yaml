scene:
  version: 1
  world: { gravity: [0, 0, 0], sweep: false, sleep: false }
  bodies: [{ name: ball, position: [-8, 0, 0], velocity: [200, 0, 0] }]
  space:
    name: space
    type: simple
    children:
      - { name: wall, type: box, size: [0.02, 3, 3], color: "#56b4e9" }
      - { name: ball, type: sphere, radius: 0.2, body: ball, color: "#e69f00" }
  camera: { position: [-2, 4, 14], target: [1, 0, 0] }
autoplay: true
duration: 0.1
speed: 0.05
nodrag: true
overlays: contacts trails
sliders:
  - { path: world.sweep, label: Sweep fast bodies, restart: true }
  - { path: bodies.ball.velocity.x, label: Speed, min: 100, max: 500, step: 10 }
readings:
  - { label: The ball's x, value: body("ball").position.x, unit: m }
