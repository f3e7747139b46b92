"""Linear models on words: anywhere in the sequence, or in their place.

Codes are computed on the fly, so there is no feature matrix. The cross-fitted models share one row of
weights for each word, and so cost about as much as one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from seqtell.compute import Array, kernel
from seqtell.compute.lanes import add, aligned_zeros, fill, load, multiply, store
from seqtell.errors import DataError
from seqtell.models.stack.problem import FOLDS, Problem, Training, Views
from seqtell.sequences import Alphabet, SequenceSet
from seqtell.sequences.words import NO_WORD, parse_mask, word_codes

_EPOCHS = 3
_LONGEST_MASK = 8


@dataclass(frozen=True)
class WordKind:
    pattern: str  # x for a letter, . for a gap
    merged: bool = False  # With its reverse complement.
    bin: int = 0  # If not 0, the word counts separately in each run of so many positions.
    first: int = 0  # Only this stretch of the sequence is read; negative counts from the end.
    length: int = 0  # 0 for all of it


def words_anywhere(alphabet: Alphabet, strand: str) -> list[WordKind]:
    if not alphabet.is_nucleic:
        return [WordKind(pattern) for pattern in ("x", "xx", "x.x", "x..x", "x...x", "xxx", "xx.x", "x.xx")]
    # Six letters within 7 to 11 and eight within 9 to 12, in every way that reads the same from both ends.
    halves = [
        "x" + "".join("x" if place in inner else "." for place in range(width - 1))
        for letters in (3, 4)
        for width in range(letters, letters + 3)
        for inner in combinations(range(width - 1), letters - 1)
    ]
    gapped = [half + gap + half[::-1] for half in halves for gap in ("", ".") if "." in half + gap]
    merged = alphabet.reads_both_strands(strand)
    kinds = [WordKind(pattern, merged) for pattern in ["x" * k for k in range(2, 9)] + gapped if len(pattern) <= 12]
    if merged and strand == "auto":
        kinds += [WordKind("x" * k) for k in (1, 2, 3, 4, 5, 6)]
    return kinds


def words_in_place(length: int, alphabet: Alphabet) -> list[WordKind]:
    coarseness = -(-length // 2500)
    plan = ((1, 1), (2, 1), (3, 1), (3, 5), (4, 5), (5, 10), (1, 10), (2, 10), (2, 40), (4, 40), (2, 3), (3, 20))
    return [
        WordKind("x" * k, bin=width * coarseness, length=length) for k, width in plan if alphabet.is_nucleic or k < 3
    ]


def words_at_ends(alphabet: Alphabet) -> list[WordKind]:
    plan = ((1, 1), (1, 5), (1, 15), (2, 10)) if not alphabet.is_nucleic else ((1, 1), (2, 1), (3, 10))
    return [WordKind("x" * k, bin=width, first=first, length=30) for k, width in plan for first in (0, -30)]


@dataclass(frozen=True, eq=False)
class WordModel:
    source: str
    kinds: tuple[WordKind, ...]
    weights: Array  # float32 (outputs, words), centred so that an average word adds nothing
    intercepts: Array

    def scores(self, views: Views) -> Array:
        sequences = _read(views, self.source)
        plan = _plan(self.kinds, sequences.alphabet)
        if self.weights.shape[1] != plan[-1, -1]:
            raise DataError("the model's word weights do not fit its words")
        sums = np.empty((len(sequences), len(self.weights)))
        _score(
            sequences.codes,
            sequences.offsets,
            plan,
            sequences.alphabet.size,
            _room(sequences, plan),
            self.weights,
            sums,
        )
        return sums + self.intercepts


def train_words(problem: Problem, source: str, kinds: Sequence[WordKind], *, rate: float, rarity: float) -> Training:
    """Words expected less than `rarity` times a sequence all take the largest step, which `rate` sets."""
    sequences = _read(problem.views, source)
    plan = _plan(kinds, sequences.alphabet)
    reader = (sequences.codes, sequences.offsets, plan, sequences.alphabet.size)

    def train(output: int) -> tuple[Array, float, Array]:
        rng, words = np.random.default_rng(problem.seed), _room(sequences, plan)
        counts = np.zeros(plan[-1, -1], np.float32)
        _count(*reader, words, rng.permutation(len(sequences))[:50_000], counts)
        frequencies = (counts / max(1.0, float(counts.sum(dtype=float)))).astype(np.float32)
        # Common words take smaller steps, or they would swamp the rare ones.
        per_sequence = counts / min(len(sequences), 50_000)
        steps = 1 / (per_sequence + rarity)
        steps = (steps / max(1e-9, float(steps @ frequencies))).astype(np.float32)
        target = np.ascontiguousarray(problem.targets[:, output])
        mean = target.mean(dtype=float)
        intercepts = np.full(FOLDS, mean if problem.is_regression else np.log(mean / (1 - mean)))
        curvature = 1.0 if problem.is_regression else mean * (1 - mean)
        order = np.concatenate([rng.permutation(len(target)) for _ in range(_EPOCHS)])
        weights, held_out = aligned_zeros((len(counts), FOLDS), np.float32), np.empty(len(target))
        _descend(
            *reader,
            words,
            order,
            target,
            problem.folds,
            problem.is_regression,
            rate / curvature,
            frequencies,
            steps,
            weights,
            intercepts,
            held_out,
        )
        return weights.mean(axis=1), intercepts.mean(), held_out

    def finish(results: list[tuple[Array, float, Array]]) -> tuple[WordModel, Array]:
        weights, intercepts, held_out = map(np.array, zip(*results, strict=True))
        return WordModel(source, tuple(kinds), weights, intercepts), held_out.T

    return Training([partial(train, output) for output in range(problem.targets.shape[1])], finish)


def _read(views: Views, source: str) -> SequenceSet:
    return views.framed if source == "position" else views.whole


def _plan(kinds: Sequence[WordKind], alphabet: Alphabet) -> Array:
    """A row a kind: mask, its length, merged, bin, first, length, words in a bin, and where its words end."""
    plan = np.zeros((len(kinds), _LONGEST_MASK + 7), np.int64)
    for row, kind in zip(plan, kinds, strict=True):
        mask = parse_mask(kind.pattern)
        if not 0 < len(mask) <= _LONGEST_MASK or min(kind.bin, kind.length) < 0 or (kind.bin and not kind.length):
            raise DataError(f"{kind} is no kind of word")
        words = alphabet.size ** len(mask)
        bins = -(-kind.length // kind.bin) if kind.bin else 1
        row[: len(mask)] = mask
        row[_LONGEST_MASK:] = (
            len(mask),
            kind.merged and alphabet.is_nucleic,
            kind.bin,
            kind.first,
            kind.length,
            words,
            words * bins,
        )
    plan[:, -1] = np.cumsum(plan[:, -1])
    return plan


def _room(sequences: SequenceSet, plan: Array) -> Array:
    return np.empty(len(plan) * sequences.lengths.max(initial=0), np.int32)


@kernel
def _list_words(codes: Array, offsets: Array, row: int, plan: Array, size: int, words: Array) -> Array:
    """The index of every known word of one sequence."""
    sequence = codes[offsets[row] : offsets[row + 1]]
    has_unknown = False
    for code in sequence:
        has_unknown |= code >= size
    count = base = 0
    for kind in plan:
        letters, merged, width, first = kind[_LONGEST_MASK], kind[-6] != 0, kind[-5], kind[-4]
        start = max(0, first + len(sequence)) if first < 0 else first
        part = sequence[start : start + kind[-3]] if kind[-3] else sequence[start:]
        found = words[count : count + word_codes(part, kind[:letters], size, merged, words[count:])]
        if width or has_unknown:
            # A sequence shorter than a stretch that counts from the end lines up with that end.
            place = min(max(0, -first - len(sequence)), kind[-3] - len(part)) if width else 0
            shift, left = (base + place // width * kind[-2], width - place % width) if width else (base, -1)
            for word in found:
                words[count] = word + shift
                count += word != NO_WORD
                left -= 1
                if left == 0:
                    shift, left = shift + kind[-2], width
        else:
            for i in range(len(found)):
                found[i] += base
            count += len(found)
        base = kind[-1]
    return words[:count]


@kernel
def _count(codes: Array, offsets: Array, plan: Array, size: int, room: Array, rows: Array, counts: Array) -> None:
    for row in rows:
        for word in _list_words(codes, offsets, row, plan, size, room):
            counts[np.uint32(word)] += 1


@kernel
def _score(codes: Array, offsets: Array, plan: Array, size: int, room: Array, weights: Array, sums: Array) -> None:
    for row in range(len(sums)):
        words = _list_words(codes, offsets, row, plan, size, room)
        for output in range(len(weights)):
            own, score = weights[output], 0.0
            whole = len(words) // 4 * 4
            for at in range(0, whole, 4):  # In fours, so that each addition need not wait for the last.
                first = own[np.uint32(words[at])] + own[np.uint32(words[at + 1])]
                score += first + (own[np.uint32(words[at + 2])] + own[np.uint32(words[at + 3])])
            for word in words[whole:]:
                score += own[np.uint32(word)]
            sums[row, output] = score / np.sqrt(max(1, len(words)))


@kernel
def _descend(
    codes: Array,
    offsets: Array,
    plan: Array,
    size: int,
    room: Array,
    order: Array,
    target: Array,
    folds: Array,
    is_regression: bool,
    rate: float,
    frequencies: Array,
    steps: Array,
    weights: Array,
    intercepts: Array,
    held_out: Array,
) -> None:
    """Stochastic gradient descent on centred counts, then each row's score by the model of its fold.

    Centring would make every update dense. Instead the true weights are kept as `weights + drift * steps *
    frequencies`, beside `mean`, their average over all words.
    """
    drift, mean, changes = np.zeros(FOLDS), np.zeros(FOLDS), np.zeros(FOLDS, np.float32)
    sums = np.zeros(FOLDS, np.float32)
    mean_pull = 0.0
    for word in range(len(steps)):
        mean_pull += frequencies[word] ** 2 * steps[word]
    pulls = np.full(len(target), np.nan)
    norms = np.empty(len(target))
    tally = np.zeros(len(steps), np.float32)
    for turn in range(len(order) + len(target)):
        row = order[turn] if turn < len(order) else turn - len(order)
        words = _list_words(codes, offsets, row, plan, size, room)
        count = max(1, len(words))
        if np.isnan(pulls[row]):
            pull = norm = 0.0
            for word in words:
                entry = np.uint32(word)
                pull += frequencies[entry] * steps[entry]
                norm += (2 * tally[entry] + 1) * steps[entry]
                tally[entry] += 1
            for word in words:
                tally[np.uint32(word)] = 0
            pulls[row], norms[row] = pull, max(0.0, norm / count - 2 * pull + count * mean_pull)
        summed = fill(load(sums, 0, FOLDS), 0)
        for word in words:
            summed = add(summed, load(weights, word * FOLDS, FOLDS))
        store(sums, 0, summed)
        scale, now = 1 / np.sqrt(count), rate * (1 - turn / len(order))
        for fold in range(FOLDS):
            score = intercepts[fold] + scale * (sums[fold] + drift[fold] * pulls[row] - len(words) * mean[fold])
            changes[fold] = 0
            if fold == folds[row]:
                held_out[row] = score
            elif now > 0:
                expected = score if is_regression else 1 / (1 + np.exp(-score))
                # A repetitive sequence moves its own score far; damping keeps it from overshooting.
                error = (target[row] - expected) * now / (1 + now * norms[row] * (1 if is_regression else 0.25))
                changes[fold] = error * scale
                drift[fold] -= error * scale * len(words)
                mean[fold] += error * scale * (pulls[row] - len(words) * mean_pull)
                intercepts[fold] += 0.02 * error
        if now > 0:
            change = load(changes, 0, FOLDS)
            for word in words:
                step = multiply(change, fill(change, steps[np.uint32(word)]))
                store(weights, word * FOLDS, add(load(weights, word * FOLDS, FOLDS), step))
    for word in range(len(steps)):
        for fold in range(FOLDS):
            weights[word, fold] += drift[fold] * steps[word] * frequencies[word] - mean[fold]
