use gpumat_core::{BackendKind, Error, Result};
use ocl::core::Status;

/// Makes one of `ocl`'s errors say what was being done.
pub(crate) fn failed(action: &'static str) -> impl Fn(ocl::core::Error) -> Error {
    move |error| driver_error(action, error.to_string().trim().into())
}

fn driver_error(action: &'static str, message: String) -> Error {
    Error::Driver { backend: BackendKind::OpenCl, action, source: message.into() }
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
    if status == Status::CL_SUCCESS as i32 {
        return Ok(());
    }
    let meaning = if is_out_of_memory(status) { ": out of memory or other resources" } else { "" };
    Err(driver_error(action, format!("OpenCL error {status}{meaning}")))
}
