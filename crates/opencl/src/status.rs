use gpumat_core::{BackendKind, Error, Result};
use num_traits::FromPrimitive;
use ocl::core::Status;

/// Makes a call's status an error that says what was being done.
pub(crate) fn failed(action: &'static str) -> impl Fn(i32) -> Error {
    move |status| failed_with(action, status, "")
}

/// [`failed`] with the driver's own words.
#[cold]
pub(crate) fn failed_with(action: &'static str, status: i32, log: &str) -> Error {
    let name = Status::from_i32(status).map(|it| format!(" ({it:?})")).unwrap_or_default();
    let meaning = if is_out_of_memory(status) { ": out of memory or other resources" } else { "" };
    let source = format!("OpenCL error {status}{name}{meaning}\n{log}").trim().into();
    Error::Driver { backend: BackendKind::OpenCl, action, source }
}

/// Drivers may put off an allocation until its first use, so any command can report this.
pub(crate) fn is_out_of_memory(status: i32) -> bool {
    use Status::*;
    [CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY]
        .into_iter()
        .any(|known| known as i32 == status)
}

/// The result of a raw call.
#[inline]
pub(crate) fn check(action: &'static str, status: i32) -> Result<()> {
    if status == Status::CL_SUCCESS as i32 { Ok(()) } else { Err(failed(action)(status)) }
}
