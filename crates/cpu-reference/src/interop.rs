use gpumat_core::BackendKind;
use gpumat_core::interop::NativeApi;

/// The CPU backend's native interface: plain pointers, and no stream.
pub struct Cpu;

impl NativeApi for Cpu {
    const BACKEND: BackendKind = BackendKind::Cpu;
    type Stream = ();
    type Memory = *mut u8;

    fn locate(start: *mut u8, offset: usize) -> (*mut u8, usize) {
        (start.wrapping_add(offset), 0)
    }
}
