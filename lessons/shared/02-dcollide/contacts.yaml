scene:
  version: 1
  world: { gravity: [0, 0, 0], sleep: false, solver: exact }
  bodies: [{ name: box, position: [0, 0.4, 0] }]
  space:
    type: simple
    children:
      - { name: box, type: box, size: [1, 1, 1], body: box, color: "#e69f00" }
      - { name: floor, type: box, size: [4, 1, 3], position: [0, -0.5, 0] }
  script: |
    function near() {
      for (const contact of sim.geom("box").collide(sim.geom("floor"), 8)) contacts.addContact(contact);
    }
  camera: { position: [1.8, 1.9, 3.6], target: [0, 0.4, 0] }
controls: play step reset fullscreen playground
speed: 0.1
loop: 0.5
nodrag: true
overlays: contacts seeThrough
panels: contacts
pair: box, floor
sliders:
  - { path: bodies.box.position.y, label: Height, min: 0.3, max: 1, step: 0.01 }
  - { path: bodies.box.rotation.x, label: Turn about X, min: 0, max: 45, step: 5 }
  - { path: bodies.box.rotation.z, label: Turn about Z, min: 0, max: 45, step: 5 }
check: steps === 0 && contacts().length === 1 && contacts()[0].depth <= 0.05
solution: { bodies.box.rotation.x: 30, bodies.box.rotation.z: 30, bodies.box.position.y: 0.82 }
