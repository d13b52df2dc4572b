scene:
  version: 1
  world: { solver: exact, sleep: false }
  surface: { mu: 1, approx1: false }
  # The slope falls by 20° towards +X. Each box starts on it, 2 m up from its middle.
  bodies:
    - { name: light, position: [-1.7426, 1.0599, -0.8], quaternion: [0, 0, -0.173648, 0.984808], mass: 1 }
    - { name: heavy, position: [-1.7426, 1.0599, 0.8], quaternion: [0, 0, -0.173648, 0.984808], mass: 20 }
  space:
    type: simple
    children:
      - { name: slope, type: box, size: [7, 0.2, 3.4], quaternion: [0, 0, -0.173648, 0.984808] }
      - { name: light, type: box, size: [0.8, 0.6, 0.8], body: light, label: 1 kg }
      - { name: heavy, type: box, size: [0.8, 0.6, 0.8], body: heavy, color: "#e69f00", label: 20 kg }
  camera: { position: [2.5, 3.6, 6.4], target: [0, 0.1, 0] }
autoplay: true
duration: 1.7
nodrag: true
sliders:
  - { path: surface.approx1, label: dContactApprox1, restart: true }
readings:
  - { label: Speed of the light box, value: body("light").speed, unit: m/s }
  - { label: Speed of the heavy box, value: body("heavy").speed, unit: m/s }
check: time >= 1.6 && body("light").speed < 0.01 && body("heavy").speed < 0.01
solution: { surface.approx1: true }
