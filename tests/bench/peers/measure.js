// Times one peer on one reference network. Each peer's module exports
// `create(network) -> { step(images, labels), predict(images) }`, for a batch of 64.
export const BATCH = 64;
export const PIXELS = 28 * 28;
const CHECK_BATCHES = 4;
const WARM_UP_STEPS = 2;

let trainer;
let batches;
let unseen;
let steps = 0;

export function loadScript(src) {
  return new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  );
}

const bytes = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());

function step() {
  const { images, labels } = batches[steps++ % batches.length];
  return trainer.step(images, labels);
}

window.peer = {
  /** Everything that is not timed: loading, scaling the pixels, and compiling in the first steps. */
  async start(module, network) {
    if (!crossOriginIsolated) throw new Error("The peers need cross-origin isolation for threads.");
    const pixels = Float32Array.from(await bytes("images.bin"), (value) => value / 255);
    const labels = Int32Array.from(await bytes("labels.bin"));
    batches = Array.from({ length: Math.floor(labels.length / BATCH) }, (_, index) => ({
      images: pixels.slice(index * BATCH * PIXELS, (index + 1) * BATCH * PIXELS),
      labels: labels.slice(index * BATCH, (index + 1) * BATCH),
    }));
    unseen = batches.splice(0, CHECK_BATCHES);
    trainer = await (await import(`./${module}`)).create(network);
    while (steps < WARM_UP_STEPS) await step();
  },

  /** Trains on, and returns samples per second. */
  async train(seconds) {
    const [began, firstStep] = [performance.now(), steps];
    while (performance.now() - began < 1000 * seconds) await step();
    return (1000 * BATCH * (steps - firstStep)) / (performance.now() - began);
  },

  /** The accuracy on rows that it has not trained on, after at least this many steps. */
  async accuracy(leastSteps) {
    while (steps < leastSteps) await step();
    let right = 0;
    for (const { images, labels } of unseen) {
      const answers = await trainer.predict(images);
      right += labels.filter((label, row) => label === answers[row]).length;
    }
    return right / (CHECK_BATCHES * BATCH);
  },
};
