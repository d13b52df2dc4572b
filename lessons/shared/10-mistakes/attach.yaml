scene:
  version: 1
  world: { solver: exact, cfm: 0.00001, sleep: false }
  bodies: [{ name: box, position: [0, 0.9, 0] }, { name: nobody, gravity: false }]
  space:
    type: simple
    children:
      - { name: box, type: box, size: [1, 1, 1], body: box, color: "#e69f00" }
      - { name: floor, type: box, size: [4, 0.2, 2], position: [0, -0.1, 0] }
  parameters: [{ name: attach, value: 0, step: 1 }]
  script: |
    // JS cannot make a joint without attaching it. A body that has no geom stands in for none.
    function near() {
      const bodies = [sim.body(params.attach ? "box" : "nobody").body, null];
      for (const { position, normal, depth } of sim.geom("box").collide(sim.geom("floor"), 4))
        contacts.addContact({ position, normal, depth, bodies });
    }
  camera: { position: [2.5, 1.2, 7.6], target: [0, -0.6, 0] }
autoplay: true
duration: 0.8
speed: 0.25
nodrag: true
overlays: contacts
panels: calls
sliders:
  - path: parameters.attach
    label: dJointAttach
    restart: true
    options: [{ label: left out, value: 0 }, { label: called, value: 1 }]
check: time >= 0.75 && Math.abs(body("box").position.y - 0.5) < 0.01
solution: { parameters.attach: 1 }
