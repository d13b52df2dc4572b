scene:
  version: 1
  world: { sleep: false }
  bodies: [{ name: tray, position: [0, 1.05, 0], mass: 10 }]
  space:
    type: simple
    children:
      - { name: floor, type: box, size: [8, 0.2, 4], position: [0, -0.1, 0] }
      - { name: post, type: box, size: [0.2, 1, 0.6], position: [0, 0.5, 0] }
      - { name: plank, type: box, size: [3, 0.1, 0.6], body: tray }
      - { name: small, type: box, size: [0.6, 0.6, 0.6], body: tray, position: [-1.2, 0.35, 0], color: "#009e73" }
      - { name: tall, type: box, size: [0.6, 1.2, 0.6], body: tray, position: [1.2, 0.65, 0], color: "#e69f00" }
  camera: { position: [1, 2.4, 5.6], target: [0, 1.35, 0] }
autoplay: true
duration: 3
nodrag: true
overlays: contacts forces
sliders:
  - { path: geoms.tall.position.x, label: Offset of the tall box, min: -0.6, max: 1.2, step: 0.05, restart: true }
define: |
  const tilt = 2 * Math.asin(body("tray").quaternion.z) * 180 / Math.PI;
readings:
  - { label: Tilt, value: tilt, unit: °, digits: 1 }
check: time >= 2.9 && Math.abs(tilt) < 1 && body("tray").position.y > 1
solution: { geoms.tall.position.x: 0.6 }
