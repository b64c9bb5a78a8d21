"""Checks that the gpumat command's colours and histograms agree with OpenCV's.

`cargo xtask compare --agreement` runs it.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from inputs import Array


class Comparison:
    def __init__(self, command: str, folder: Path) -> None:
        self.command, self.folder, self.failed = command, folder, False

    def run(self, image: Array, arguments: str) -> Array:
        np.save(self.folder / "in.npy", image)
        call = [self.command, *arguments.split(), "in.npy", "-o", "out.npy"]
        subprocess.run(call, cwd=self.folder, check=True)
        result: Array = np.load(self.folder / "out.npy")
        return result

    def check(self, image: Array, arguments: str, expected: Array, tolerance: int = 0) -> None:
        found = self.run(image, arguments)
        apart = np.abs(found.astype(np.int32) - expected.reshape(found.shape).astype(np.int32))
        self.failed |= bool(apart.max() > tolerance)
        print(f"{100 * np.mean(apart == 0):8.3f}% equal, within {apart.max()}: {arguments}")


def compare_colors(comparison: Comparison) -> None:
    words = np.arange(1 << 24, dtype="<u4").view(np.uint8).reshape(4096, 4096, 4)
    colors, random = words[..., :3].copy(), np.random.default_rng(1)
    nv12 = random.integers(256, size=(1620, 1920), dtype=np.uint8)
    yuyv = random.integers(256, size=(1080, 1920, 2), dtype=np.uint8)
    hsv = colors[colors[..., 0] < 180].reshape(4096, -1, 3)
    for image, source, target, code, tolerance in [
        (colors, "rgb", "gray", cv2.COLOR_RGB2GRAY, 0),
        (colors, "rgb", "hsv", cv2.COLOR_RGB2HSV, 0),
        (colors, "bgr", "hsv", cv2.COLOR_BGR2HSV, 0),
        (hsv, "hsv", "rgb", cv2.COLOR_HSV2RGB, 1),
        (words, "rgba", "bgra", cv2.COLOR_RGBA2BGRA, 0),
        (nv12, "nv12", "rgb", cv2.COLOR_YUV2RGB_NV12, 0),
        (yuyv, "yuyv", "bgra", cv2.COLOR_YUV2BGRA_YUY2, 0),
    ]:
        arguments = f"color --from {source} --to {target}"
        comparison.check(image, arguments, cv2.cvtColor(image, code), tolerance)


def compare_histograms(comparison: Comparison) -> None:
    subprocess.run([comparison.command, "demo", "-o", comparison.folder], check=True)
    scene = cv2.imdecode(np.fromfile(comparison.folder / "left.png", np.uint8), cv2.IMREAD_COLOR)
    assert scene is not None
    hsv = cv2.cvtColor(scene, cv2.COLOR_BGR2HSV)
    for channels, bins, highs in [([0, 1], [30, 32], [180, 256]), ([2], [256], [256])]:
        ranges = [end for high in highs for end in (0, high)]
        axes = f"--channels {','.join(map(str, channels))} --ranges "
        axes += ",".join(f"0:{high}" for high in highs)
        counts = cv2.calcHist([hsv], channels, None, bins, ranges)
        comparison.check(hsv, f"histogram {axes} --bins {','.join(map(str, bins))}", counts)
        np.save(comparison.folder / "counts.npy", counts)
        levels = cv2.calcBackProject([hsv], channels, counts, ranges, 1 / 64)
        arguments = f"back-project {axes} --histogram counts.npy --scale {1 / 64}"
        comparison.check(hsv, arguments, levels)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(str(Path(sys.argv[1]).resolve()), Path(folder))
        print(f"OpenCV {cv2.__version__}")
        compare_colors(comparison)
        compare_histograms(comparison)
    sys.exit(comparison.failed)


if __name__ == "__main__":
    main()
