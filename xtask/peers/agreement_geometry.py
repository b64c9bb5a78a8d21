"""Checks that resize, remap and the warps agree with OpenCV 5 and Pillow as docs/opencv.md says.

`cargo xtask compare --agreement` runs it.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from inputs import Array, Size
from PIL import Image

SOURCE = (320, 240)
SMALLER = [(160, 120), (113, 77), (301, 233), (17, 9)]
LARGER = [(640, 480), (457, 311), (321, 241), (1001, 700)]
RANGES = {"u8": (np.uint8, 255), "u16": (np.uint16, 65535), "f32": (np.float32, 1)}
INTERPOLATIONS = {
    "nearest": cv2.INTER_NEAREST,
    "linear": cv2.INTER_LINEAR,
    "cubic": cv2.INTER_CUBIC,
}
BORDERS = {
    "constant": cv2.BORDER_CONSTANT,
    "replicate": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT,
    "reflect101": cv2.BORDER_REFLECT_101,
    "wrap": cv2.BORDER_WRAP,
}

# The largest difference, and the least percentage of equal values.
ANY = float("inf")
LIMITS = {
    "resize nearest corner u8": (ANY, 99.5),
    "resize nearest center u8": (ANY, 99),
    "resize linear u8": (1, 99.9),
    "resize cubic u8": (1, 98),
    "resize area shrinking u8": (1, 99),
    "resize area enlarging u8": (1, 90),
    "resize linear u16": (2, 0),
    "resize cubic u16": (4, 0),
    "resize area shrinking u16": (1, 0),
    "resize area enlarging u16": (1, 0),
    "resize linear f32": (1e-6, 0),
    "resize cubic f32": (1e-6, 0),
    "resize area shrinking f32": (2e-5, 0),
    "resize area enlarging f32": (2e-5, 0),
    "resize antialiased linear u8": (1, 99),
    "resize antialiased cubic u8": (2, 99),
    "resize antialiased linear f32": (1e-6, 0),
    "resize antialiased cubic f32": (1e-6, 0),
    "remap nearest u8": (0, 100),
    "remap linear u8": (1, 98),
    "remap cubic u8": (1, 98),
    "warp nearest u8": (ANY, 99.9),
    "warp linear u8": (1, 98),
    "warp cubic u8": (1, 98),
}


class Comparison:
    def __init__(self, gpumat: str, folder: Path) -> None:
        self.gpumat, self.folder = gpumat, folder
        self.differences: dict[str, list[Array]] = defaultdict(list)

    def save(self, name: str, array: Array) -> Path:
        np.save(path := self.folder / f"{name}.npy", array)
        return path

    def add(self, name: str, image: Array, options: list[object], expected: Array) -> None:
        """The first word of `name` is the command."""
        output = self.folder / "out.npy"
        command = [self.gpumat, name.split()[0], self.save("in", image), "-o", output, *options]
        subprocess.run([str(word) for word in command], check=True)
        self.differences[name].append(np.abs(np.load(output).astype(float) - expected).ravel())

    def report(self) -> bool:
        print(f"{'':32}{'largest':>10}{'equal %':>10}")
        agrees = True
        for name, (most, least) in LIMITS.items():
            differences = np.concatenate(self.differences[name])
            largest, equal = differences.max(), 100 * np.mean(differences == 0)
            passes = bool(largest <= most and equal >= least)
            print(f"{name:32}{largest:10.3g}{equal:10.2f}{'' if passes else '  FAILS'}")
            agrees &= passes
        return agrees


def compare_resize(comparison: Comparison, image: Array, depth: str, size: Size) -> None:
    def add(name: str, source: Array, options: str, expected: Array) -> None:
        arguments = f"--size {size[0]}x{size[1]} --interp {options}".split()
        comparison.add(f"resize {name} {depth}", source, [*arguments], expected)

    area = "area shrinking" if size in SMALLER else "area enlarging"
    cases = [("linear", "linear", cv2.INTER_LINEAR), ("cubic", "cubic", cv2.INTER_CUBIC)]
    cases.append((area, "area", cv2.INTER_AREA))
    if depth == "u8":
        cases.append(("nearest corner", "nearest --align corner", cv2.INTER_NEAREST))
        cases.append(("nearest center", "nearest", cv2.INTER_NEAREST_EXACT))
    for name, options, interpolation in cases:
        add(name, image, options, cv2.resize(image, size, interpolation=interpolation))
    if depth != "u16":
        # Pillow has floats in one channel only.
        source = image if depth == "u8" else image[..., 0].copy()
        for name, kind in (
            ("linear", Image.Resampling.BILINEAR),
            ("cubic", Image.Resampling.BICUBIC),
        ):
            expected = np.asarray(Image.fromarray(source).resize(size, kind))
            add(f"antialiased {name}", source, f"{name} --antialias", expected)


def compare_remap(comparison: Comparison, image: Array, random: np.random.Generator) -> None:
    x, y = (random.uniform(-20, side + 20, (200, 300)).astype(np.float32) for side in SOURCE)
    maps = ["--map-x", comparison.save("x", x), "--map-y", comparison.save("y", y)]
    affine = cv2.getRotationMatrix2D((150, 110), 23, 1.17)
    perspective = np.array([[0.9, 0.21, -13], [-0.1, 1.13, 9], [4e-4, -7e-4, 1]])
    for name, how in INTERPOLATIONS.items():
        for border, mode in BORDERS.items():
            options = ["--interp", name, "--border", border]
            expected = cv2.remap(image, x, y, how, borderMode=mode)
            comparison.add(f"remap {name} u8", image, [*maps, *options], expected)
            for matrix, warp in ((affine, cv2.warpAffine), (perspective, cv2.warpPerspective)):
                numbers = ",".join(str(entry) for entry in matrix.ravel())
                expected = warp(image, matrix, SOURCE, flags=how, borderMode=mode)
                comparison.add(f"warp {name} u8", image, ["--matrix", numbers, *options], expected)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpumat", help="the gpumat command")
    parser.add_argument("photo", type=Path, help="any colour image")
    options = parser.parse_args()

    random = np.random.default_rng(1)
    photo = np.asarray(Image.open(options.photo).convert("RGB").resize(SOURCE)) / 255
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options.gpumat, Path(folder))
        for content in photo, random.random(photo.shape):
            for depth, (dtype, most) in RANGES.items():
                for size in SMALLER + LARGER:
                    compare_resize(comparison, (most * content).astype(dtype), depth, size)
            compare_remap(comparison, (255 * content).astype(np.uint8), random)
        sys.exit(0 if comparison.report() else 1)


if __name__ == "__main__":
    main()
