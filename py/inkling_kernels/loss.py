"""The softmax cross-entropy. It is little arithmetic, but a dozen calls in NumPy."""

import halide as hl

from inkling_kernels.parts import Kernel, domain, extent, floats, variables


def softmax_cross_entropy() -> Kernel:
    scores, targets = floats(2), floats(2)
    label, sample = variables(2)
    labels, share = domain(extent(scores)), 1 / hl.f32(extent(scores, 1))

    def log_total() -> hl.Func:
        peak, total = hl.Func(), hl.Func()
        peak[sample] = hl.maximum(scores[labels.x, sample])
        total[sample] = peak[sample] + hl.log(
            hl.sum(hl.exp(scores[labels.x, sample] - peak[sample]))
        )
        peak.compute_at(total, sample)
        return total

    total, dscores = log_total(), hl.Func()
    probability = hl.exp(scores[label, sample] - total[sample])
    dscores[label, sample] = (probability - targets[label, sample]) * share
    total.compute_at(dscores, sample)

    total, loss, r = log_total(), hl.Func(), domain(extent(scores), extent(scores, 1))
    loss[label] = 0.0
    loss[0] += targets[r.x, r.y] * (total[r.y] - scores[r.x, r.y]) * share
    total.compute_at(loss, r.y)
    return Kernel("softmax_cross_entropy", [scores, targets], [dscores, loss])
