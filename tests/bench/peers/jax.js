// jax-js on wasm, with the whole step under `jit`. A call consumes its arrays; `.ref` keeps one.
import * as jax from "./lib/jax/index.js";
import { BATCH, PIXELS } from "./measure.js";

const { grad, jit, lax, nn, numpy: np, random, tree } = jax;

const SIZE = 5;
const dense = (x, { weights, bias }) => np.dot(x, weights).add(bias);

/** As jax-js documents it, with channels first. On wasm, `lax.conv` gets no SIMD. */
const withLaxConv = (x, { weights, bias }) =>
  lax.reduceWindow(
    nn.relu(lax.conv(x, weights, [1, 1], "VALID").add(bias)),
    np.max,
    [2, 2],
    [2, 2],
  );

/** The same as one matrix product, which does get SIMD. Channels come last. */
function withPatches(x, { weights, bias }) {
  const [count, side, , channels] = x.shape;
  const out = side - SIZE + 1;
  const sideBySide = (array, ...before) => {
    const shifted = Array.from({ length: SIZE }, (_, by) =>
      array.ref.slice(...before, [by, by + out]),
    );
    array.dispose();
    return np.concatenate(shifted, 3);
  };
  const patches = sideBySide(sideBySide(x, [], []), []);
  const y = np.dot(patches.reshape([count * out * out, SIZE * SIZE * channels]), weights);
  return nn.relu(np.max(y.reshape([count, out / 2, 2, out / 2, 2, -1]), [2, 4]).add(bias));
}

function layer(seed, fanIn, shape, biasShape = shape.slice(-1)) {
  const weights = random.normal(random.key(seed), shape).mul(Math.sqrt(1 / fanIn));
  return { weights, bias: np.zeros(biasShape) };
}

const cnn = (convolve, image, filters) => ({
  layers: () => [...filters(), layer(3, 256, [256, 10])],
  scores([first, second, output], x) {
    const features = convolve(convolve(x.reshape([BATCH, ...image]), first), second);
    return dense(features.reshape([BATCH, 256]), output);
  },
});

const NETWORKS = {
  mlp: {
    layers: () => [layer(1, PIXELS, [PIXELS, 128]), layer(2, 128, [128, 10])],
    scores: ([hidden, output], x) => dense(nn.relu(dense(x, hidden)), output),
  },
  cnn: cnn(withPatches, [28, 28, 1], () => [layer(1, 25, [25, 8]), layer(2, 200, [200, 16])]),
  "cnn by lax.conv": cnn(withLaxConv, [1, 28, 28], () => [
    layer(1, 25, [8, 1, 5, 5], [8, 1, 1]),
    layer(2, 200, [16, 8, 5, 5], [16, 1, 1]),
  ]),
};

export async function create(network) {
  await jax.init("wasm");
  jax.defaultDevice("wasm");
  const { layers, scores } = NETWORKS[network];
  const loss = (parameters, x, labels) =>
    nn
      .logSoftmax(scores(parameters, x))
      .mul(nn.oneHot(labels, 10))
      .sum()
      .mul(-1 / BATCH);

  const adam = jit(([parameters, means, squares], x, labels, rate) => {
    const gradients = grad(loss)(tree.ref(parameters), x, labels);
    means = tree.map((m, g) => m.mul(0.9).add(g.ref.mul(0.1)), means, gradients);
    squares = tree.map((s, g) => s.mul(0.999).add(np.square(g).mul(0.001)), squares, gradients);
    const update = (p, m, s) => p.sub(m.ref.mul(rate.ref).div(np.sqrt(s.ref).add(1e-8)));
    parameters = tree.map(update, parameters, means, squares);
    rate.dispose();
    return [parameters, means, squares];
  });

  const zeros = () => tree.map((array) => np.zerosLike(array), layers());
  const batch = (images) => np.array(images, { shape: [BATCH, PIXELS] });
  let state = [layers(), zeros(), zeros()];
  let steps = 0;
  return {
    async step(images, labels) {
      steps += 1;
      const rate = (0.005 * Math.sqrt(1 - 0.999 ** steps)) / (1 - 0.9 ** steps);
      state = adam(state, batch(images), np.array(labels), np.array(new Float32Array([rate])));
      await jax.blockUntilReady(state);
    },
    predict: (images) => np.argmax(scores(tree.ref(state[0]), batch(images)), 1).data(),
  };
}
