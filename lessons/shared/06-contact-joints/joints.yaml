scene:
  version: 1
  world: { solver: exact, cfm: 0.00001, sleep: false }
  bodies: [{ name: drum, position: [0, 0.6, 0], quaternion: [1, 0, 0, 1], mass: 2 }]
  space:
    name: space
    type: simple
    children:
      - { name: drum, type: cylinder, radius: 0.6, length: 0.8, body: drum, color: "#e69f00" }
      - { name: floor, type: box, size: [5, 0.4, 4], position: [0, -0.2, 0] }
  parameters: [{ name: limit, value: 1, min: 1, max: 8, step: 1 }]
  script: |
    function near(a, b) {
      for (const contact of a.collide(b, params.limit)) contacts.addContact(contact, { mu: 0.6 });
    }
  camera: { position: [1.4, 2, 3.4], target: [0, 0.4, 0] }
autoplay: true
duration: 3
nodrag: true
overlays: contacts forces seeThrough
panels: calls
sliders:
  - { path: parameters.limit, label: Contacts asked for, restart: true }
  - { path: bodies.drum.mass, label: Mass, min: 1, max: 10, step: 1, restart: true }
define: |
  const energy = Math.max(...samples.slice(-30).map(({ kinetic }) => kinetic));
readings:
  - { label: Contact joints, value: contacts().length, digits: 0 }
  - { label: Their normal forces together, value: "contacts().reduce((sum, { force }) => sum + force, 0)", unit: N }
  - { label: Weight, value: get("bodies.drum.mass") * 9.81, unit: N }
  - { label: Energy of the wobble, value: 1000 * energy, unit: mJ, digits: 3 }
check: time >= 2.9 && energy < 1e-6 * get("bodies.drum.mass") && contacts().length <= 3
solution: { parameters.limit: 3 }
