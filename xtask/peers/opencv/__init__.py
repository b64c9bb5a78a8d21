"""OpenCV on the CPU, on as many threads as RAYON_NUM_THREADS gives gpumat."""

import os

import cv2
from inputs import Peer

from . import color, dft, geometry, matrix, stereo


def load() -> Peer:
    cv2.setNumThreads(int(os.environ["RAYON_NUM_THREADS"]))
    cases = color.CASES | dft.CASES | geometry.CASES | matrix.CASES | stereo.CASES
    return Peer(f"OpenCV {cv2.__version__} from Python, {cv2.getNumThreads()} threads", cases)
