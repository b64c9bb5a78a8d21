"""The cases that take several steps, in torch.

Each call replays a CUDA graph. That is torch's quickest form, which spares it Python and its
launches, but needs the same regions on every frame.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial

import torch  # type: ignore[import-not-found, unused-ignore]
from inputs import Array, Call, Inputs, Peer, Setup, noise, nv12, regions
from torch import Tensor
from torch.nn.functional import interpolate, pad  # type: ignore[import-not-found, unused-ignore]


@cache
def constant(*values: float) -> Tensor:
    return torch.tensor(values, device="cuda").view(1, -1, 1, 1)


@lru_cache(maxsize=1)
def memory_pool(_: Inputs) -> object:
    """The graphs of a case share their temporaries, as successive frames would."""
    return torch.cuda.graph_pool_handle()


def replay(inputs: Inputs, array: Array, steps: Callable[[Tensor], Tensor]) -> Call:
    src, graph = torch.from_numpy(array).cuda(), torch.cuda.CUDAGraph()
    # The first call makes plans and constants, which a graph cannot hold.
    steps(src)
    graph.capture_begin(pool=memory_pool(inputs))
    dst = steps(src)
    graph.capture_end()
    inputs.bytes_made += src.nbytes + dst.nbytes
    return lambda: (graph.replay(), src, dst)


def from_rgb(frame: Tensor) -> Tensor:
    return frame.permute(2, 0, 1)[None].float()


def from_nv12(frame: Tensor) -> Tensor:
    height = 2 * len(frame) // 3
    luma = (frame[:height].float() - 16).clamp_(min=0)
    uv = frame[height:].view(height // 2, -1, 2).float() - 128
    from_u, from_v = constant(0, -0.391, 2.018), constant(1.596, -0.813, 0)
    chroma = torch.addcmul(uv[..., 0] * from_u, uv[..., 1], from_v)
    return interpolate(chroma, scale_factor=2).add_(luma, alpha=1.164).clamp_(0, 255)


def letterbox(inputs: Inputs, rgb: Tensor) -> Tensor:
    (width, height), (side, _) = inputs.size, inputs.output_size
    across, down = (side * length // max(width, height) for length in (width, height))
    margins = [(side - length + odd) // 2 for length in (across, down) for odd in (0, 1)]
    return pad(interpolate(rgb, (down, across), mode="bilinear"), margins, value=114).div_(255)


def crops(inputs: Inputs, rgb: Tensor) -> Tensor:
    boxes = [rgb[..., rows, columns] for rows, columns in regions(inputs.size)]
    batch = torch.cat([interpolate(box, inputs.output_size, mode="bilinear") for box in boxes])
    return batch.sub_(constant(123.7, 116.3, 103.5)).div_(constant(58.4, 57.1, 57.4))


def network_input(fit: Callable[[Inputs, Tensor], Tensor], inputs: Inputs) -> Call:
    frame = nv12(inputs.left, inputs.size) if inputs.is_nv12 else inputs.content()
    decode, dtype = from_nv12 if inputs.is_nv12 else from_rgb, getattr(torch, inputs.output_type[0])
    return replay(inputs, frame, lambda src: fit(inputs, decode(src)).to(dtype).contiguous())


def antialiased(mode: str, inputs: Inputs) -> Call:
    """Through floats, as torchvision does on a GPU."""

    def steps(src: Tensor) -> Tensor:
        small = interpolate(from_rgb(src), inputs.output_size[::-1], mode=mode, antialias=True)
        return small.round_().clamp_(0, 255).byte()

    return replay(inputs, inputs.content(), steps)


@lru_cache(maxsize=1)
def kernel_spectrum(inputs: Inputs) -> Tensor:
    return torch.fft.rfft2(torch.from_numpy(noise(inputs.size, 1)).cuda())


def convolve(inputs: Inputs) -> Call:
    """The inverse does not scale, since a prepared kernel can hold the factor."""
    kernel = kernel_spectrum(inputs)

    def steps(src: Tensor) -> Tensor:
        return torch.fft.irfft2(torch.fft.rfft2(src).mul_(kernel), src.shape, norm="forward")

    return replay(inputs, noise(inputs.size, 1), steps)


CASES: dict[str, Setup] = {
    "dft_convolve": convolve,
    "network_input_32_regions": partial(network_input, crops),
    "network_input_letterbox": partial(network_input, letterbox),
    "resize_antialiased_cubic": partial(antialiased, "bicubic"),
    "resize_antialiased_linear": partial(antialiased, "bilinear"),
}


def load() -> Peer:
    if not torch.cuda.is_available():
        raise OSError("torch finds no CUDA GPU")
    # The default stream cannot be captured.
    torch.cuda.set_stream(torch.cuda.Stream())
    return Peer(
        f"torch {torch.__version__}, as replayed CUDA graphs", CASES, torch.cuda.synchronize
    )
