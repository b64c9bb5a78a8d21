//! What the mock libraries share: failing on demand, and counting calls and objects.

use std::ffi::c_void;
use std::sync::Mutex;

pub type Pointer = *mut c_void;

struct Plan {
    calls: usize,
    failing: std::ops::Range<usize>,
    status: i32,
    objects: isize,
}

static PLAN: Mutex<Plan> = Mutex::new(Plan { calls: 0, failing: 0..0, status: 0, objects: 0 });

/// Counts calls from 0 again, and makes those from `first` to before `end` fail.
#[unsafe(no_mangle)]
extern "C" fn mock_fail(first: usize, end: usize, status: i32) {
    let mut plan = PLAN.lock().unwrap();
    (plan.calls, plan.failing, plan.status) = (0, first..end, status);
}

#[unsafe(no_mangle)]
extern "C" fn mock_calls() -> usize {
    PLAN.lock().unwrap().calls
}

#[unsafe(no_mangle)]
extern "C" fn mock_objects() -> isize {
    PLAN.lock().unwrap().objects
}

/// The number in the environment variable `MOCK_name`.
pub fn setting(name: &str) -> Option<i32> {
    Some(std::env::var(format!("MOCK_{name}")).ok()?.parse().unwrap())
}

/// What this call is to return. A setting of the function's name makes it always fail.
pub fn status(function: &str) -> i32 {
    let mut plan = PLAN.lock().unwrap();
    plan.calls += 1;
    let planned = if plan.failing.contains(&(plan.calls - 1)) { plan.status } else { 0 };
    setting(function).unwrap_or(planned)
}

unsafe extern "C" {
    fn calloc(count: usize, size: usize) -> Pointer;
    fn free(memory: Pointer);
}

/// Any object is this many bytes of zeros.
pub fn object(bytes: usize) -> Pointer {
    PLAN.lock().unwrap().objects += 1;
    unsafe { calloc(bytes.max(1), 1) }
}

/// Reads an object, so that Valgrind reports one that is gone.
pub unsafe fn touch(object: Pointer) {
    unsafe { object.cast::<u8>().read_volatile() };
}

pub unsafe fn release(object: Pointer) {
    PLAN.lock().unwrap().objects -= 1;
    unsafe { free(object) }
}

/// Functions that return a status, and do their work only if it is success. They may leave out the
/// last arguments.
macro_rules! calls {
    ($($(#[$attribute:meta])* $name:ident($($argument:tt: $type:ty),*) $work:block)*) => {$(
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> i32 {
            let status = faults::status(stringify!($name));
            if status == 0 {
                unsafe { $work }
            }
            status
        }
    )*};
}

/// Functions that release an object, even when they report a failure.
macro_rules! releases {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(object: faults::Pointer) -> i32 {
            unsafe { faults::release(object) };
            faults::status(stringify!($name))
        }
    )*};
}
