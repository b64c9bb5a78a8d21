"""Times gpumat's CPU backend beside OpenCV's, on the same threads and content.

    python xtask/peers/opencv_cpu.py target/release/gpumat [CASE]... [--threads N] [--size WxH]

It needs opencv-python-headless and scipy. The two take turns, and the least time of each is shown.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import opencv_color
import opencv_dft
import opencv_geometry
import opencv_matrix
import opencv_stereo
from inputs import Inputs, Setup

# Each family gives the cv2 call for its names in `gpumat bench --list`.
CASES: dict[str, Setup] = {
    **opencv_dft.CASES,
    **opencv_geometry.CASES,
    **opencv_color.CASES,
    **opencv_matrix.CASES,
    **opencv_stereo.CASES,
}

# As in `gpumat bench`.
BATCH_SECONDS = 0.025
ROTATION_BYTES = 64 << 20
MAX_SETS = 512


def time_opencv(setup: Setup, inputs: Inputs) -> float:
    """The median microseconds of a call, on sets of buffers that rotate past the cache."""
    calls = [setup(inputs)]
    turn = 0

    def batch(count: int) -> float:
        nonlocal turn
        start = time.perf_counter()
        for _ in range(count):
            calls[turn % len(calls)]()
            turn += 1
        return (time.perf_counter() - start) / count

    batch(1)
    count = math.ceil(BATCH_SECONDS / batch(1))
    while len(calls) < min(count, MAX_SETS) and inputs.bytes_made < ROTATION_BYTES:
        calls.append(setup(inputs))
    count = math.ceil(BATCH_SECONDS / batch(len(calls)))
    return 1e6 * statistics.median(batch(count) for _ in range(7 if count > 1 else 3))


def compare(name: str, options: argparse.Namespace, scene: Path) -> None:
    command = [options.gpumat, "bench", name, "--backend", "cpu", "--json", "--scene", str(scene)]
    command += ["--size", options.size] if options.size else []
    environment = {**os.environ, "RAYON_NUM_THREADS": str(options.threads)}
    least: dict[tuple[str, str], tuple[float, float]] = {}
    for _ in range(options.rounds):
        output = subprocess.run(command, env=environment, check=True, capture_output=True).stdout
        for record in json.loads(output):
            if record["case"] == name:
                size, types = record["size"], record["type"]
                ours, theirs = least.get((size, types), (math.inf, math.inf))
                opencv = time_opencv(CASES[name], Inputs(scene, size, types))
                least[size, types] = min(ours, record["microseconds"]), min(theirs, opencv)
    for (size, types), (ours, theirs) in least.items():
        print(f"{name:28}{size:22}{types:14}{ours:12.1f}{theirs:12.1f}{theirs / ours:10.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpumat", help="the gpumat command")
    parser.add_argument("prefixes", nargs="*", metavar="CASE", help="the start of a case's name")
    parser.add_argument("--threads", type=int, default=cv2.getNumberOfCPUs())
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--size", help="another input size, as WIDTHxHEIGHT")
    parser.add_argument("--scene", type=Path, help="a folder with left.png and right.png")
    parser.add_argument("--scipy", action="store_true", help="time the dft cases with scipy.fft")
    options = parser.parse_args()
    if options.scipy:
        CASES.update(opencv_dft.SCIPY_CASES)

    cv2.setNumThreads(options.threads)
    print(f"OpenCV {cv2.__version__}, threads: {options.threads}")
    print(f"{'case':28}{'size':22}{'type':14}{'gpumat µs':>12}{'peer µs':>12}{'speed-up':>10}")
    with tempfile.TemporaryDirectory() as folder:
        if options.scene is None:
            demo = [options.gpumat, "demo", "--backend", "cpu", "-o", folder]
            subprocess.run(demo, check=True, capture_output=True)
        for name in CASES:
            if name.startswith(tuple(options.prefixes or [""])):
                compare(name, options, options.scene or Path(folder))


if __name__ == "__main__":
    main()
