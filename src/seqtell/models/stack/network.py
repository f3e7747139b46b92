"""The arithmetic of the motif bank: matrices, pooled sites, one hidden layer, and their gradients.

A matrix's score at a site includes a learned prior for the site's position and strand. In each stretch of
the sequence, on each strand, only its best site counts. The hidden layer sees the best of those sites, their
sum, and the sequence's descriptors.
"""

from typing import NamedTuple

import numpy as np

from seqtell.compute import Array, kernel, mix
from seqtell.compute.lanes import add, fill, load, multiply, store, total, where_less

BLOCK = 64  # Lanes scanned together.
HIDDEN = 32
LINEAR = 4  # Hidden units without a threshold, which give the additive model a direct route.


class Shape(NamedTuple):
    matrices: int  # A multiple of BLOCK.
    width: int  # Even.
    letters: int
    strands: int
    places: int  # Bins of the position prior, spread evenly over a sequence.
    descriptors: int
    outputs: int
    stretch: int


@kernel
def split(values: Array, shape: Shape) -> tuple[Array, Array, Array, Array, Array]:
    """Views of the flat parameters: matrices, thresholds, position priors, hidden layer, output layer.

    The last row of each layer is its bias.
    """
    n, inputs = shape.matrices, 2 * shape.matrices + shape.descriptors + 1
    a = shape.width * shape.letters * n
    b = a + n
    c = b + shape.places * shape.strands * n
    d = c + inputs * HIDDEN
    return (
        values[:a].reshape(shape.width, shape.letters, n),
        values[a:b],
        values[b:c].reshape(shape.places, shape.strands * n),
        values[c:d].reshape(inputs, HIDDEN),
        values[d : d + (HIDDEN + 1) * shape.outputs].reshape(HIDDEN + 1, shape.outputs),
    )


@kernel
def margin(matrix: int) -> int:
    """Matrices come in four widths: each block's are a step narrower at both ends than the last one's."""
    return matrix // BLOCK % 4


def parameter_count(shape: Shape) -> int:
    bank = shape.matrices * (shape.width * shape.letters + 1 + shape.places * shape.strands)
    return bank + (2 * shape.matrices + shape.descriptors + 1) * HIDDEN + (HIDDEN + 1) * shape.outputs


def table_shape(shape: Shape) -> tuple[int, int, int, int]:
    """Blocks, steps, words and lanes. Bases are looked up in pairs, residues singly."""
    length = 2 if shape.letters == 4 else 1
    return (shape.strands * shape.matrices // BLOCK, shape.width // length, (shape.letters + 1) ** length, BLOCK)


@kernel
def fill_table(matrices: Array, table: Array) -> None:
    """An unknown letter scores 0."""
    width, letters, n = matrices.shape
    length = width // table.shape[1]
    for block in range(len(table)):
        minus, first = divmod(block * BLOCK, n)
        for step in range(margin(first), table.shape[1] - margin(first)):
            for word in range(table.shape[2]):
                row = fill(load(table, 0, BLOCK), 0)
                for i in range(length):
                    letter = word // (letters + 1) if i < length - 1 else word % (letters + 1)
                    column = step * length + i
                    if letter < letters:
                        cell = (width - 1 - column) * 4 + 3 - letter if minus else column * letters + letter
                        row = add(row, load(matrices, cell * n + first, BLOCK))
                store(table, ((block * table.shape[1] + step) * table.shape[2] + word) * BLOCK, row)


class Scratch(NamedTuple):
    padded: Array  # uint8: the sequence between unknown letters, so that a matrix may overhang its ends
    rows: Array  # int32
    places: Array  # int32
    best: Array  # float32 (stretches, strands * matrices)
    starts: Array  # float32, the same shape
    inputs: Array  # float32
    hidden: Array  # float32
    outputs: Array  # float32


def make_scratch(shape: Shape, longest: int) -> Scratch:
    room, sites = longest + shape.width + 2, (longest // shape.stretch + 2, shape.strands * shape.matrices)
    return Scratch(
        np.empty(room, np.uint8),
        *(np.empty(room, np.int32) for _ in range(2)),
        *(
            np.empty(size, np.float32)
            for size in (sites, sites, 2 * shape.matrices + shape.descriptors + 1, HIDDEN, shape.outputs)
        ),
    )


@kernel
def _pool(
    sequence: Array,
    shape: Shape,
    table: Array,
    thresholds: Array,
    priors: Array,
    scratch: Scratch,
    masked: float,
    noise: np.int64,
) -> int:
    """Fill in each matrix's two inputs, and return the number of stretches.

    In training, the share `masked` of the letters is hidden, drawn by the seed `noise`.
    """
    padded, rows, places, best, starts, inputs, _, _ = scratch
    overhang, n = 2 * shape.width // 5, shape.matrices
    windows = max(1, len(sequence) + 2 * overhang - shape.width + 1)
    length = shape.width // table.shape[1]
    for i in range(windows + shape.width):
        padded[i] = shape.letters
    for i in range(len(sequence)):
        padded[np.uint64(overhang + i)] = min(sequence[i], shape.letters)
    for i in range(int(masked * len(sequence) + (noise & 255) / 256)):
        padded[overhang + (np.int64(mix(np.uint64(noise + i)) >> np.uint64(32)) * len(sequence) >> 32)] = shape.letters
    for i in range(windows + shape.width - 1):
        rows[i] = BLOCK * (padded[i] * (shape.letters + 1) + padded[i + 1] if length == 2 else padded[i])
    per_window = shape.places / windows
    for i in range(windows):
        places[i] = int((i + 0.5) * per_window) * priors.shape[1]
    stretches = (windows + shape.stretch // 2) // shape.stretch or 1
    stride = table.shape[2] * BLOCK
    for block in range(len(table)):
        origin, unused = block * table.shape[1] * stride, margin(block * BLOCK % n)
        for stretch in range(stretches):
            top = place = fill(load(table, 0, BLOCK), -1e30)
            for start in range(stretch * windows // stretches, (stretch + 1) * windows // stretches):
                score = load(priors, places[np.uint64(start)] + block * BLOCK, BLOCK)
                for step in range(unused, table.shape[1] - unused):
                    row = origin + step * stride + rows[np.uint64(start + step * length)]
                    score = add(score, load(table, row, BLOCK))
                place = where_less(top, score, fill(place, start), place)
                top = where_less(top, score, score, top)
            top = add(top, load(thresholds, block * BLOCK % n, BLOCK))
            store(best, stretch * best.shape[1] + block * BLOCK, top)
            store(starts, stretch * best.shape[1] + block * BLOCK, place)
    zero = fill(load(table, 0, BLOCK), 0)
    for first in range(0, n, BLOCK):
        top = summed = zero
        for site in range(stretches * shape.strands):
            score = load(best, site * n + first, BLOCK)
            top = where_less(top, score, score, top)
            summed = add(summed, where_less(zero, score, score, zero))
        store(inputs, first, top)
        store(inputs, n + first, multiply(summed, fill(zero, 1 / np.sqrt(stretches * shape.strands))))
    return stretches


@kernel
def _layers(descriptors: Array, hidden_layer: Array, output_layer: Array, scratch: Scratch) -> None:
    inputs, hidden, outputs = scratch.inputs, scratch.hidden, scratch.outputs
    own = inputs[len(inputs) - 1 - len(descriptors) :]
    for i in range(len(descriptors)):
        own[i] = descriptors[i]
    inputs[-1] = 1
    summed = fill(load(hidden, 0, HIDDEN), 0)
    for i in range(len(inputs)):
        summed = add(summed, multiply(load(hidden_layer, i * HIDDEN, HIDDEN), fill(summed, inputs[i])))
    store(hidden, 0, summed)
    for unit in range(LINEAR, HIDDEN):
        hidden[unit] = max(hidden[unit], 0)
    for output in range(len(outputs)):
        value = output_layer[HIDDEN, output]
        for unit in range(HIDDEN):
            value += hidden[unit] * output_layer[unit, output]
        outputs[output] = value


@kernel
def predict(
    codes: Array,
    offsets: Array,
    descriptors: Array,
    rows: Array,
    shape: Shape,
    values: Array,
    table: Array,
    scratch: Scratch,
    scores: Array,
) -> None:
    """Add the network's outputs for these rows to `scores`."""
    matrices, thresholds, priors, hidden_layer, output_layer = split(values, shape)
    fill_table(matrices, table)
    for row in rows:
        _pool(codes[offsets[row] : offsets[row + 1]], shape, table, thresholds, priors, scratch, 0.0, np.int64(0))
        _layers(descriptors[row], hidden_layer, output_layer, scratch)
        for output in range(shape.outputs):
            scores[row, output] += scratch.outputs[output]


@kernel
def add_gradient(
    codes: Array,
    offsets: Array,
    descriptors: Array,
    targets: Array,
    is_regression: bool,
    rows: Array,
    shape: Shape,
    values: Array,
    table: Array,
    scratch: Scratch,
    dropout: float,
    masked: float,
    noise: int,
    gradient: Array,
) -> None:
    """Add the gradient of the loss on these rows, with matrices dropped at random by the seed `noise`."""
    matrices, thresholds, priors, hidden_layer, output_layer = split(values, shape)
    d_matrices, d_thresholds, d_priors, d_hidden_layer, d_output_layer = split(gradient, shape)
    padded, _, places, best, starts, inputs, hidden, outputs = scratch
    fill_table(matrices, table)
    n, width, letters = shape.matrices, shape.width, shape.letters
    length = width // table.shape[1]
    d_hidden, d_inputs, kept = (np.empty(HIDDEN, np.float32), np.empty(2 * n, np.float32), np.empty(n, np.float32))
    tops = np.empty(n, np.float32)
    active = np.empty(n + 1, np.int64)
    # By lane and with a slot for unknown letters, so that a site's update is one run with no branch.
    d_lanes = np.zeros((shape.strands * n, width * (letters + 1)), np.float32)
    for row in rows:
        own_noise = np.int64(mix(np.uint64(noise - row)) >> np.uint64(2))
        sequence = codes[offsets[row] : offsets[row + 1]]
        stretches = _pool(sequence, shape, table, thresholds, priors, scratch, masked, own_noise)
        for m in range(n):
            draw = mix(np.uint64(noise + row * n + m)) >> np.uint64(40)
            kept[m] = (draw >= dropout * 2**24) / (1 - dropout)
            tops[m] = inputs[m]
            inputs[m] *= kept[m]
            inputs[n + m] *= kept[m]
        _layers(descriptors[row], hidden_layer, output_layer, scratch)

        if not is_regression:
            highest = 0.0 if len(outputs) == 1 else -np.inf
            for value in outputs:
                highest = max(highest, value)
            norm = np.exp(-highest) if len(outputs) == 1 else 0.0
            for output in range(len(outputs)):
                outputs[output] = np.exp(outputs[output] - highest)
                norm += outputs[output]
            for output in range(len(outputs)):
                outputs[output] /= norm
        for unit in range(HIDDEN):
            d_hidden[unit] = 0
        for output in range(len(outputs)):
            error = outputs[output] - targets[row, output]
            d_output_layer[HIDDEN, output] += error
            for unit in range(HIDDEN):
                d_output_layer[unit, output] += error * hidden[unit]
                d_hidden[unit] += error * output_layer[unit, output] * (unit < LINEAR or hidden[unit] > 0)
        back = load(d_hidden, 0, HIDDEN)
        for i in range(len(inputs)):
            change = multiply(back, fill(back, inputs[i]))
            store(d_hidden_layer, i * HIDDEN, add(load(d_hidden_layer, i * HIDDEN, HIDDEN), change))
        for i in range(2 * n):
            d_inputs[i] = total(multiply(back, load(hidden_layer, i * HIDDEN, HIDDEN)))

        share = np.float32(1 / np.sqrt(stretches * shape.strands))
        for stretch in range(stretches):
            for first in range(0, shape.strands * n, n):
                scores, count = best[stretch, first:], 0
                for m in range(n):
                    active[np.uint64(count)] = m
                    count += scores[m] * kept[m] > 0
                for slot in range(count):
                    own, lane = np.uint64(active[slot]), np.uint64(first + active[slot])
                    slope = kept[own] * (
                        d_inputs[np.uint64(n) + own] * share + d_inputs[own] * (scores[own] == tops[own])
                    )
                    start = np.uint64(starts[stretch, lane])
                    d_thresholds[own] += slope
                    d_priors.ravel()[np.uint64(places[start]) + lane] += slope
                    unused = margin(active[slot]) * length
                    for column in range(unused, width - unused):
                        cell = np.uint64(column * (letters + 1)) + padded[start + np.uint64(column)]
                        d_lanes[lane, cell] += slope
    for column in range(width):
        for letter in range(letters):
            for m in range(n):
                d_matrices[column, letter, m] += d_lanes[m, column * (letters + 1) + letter]
                if shape.strands == 2:
                    d_matrices[column, letter, m] += d_lanes[n + m, (width - 1 - column) * 5 + 3 - letter]


@kernel
def descend(
    values: Array,
    gradient: Array,
    momenta: Array,
    squares: Array,
    rates: Array,
    decays: Array,
    shrinks: Array,
    rate: float,
    step: int,
) -> None:
    """One step of Adam with decoupled L2 and L1 penalties, which also clears the gradient."""
    now, warm = np.float32(rate), np.float32(1 / (1 - 0.99**step))
    for i in range(len(values)):
        slope = gradient[i] + np.float32(1e-12)  # Keeps idle averages out of the slow subnormal range.
        momenta[i] += np.float32(0.1) * (slope - momenta[i])
        squares[i] += np.float32(0.01) * (slope * slope - squares[i])
        change = momenta[i] / (np.sqrt(squares[i] * warm) + np.float32(1e-3)) + decays[i] * values[i]
        moved, shrink = values[i] - now * rates[i] * change, now * rates[i] * shrinks[i]
        values[i] = moved - min(max(moved, -shrink), shrink)
        gradient[i] = 0
