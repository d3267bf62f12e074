// TensorFlow.js: wasm for the MLP, and cpu for the CNN, as its wasm back end can't train one.
import { BATCH, loadScript, PIXELS } from "./measure.js";

export async function create(network) {
  await loadScript("lib/tf.min.js");
  await loadScript("lib/tf-backend-wasm.min.js");
  const { tf } = window;
  const backend = network === "mlp" ? "wasm" : "cpu";
  tf.enableProdMode();
  tf.wasm.setWasmPaths(new URL("lib/", location).href);
  if (!(await tf.setBackend(backend))) throw new Error(`No ${backend} back end.`);

  const shape = network === "mlp" ? [PIXELS] : [28, 28, 1];
  const conv = (filters) => tf.layers.conv2d({ filters, kernelSize: 5, activation: "relu" });
  const pool = () => tf.layers.maxPooling2d({ poolSize: 2 });
  const hidden =
    network === "mlp"
      ? [tf.layers.dense({ units: 128, activation: "relu" })]
      : [conv(8), pool(), conv(16), pool(), tf.layers.flatten()];
  const model = tf.sequential({
    layers: [
      tf.layers.inputLayer({ inputShape: shape }),
      ...hidden,
      tf.layers.dense({ units: 10 }),
    ],
  });
  const optimizer = tf.train.adam(0.005);
  const scores = (images) => model.apply(tf.tensor(images, [BATCH, ...shape]));
  const targets = (labels) => tf.oneHot(tf.tensor1d(labels, "int32"), 10);

  return {
    step: (images, labels) =>
      optimizer.minimize(() => tf.losses.softmaxCrossEntropy(targets(labels), scores(images))),
    predict: (images) => tf.tidy(() => scores(images).argMax(1).arraySync()),
  };
}
