scene:
  version: 1
  world: { sleep: false }
  bodies: [{ name: orange, position: [-0.8, 3, 0] }, { name: blue, position: [0.8, 3, 0] }]
  space:
    type: simple
    children:
      - { name: floor, type: box, size: [6, 0.2, 3], position: [0, -0.1, 0], categoryBits: 1, collideBits: 15 }
      - {
          name: shelf,
          type: box,
          size: [3.4, 0.1, 1.4],
          position: [0, 2, 0],
          color: "#8a94a6",
          categoryBits: 2,
          collideBits: 15,
        }
      - { name: orange, type: sphere, radius: 0.3, body: orange, color: "#e69f00", categoryBits: 4, collideBits: 15 }
      - { name: blue, type: sphere, radius: 0.3, body: blue, color: "#0072b2", categoryBits: 8, collideBits: 15 }
      - {
          name: goal,
          type: box,
          size: [1.2, 0.9, 1.2],
          position: [0.8, 0.45, 0],
          color: "#009e73",
          categoryBits: 16,
          collideBits: 12,
        }
  camera: { position: [1.5, 2.8, 6.5], target: [0, 1.5, 0] }
autoplay: true
duration: 2
nodrag: true
overlays: contacts
panels: why tree
pair: blue, shelf
sliders:
  - {
      path: geoms.blue.collideBits,
      label: The blue ball collides with,
      bits: [floor, shelf, orange, blue],
      restart: true,
    }
  - { path: geoms.shelf.collideBits, label: The shelf collides with, bits: [floor, shelf, orange, blue], restart: true }
  - { path: geoms.goal.sensor, label: The green goal is a sensor, restart: true }
define: |
  const sensed = contacts("goal", "blue").filter(({ sensor }) => sensor).length;
readings:
  - { label: Contacts that the goal senses, value: sensed, digits: 0 }
check: time >= 1.9 && sensed > 0 && body("orange").position.y > 2.3 && Math.abs(body("blue").position.y - 0.3) < 0.02
solution: { geoms.blue.collideBits: 13, geoms.shelf.collideBits: 7, geoms.goal.sensor: true }
