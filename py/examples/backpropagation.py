"""Backpropagation from scratch: one hidden layer, in NumPy alone."""

import numpy as np

import inkling

HIDDEN, RATE, BATCH, STEPS = 64, 0.3, 32, 4000

data = inkling.read("train.csv")
inputs = data.images.reshape(len(data), -1) / 255
targets = np.eye(len(data.classes))[data.labels]  # 1 for the right class, 0 for the others
rng = np.random.default_rng(1)
rows = rng.permutation(len(data))
kept_back, training = rows[: len(rows) // 10], rows[len(rows) // 10 :]

w1, b1 = rng.normal(0, 0.05, (inputs.shape[1], HIDDEN)), np.zeros(HIDDEN)
w2, b2 = rng.normal(0, 0.1, (HIDDEN, targets.shape[1])), np.zeros(targets.shape[1])


def forward(x):
    hidden = np.maximum(x @ w1 + b1, 0)
    logits = hidden @ w2 + b2
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return hidden, odds / odds.sum(axis=-1, keepdims=True)


for step in range(1, STEPS + 1):
    batch = rng.choice(training, BATCH)
    x = inputs[batch]
    hidden, probabilities = forward(x)

    # The chain rule, from the loss back to the first weights
    dlogits = (probabilities - targets[batch]) / BATCH
    dhidden = dlogits @ w2.T * (hidden > 0)
    w2 -= RATE * hidden.T @ dlogits
    b2 -= RATE * dlogits.sum(axis=0)
    w1 -= RATE * x.T @ dhidden
    b1 -= RATE * dhidden.sum(axis=0)

    if step % 500 == 0:
        answers = forward(inputs[kept_back])[1].argmax(axis=1)
        print(f"Step {step}: {np.mean(answers == data.labels[kept_back]):.1%} right")


def my_network(image):
    return forward(image.ravel() / 255)[1]


inkling.use(my_network)
print("Now draw on the pad: your network answers.")
