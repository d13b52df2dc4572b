scene:
  version: 1
  world: { solver: exact, cfm: 0.00001, sleep: false }
  bodies: [{ name: ball, position: [0, 1.6, 0] }]
  space:
    type: simple
    children:
      - { name: ball, type: sphere, radius: 0.4, body: ball, color: "#e69f00" }
      - { name: floor, type: box, size: [6, 0.2, 4], position: [0, -0.1, 0] }
  parameters: [{ name: empty, value: 0, step: 1 }]
  script: |
    // The scene's own group is emptied for it, so this script keeps another.
    const group = world.createJointGroup();
    function step() {
      if (params.empty) group.empty();
    }
    function near(a, b) {
      for (const contact of a.collide(b)) group.addContact(contact);
    }
  camera: { position: [2, 2.4, 6.4], target: [0, 1.4, 0] }
autoplay: true
duration: 3
nodrag: true
body: ball
sliders:
  - path: parameters.empty
    label: dJointGroupEmpty
    restart: true
    options: [{ label: left out, value: 0 }, { label: every step, value: 1 }]
chart:
  label: Height
  unit: m
  range: [0, 2]
  lines: [{ label: simulation, value: sample.y }]
readings:
  - { label: Contact joints, value: inspect().stats.contacts, digits: 0 }
check: time >= 2.9 && Math.abs(body("ball").position.y - 0.4) < 0.01
solution: { parameters.empty: 1 }
