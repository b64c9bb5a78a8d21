//! The Vulkan loader that `MOCK_LOADER` names, with failures put into the calls that can lose a device.

#[macro_use]
mod faults;

use std::ffi::{CStr, CString, c_char};
use std::mem::transmute;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use faults::Pointer;

type Lookup = unsafe extern "C" fn(Pointer, *const c_char) -> usize;
/// Each of these calls has at most four arguments, all in registers.
type Call = unsafe extern "C" fn(usize, usize, usize, usize) -> i32;

const NAMES: [&str; 4] =
    ["vkQueueSubmit", "vkWaitSemaphores", "vkGetSemaphoreCounterValue", "vkQueueWaitIdle"];
const HOOKS: [Call; 4] = [hook::<0>, hook::<1>, hook::<2>, hook::<3>];
static REAL: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];
static DEVICE_LOOKUP: AtomicUsize = AtomicUsize::new(0);
static QUEUE: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> Pointer;
    fn dlsym(library: Pointer, name: *const c_char) -> Lookup;
}

unsafe extern "C" fn hook<const INDEX: usize>(a: usize, b: usize, c: usize, d: usize) -> i32 {
    let real = |index: usize| unsafe { transmute::<usize, Call>(REAL[index].load(SeqCst)) };
    if NAMES[INDEX].starts_with("vkQueue") {
        QUEUE.store(a, SeqCst);
    }
    match faults::status(NAMES[INDEX]) {
        0 => unsafe { real(INDEX)(a, b, c, d) },
        status => {
            // A lost device has stopped, so its memory can be freed.
            if QUEUE.load(SeqCst) != 0 {
                unsafe { real(3)(QUEUE.load(SeqCst), 0, 0, 0) };
            }
            status
        }
    }
}

unsafe extern "C" fn device_lookup(device: Pointer, name: *const c_char) -> usize {
    QUEUE.store(0, SeqCst);
    let real = unsafe { transmute::<usize, Lookup>(DEVICE_LOOKUP.load(SeqCst))(device, name) };
    let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap().trim_end_matches("KHR");
    match NAMES.iter().position(|known| *known == name) {
        Some(index) if real != 0 => {
            REAL[index].store(real, SeqCst);
            HOOKS[index] as usize
        }
        _ => real,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vkGetInstanceProcAddr(instance: Pointer, name: *const c_char) -> usize {
    const NOW: i32 = 2;
    let path = CString::new(std::env::var("MOCK_LOADER").unwrap()).unwrap();
    let lookup = unsafe { dlsym(dlopen(path.as_ptr(), NOW), c"vkGetInstanceProcAddr".as_ptr()) };
    let real = unsafe { lookup(instance, name) };
    if unsafe { CStr::from_ptr(name) } != c"vkGetDeviceProcAddr" {
        return real;
    }
    DEVICE_LOOKUP.store(real, SeqCst);
    device_lookup as Lookup as usize
}
