scene:
  version: 1
  world: { solver: exact, cfm: 0.00001, sleep: false }
  bodies: [{ name: box, position: [0, 0.9, 0] }]
  space:
    type: simple
    children:
      - { name: box, type: box, size: [1, 1, 1], body: box, color: "#e69f00" }
      - { name: floor, type: box, size: [4, 0.2, 2], position: [0, -0.1, 0] }
  parameters: [{ name: start, value: 0, max: 16, step: 16 }]
  script: |
    // An array of dContact as it lies in C's memory, in floats: the surface first, and the geom from the 16th.
    const [SIZE, GEOM] = [36, 16];
    function near() {
      const memory = new Float32Array(4 * SIZE);
      const found = sim.geom("box").collide(sim.geom("floor"), 4);
      found.forEach(({ position: p, normal: n, depth }, i) => {
        memory.set([p.x, p.y, p.z, 0, n.x, n.y, n.z, 0, depth], params.start + i * SIZE);
      });
      found.forEach((_, i) => {
        const geom = [...memory.subarray(i * SIZE + GEOM)];
        const [position, normal, depth] = [geom.slice(0, 3), geom.slice(4, 7), geom[8]];
        if (Math.hypot(...normal) === 0) return; // Such a contact pushes in no direction.
        contacts.addContact({ position, normal, depth, bodies: [sim.body("box").body, null] });
      });
    }
  camera: { position: [2.5, 1.2, 7.6], target: [0, -0.6, 0] }
autoplay: true
duration: 0.8
speed: 0.25
nodrag: true
overlays: contacts
panels: calls
sliders:
  - path: parameters.start
    label: Pointer
    restart: true
    options: [{ label: (dContactGeom *)contacts, value: 0 }, { label: "&contacts[0].geom", value: 16 }]
check: time >= 0.75 && Math.abs(body("box").position.y - 0.5) < 0.01
solution: { parameters.start: 16 }
