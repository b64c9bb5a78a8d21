//! The CPU backend, on rayon and SIMD chosen at run time. It gives the answer that every GPU must
//! equal. Each call finishes before it returns.

mod cache;
mod cloud;
mod color;
mod device;
mod dft;
mod geometry;
mod half_floats;
mod histogram;
mod interop;
mod matrix;
mod memory;
mod pixel_copy;
mod rows;
mod simd;
mod stereo;
mod streamer;
mod tables;
#[cfg(test)]
mod testing;
mod threads;

pub use device::CpuBackend;
pub use interop::Cpu;
