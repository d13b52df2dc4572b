// The state hash of scenes after two seconds. It works in Node and in a page.

export async function hashScenes({ loadScene }, texts) {
  const hashes = [];
  for (const text of texts) {
    const sim = await loadScene(text, { scripts: true });
    sim.key("ArrowUp", true);
    while (sim.steps < 120) sim.step();
    hashes.push(sim.world.hash);
    sim.dispose();
  }
  return hashes;
}
