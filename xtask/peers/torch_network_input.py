"""Times gpumat's one-pass network input beside the same steps in torch, on one CUDA GPU.

    python xtask/peers/torch_network_input.py target/release/gpumat

Both start from a 1080p frame on the device. torch is timed in its usual eager mode, and as a
replayed CUDA graph, which has no launch overhead but needs the same regions on every frame.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import torch  # type: ignore[import-not-found, unused-ignore]
from torch import Tensor
from torch.nn.functional import interpolate, pad  # type: ignore[import-not-found, unused-ignore]

WIDTH, HEIGHT = 1920, 1080
FRAMES = 16
Step = Callable[[Tensor], Tensor]


def constant(*values: float) -> Tensor:
    return torch.tensor(values, device="cuda").view(1, -1, 1, 1)


MEAN, STD = 255 * constant(0.485, 0.456, 0.406), 255 * constant(0.229, 0.224, 0.225)
FROM_U, FROM_V = constant(0, -0.391, 2.018), constant(1.596, -0.813, 0)


def from_rgb(frame: Tensor) -> Tensor:
    return frame.permute(2, 0, 1)[None].float()


def from_nv12(frame: Tensor) -> Tensor:
    luma = (frame[:HEIGHT].float() - 16).clamp_(min=0)
    uv = frame[HEIGHT:].view(HEIGHT // 2, WIDTH // 2, 2).float() - 128
    chroma = torch.addcmul(uv[..., 0] * FROM_U, uv[..., 1], FROM_V)
    return interpolate(chroma, scale_factor=2).add_(luma, alpha=1.164).clamp_(0, 255)


def letterbox(rgb: Tensor) -> Tensor:
    content = interpolate(rgb, (360, 640), mode="bilinear")
    return pad(content, (0, 0, 140, 140), value=114).div_(255)


def regions(rgb: Tensor) -> Tensor:
    """The boxes are those of `gpumat bench`."""
    crops = []
    for index in range(32):
        x, y = index % 8 * WIDTH // 10, index // 8 * HEIGHT // 6
        width, height = 1 + (16 + index) * WIDTH // 192, 1 + (48 - index) * HEIGHT // 128
        crop = rgb[..., y : y + height, x : x + width]
        crops.append(interpolate(crop, (224, 224), mode="bilinear"))
    return torch.cat(crops).sub_(MEAN).div_(STD)


def prepare(decode: Step, fit: Step, dtype: torch.dtype, frames: list[Tensor]) -> None:
    for frame in frames:
        fit(decode(frame)).to(dtype).contiguous()


def microseconds(all_frames: Callable[[], None]) -> float:
    """The median time for a frame."""
    times = []
    for _ in range(7):
        torch.cuda.synchronize()
        start = time.perf_counter()
        all_frames()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times) / FRAMES


def main() -> None:
    command = [sys.argv[1], "bench", "network_input", "--backend", "cuda", "--json"]
    records = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    print(f"torch {torch.__version__} on {torch.cuda.get_device_name()}, µs")
    print(f"{'case':28}{'type':14}{'gpumat':>10}{'eager':>10}{'graph':>10}")
    for record in records:
        name, types = record["case"], record["type"]
        is_nv12 = types.startswith("nv12")
        shape = (HEIGHT * 3 // 2, WIDTH) if is_nv12 else (HEIGHT, WIDTH, 3)
        run = partial(
            prepare,
            from_nv12 if is_nv12 else from_rgb,
            letterbox if "letterbox" in name else regions,
            torch.float16 if "f16" in types else torch.float32,
            [torch.randint(256, shape, dtype=torch.uint8, device="cuda") for _ in range(FRAMES)],
        )
        eager, graph = microseconds(run), torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            run()
        replayed = microseconds(graph.replay)
        print(f"{name:28}{types:14}{record['microseconds']:10.1f}{eager:10.1f}{replayed:10.1f}")


if __name__ == "__main__":
    main()
