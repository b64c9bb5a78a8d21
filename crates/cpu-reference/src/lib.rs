//! The CPU backend, on rayon and SIMD chosen at run time. It gives the answer that every GPU must
//! equal. Each call finishes before it returns.

mod color;
mod device;
mod interop;
mod matrix;
mod memory;
mod rows;
mod stereo;

pub use device::CpuBackend;
pub use interop::Cpu;
