//! The Vulkan loader that `MOCK_LOADER` names, with failures put into the calls that can lose a device.
//! With `MOCK_MEMORY` set, the calls that take memory fail too.

#[macro_use]
mod faults;

use std::ffi::{CStr, CString, c_char};
use std::mem::transmute;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use faults::Pointer;

type Lookup = unsafe extern "C" fn(Pointer, *const c_char) -> usize;
/// Each of these calls has at most six arguments, all in registers.
type Call = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;

const DEVICE_LOST: i32 = -4;
const WAIT_IDLE: usize = 0;
/// How many of `NAMES` can lose a device.
const LOSING: usize = 4;
/// How many a device cannot go on without.
const VITAL: usize = 8;
const NAMES: [&str; 16] = [
    "vkQueueWaitIdle",
    "vkQueueSubmit",
    "vkWaitSemaphores",
    "vkGetSemaphoreCounterValue",
    "vkCreateCommandPool",
    "vkAllocateCommandBuffers",
    "vkBeginCommandBuffer",
    "vkEndCommandBuffer",
    "vkAllocateMemory",
    "vkMapMemory",
    "vkCreateBuffer",
    "vkCreateDescriptorPool",
    "vkAllocateDescriptorSets",
    "vkCreateQueryPool",
    "vkCreateShaderModule",
    "vkCreateComputePipelines",
];
macro_rules! hooks {
    ($($index:literal)*) => { [$(hook::<$index>),*] };
}
const HOOKS: [Call; 16] = hooks!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
static REAL: [AtomicUsize; 16] = [const { AtomicUsize::new(0) }; 16];
/// Whether one of those has failed.
static HAS_FAILED: AtomicBool = AtomicBool::new(false);
static DEVICE_LOOKUP: AtomicUsize = AtomicUsize::new(0);
static QUEUE: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> Pointer;
    fn dlsym(library: Pointer, name: *const c_char) -> Lookup;
}

unsafe extern "C" fn hook<const INDEX: usize>(a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> i32 {
    let real = |index: usize| unsafe { transmute::<usize, Call>(REAL[index].load(SeqCst)) };
    if NAMES[INDEX].starts_with("vkQueue") {
        QUEUE.store(a, SeqCst);
    }
    let status = faults::status(NAMES[INDEX]);
    // Only wgpu's last wait calls this, and nothing can save a process whose first failure is there.
    let is_spared = INDEX == WAIT_IDLE && status != DEVICE_LOST && !HAS_FAILED.load(SeqCst);
    if status == 0 || is_spared {
        return unsafe { real(INDEX)(a, b, c, d, e, f) };
    }
    HAS_FAILED.fetch_or(INDEX < VITAL, SeqCst);
    // A lost device has stopped, so its memory can be freed.
    if status == DEVICE_LOST && QUEUE.load(SeqCst) != 0 {
        unsafe { real(WAIT_IDLE)(QUEUE.load(SeqCst), 0, 0, 0, 0, 0) };
    }
    status
}

unsafe extern "C" fn device_lookup(device: Pointer, name: *const c_char) -> usize {
    QUEUE.store(0, SeqCst);
    HAS_FAILED.store(false, SeqCst);
    let real = unsafe { transmute::<usize, Lookup>(DEVICE_LOOKUP.load(SeqCst))(device, name) };
    let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap().trim_end_matches("KHR");
    let hooked = if faults::setting("MEMORY").is_some() { NAMES.len() } else { LOSING };
    match NAMES[..hooked].iter().position(|known| *known == name) {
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
