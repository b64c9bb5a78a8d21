//! Shares memory with other CUDA code, with no copy: gpumat writes into a buffer that cudarc owns, and
//! a kernel of our own reads that and writes a gpumat matrix. An inference engine is used the same way.
#![allow(unsafe_code, reason = "launching a foreign kernel is unsafe")]

use anyhow::{Result, ensure};
use cudarc::driver::{CudaContext, DevicePtr, result};
use gpumat::interop::{Cuda, NativeMat};
use gpumat::{BackendKind, Device, HostMat, Layout, Mat, Pixel, Size};

/// `dst[i] = 255 - src[i]`, for one block's worth of bytes.
const INVERT: &std::ffi::CStr = c"
.version 6.0
.target sm_50
.address_size 64
.visible .entry invert(.param .u64 src, .param .u64 dst) {
    .reg .u64 from, to, index;
    .reg .u32 value;
    ld.param.u64 from, [src];
    ld.param.u64 to, [dst];
    mov.u32 value, %tid.x;
    cvt.u64.u32 index, value;
    add.u64 from, from, index;
    add.u64 to, to, index;
    ld.global.u8 value, [from];
    sub.u32 value, 255, value;
    st.global.u8 [to], value;
    ret;
}";

fn main() -> Result<()> {
    let size = Size::new(256, 1);
    let device = Device::open(BackendKind::Cuda, 0)?;
    let stream = device.stream()?;

    // The other library, which shares the device's primary context.
    let theirs = CudaContext::new(0)?.default_stream();
    let buffer = theirs.alloc_zeros::<u8>(size.area())?;
    theirs.synchronize()?;
    // SAFETY: the text is PTX with an entry of that name.
    let invert = unsafe {
        result::module::get_function(
            result::module::load_data(INVERT.as_ptr().cast())?,
            c"invert".into(),
        )
    }?;

    let native = NativeMat {
        memory: buffer.device_ptr(&theirs).0,
        offset: 0,
        layout: Layout::packed(size, u8::TYPE)?,
    };
    // SAFETY: the buffer holds the layout, is idle, and is dropped after the matrix.
    let mut grey: Mat<u8> = unsafe { device.wrap(Cuda, native) }?;
    let colors = stream.upload(&HostMat::from_fn(size, |x, _| [x as u8; 3])?)?;
    stream.to_gray_into(&colors, &mut grey)?;

    let mut inverted = stream.zeros::<u8>(size)?;
    stream.with_native(Cuda, [&grey], [&mut inverted], |cuda, [mut src], [mut dst]| {
        let mut arguments = [(&raw mut src.memory).cast(), (&raw mut dst.memory).cast()];
        // SAFETY: the kernel takes two pointers, and each has a byte for every thread.
        unsafe {
            result::launch_kernel(
                invert,
                (1, 1, 1),
                (256, 1, 1),
                0,
                cuda.stream.cast(),
                &mut arguments,
            )
        }
    })??;

    let pixels = stream.download(&inverted)?.into_pixels();
    ensure!(pixels.iter().copied().eq((0..=255).rev()), "wrong result: {pixels:?}");
    println!("inverted {} pixels in place on {}", pixels.len(), device.info());
    Ok(())
}
