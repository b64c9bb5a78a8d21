"""Times one peer for `cargo xtask compare`, by the method of `gpumat bench`.

Each line of the input is a case, a size and a type, with tabs between them. The output is JSON:
the peer's version and a record for each case that it has, or why it is absent.
"""

import argparse
import importlib
import json
import math
import statistics
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inputs import Inputs, Peer, Setup

BATCH_SECONDS, QUICK_BATCH_SECONDS = 0.025, 0.002
CPU_ROTATION_BYTES, GPU_ROTATION_BYTES = 64 << 20, 256 << 20
MAX_SETS = 512
# The calls that take this long keep nothing for the next, so a warm-up would not help them.
SINGLE_CALL_SECONDS = 1.0


def seconds_per_call(peer: "Peer", setup: "Setup", inputs: "Inputs", quick: bool) -> float:
    calls, turn, wait = [setup(inputs)], 0, peer.wait or (lambda: None)

    def batch(count: int) -> float:
        nonlocal turn
        in_turn = [calls[index % len(calls)] for index in range(turn, turn + count)]
        turn += count
        wait()
        start = time.perf_counter()
        for call in in_turn:
            call()
        wait()
        return (time.perf_counter() - start) / count

    seconds = batch(1)
    if seconds > SINGLE_CALL_SECONDS and not peer.wait:
        return seconds
    seconds = batch(1)
    rotation = GPU_ROTATION_BYTES if peer.wait else CPU_ROTATION_BYTES
    sets = min(max(2, math.ceil(rotation / inputs.bytes_made)), math.ceil(BATCH_SECONDS / seconds))
    calls += [setup(inputs) for _ in range(1, min(sets, MAX_SETS))]
    batch_seconds = QUICK_BATCH_SECONDS if quick else BATCH_SECONDS
    if len(calls) > 1:
        batch(len(calls))
        seconds = batch(max(len(calls), int(batch_seconds / seconds / 4)))
    count = max(math.ceil(batch_seconds / seconds), 1 if quick else 3)
    batches = 7 if count * seconds < 0.06 and not quick else 3 if count * seconds < 0.6 else 1
    return statistics.median(batch(count) for _ in range(batches))


def measure(options: argparse.Namespace) -> dict[str, object]:
    cases = [line.split("\t") for line in sys.stdin.read().splitlines()]
    try:
        from inputs import Inputs

        peer: Peer = importlib.import_module(options.module).load()
    except (ImportError, OSError) as error:
        return {"absent": str(error)}
    records = []
    for case, size, types in cases:
        if case in peer.cases:
            inputs = Inputs(options.scene, size, types)
            try:
                seconds = seconds_per_call(peer, peer.cases[case], inputs, options.quick)
            except NotImplementedError:
                continue
            records.append(
                {"case": case, "size": size, "type": types, "microseconds": 1e6 * seconds}
            )
    return {"version": peer.version, "records": records}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", help="a module of this folder, whose load() gives a Peer")
    parser.add_argument("scene", type=Path, help="a folder with left.png and right.png")
    parser.add_argument("--quick", action="store_true", help="time fewer and shorter batches")
    print(json.dumps(measure(parser.parse_args())))
