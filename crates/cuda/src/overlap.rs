//! Lets a kernel start while the writes of the one before it are still on their way, which saves
//! nearly 2 µs a launch. NVIDIA calls this programmatic dependent launch.
//!
//! No kernel lets the next start any earlier. Its groups would crowd onto the first multiprocessors
//! to fall free, which nearly doubles the time of semi-global matching.

use cudarc::driver::sys;

/// The oldest architecture that can.
pub(crate) const ARCHITECTURE: u32 = 90;

/// Makes a kernel begin by waiting for the one before it. Shipping this form too would double the PTX.
pub(crate) fn rewrite(ptx: &str) -> String {
    let (head, body) = ptx.split_once("\n{\n").expect("a kernel has a body");
    let target = head.lines().find(|line| line.starts_with(".target")).expect("PTX has a target");
    let head = head.replace(target, &format!(".target sm_{ARCHITECTURE}"));
    // The driver could move a load of constant memory ahead of the wait.
    let body = body.replace("ld.global.nc", "ld.global");
    format!("{head}\n{{\ngriddepcontrol.wait;\n{body}")
}

/// What the launch of a rewritten kernel asks for, if it follows another.
pub(crate) fn attribute() -> sys::CUlaunchAttribute {
    let mut value = sys::CUlaunchAttributeValue { pad: [0; 64] };
    value.programmaticStreamSerializationAllowed = 1;
    let id = sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    sys::CUlaunchAttribute { id, pad: [0; 4], value }
}

#[cfg(test)]
mod tests {
    use gpumat_gpu::driver::Module;

    use super::*;

    /// The rewrite takes a module's first body for its kernel's.
    #[test]
    fn every_module_is_one_function_that_waits_first() {
        for module in Module::all() {
            let ptx = rewrite(&module.ptx(ARCHITECTURE).unwrap());
            let name = module.ptx_name(ARCHITECTURE);
            let (head, _) = ptx.split_once("griddepcontrol.wait").unwrap();
            assert!(head.contains(".target sm_90\n") && head.contains(".entry"), "{name}");
            assert!(
                !head.contains("ld.") && !ptx.contains(".func") && !ptx.contains(".nc"),
                "{name}"
            );
        }
    }
}
