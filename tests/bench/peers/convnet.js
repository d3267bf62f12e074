// ConvNetJS has no Adam, so it gets SGD with momentum, which is less work.
import { BATCH, loadScript, PIXELS } from "./measure.js";

const conv = (filters) => ({ type: "conv", sx: 5, filters, stride: 1, pad: 0, activation: "relu" });
const pool = () => ({ type: "pool", sx: 2, stride: 2 });
const HIDDEN = {
  mlp: [{ type: "fc", num_neurons: 128, activation: "relu" }],
  cnn: [conv(8), pool(), conv(16), pool()],
};

export async function create(network) {
  await loadScript("lib/convnet.js");
  const { Net, Trainer, Vol } = window.convnetjs;
  const net = new Net();
  net.makeLayers([
    { type: "input", out_sx: 28, out_sy: 28, out_depth: 1 },
    ...HIDDEN[network],
    { type: "softmax", num_classes: 10 },
  ]);
  const trainer = new Trainer(net, { learning_rate: 0.05, momentum: 0.9, batch_size: BATCH });
  const input = new Vol(28, 28, 1, 0);
  const image = (images, row) => {
    input.w.set(images.subarray(row * PIXELS, (row + 1) * PIXELS));
    return input;
  };

  return {
    step: (images, labels) =>
      labels.forEach((label, row) => trainer.train(image(images, row), label)),
    predict: (images) =>
      Array.from({ length: BATCH }, (_, row) => {
        net.forward(image(images, row));
        return net.getPrediction();
      }),
  };
}
