scene:
  version: 1
  world: { gravity: [0, 0, 0], timestep: 0.016666667, solver: exact, sleep: false }
  # Each ball starts 10 cm ahead of the last, so that they meet the wall at different moments of a step.
  bodies:
    - { name: a, position: [-3.675, 0, -1], velocity: [30, 0, 0] }
    - { name: b, position: [-3.575, 0, -0.5], velocity: [30, 0, 0] }
    - { name: c, position: [-3.475, 0, 0], velocity: [30, 0, 0] }
    - { name: d, position: [-3.375, 0, 0.5], velocity: [30, 0, 0] }
    - { name: e, position: [-3.275, 0, 1], velocity: [30, 0, 0] }
  space:
    type: simple
    color: "#e69f00"
    children:
      - { name: wall, type: box, size: [0.2, 1, 3], color: "#56b4e9" }
      - { type: sphere, radius: 0.1, body: a }
      - { type: sphere, radius: 0.1, body: b }
      - { type: sphere, radius: 0.1, body: c }
      - { type: sphere, radius: 0.1, body: d }
      - { type: sphere, radius: 0.1, body: e }
  script: |
    function near(a, b) {
      for (const contact of a.collide(b)) contacts.addContact(contact);
    }
  camera: { position: [-1.2, 4.4, 3.4], target: [-0.3, 0, 0] }
autoplay: true
duration: 0.2
speed: 0.1
nodrag: true
overlays: contacts trails
sliders:
  - path: world.timestep
    label: Timestep
    restart: true
    options:
      - { label: 1/30 s, value: 0.033333333 }
      - { label: 1/60 s, value: 0.016666667 }
      - { label: 1/120 s, value: 0.008333333 }
      - { label: 1/240 s, value: 0.004166667 }
      - { label: 1/480 s, value: 0.002083333 }
define: |
  const through = [..."abcde"].filter((name) => body(name).position.x > 0).length;
readings:
  - { label: Travel in one step, value: 30 * get("world.timestep"), unit: m, digits: 3 }
  - { label: Balls through the wall, value: through, digits: 0 }
  - { label: Steps taken, value: steps, digits: 0 }
check: time >= 0.19 && through === 0 && steps / time < 300
solution: { world.timestep: 0.004166667 }
