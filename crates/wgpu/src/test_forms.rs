//! Lets tests run the forms of kernels that other adapters get. docs/testing.md has the variables.

use std::env;

use gpumat_kernels::WgslForm;

pub(crate) fn chosen() -> Option<WgslForm> {
    let names = env::var("GPUMAT_TEST_WGSL_FORM").ok()?;
    Some(WgslForm::with(|feature| names.split(',').any(|name| name == feature)))
}

/// Makes a kernel's subgroups as wide as the test asks, by exchanges in group memory.
pub(crate) fn emulate_subgroups(source: String) -> String {
    const SIZE_FROM_DRIVER: &str = "SUBGROUP_SIZE = size;";
    let size = env::var("GPUMAT_TEST_SUBGROUP_SIZE").ok();
    let Some(size) = size.filter(|_| source.contains(SIZE_FROM_DRIVER)) else { return source };
    let source = source.replace(SIZE_FROM_DRIVER, &format!("SUBGROUP_SIZE = {size};"));
    // Any other operation on subgroups then fails to compile.
    source.replace("subgroup", "emulated").replace("(emulated_size)", "(subgroup_size)")
        + "var<workgroup> emulated_lanes: array<u32, 256>;
        fn emulatedShuffle(value: u32, lane: u32) -> u32 {
            emulated_lanes[THREAD_INDEX] = value;
            workgroupBarrier();
            let other = emulated_lanes[THREAD_INDEX - THREAD_INDEX % SUBGROUP_SIZE + lane];
            workgroupBarrier();
            return other;
        }
        fn emulatedShuffleXor(value: u32, mask: u32) -> u32 {
            return emulatedShuffle(value, (THREAD_INDEX % SUBGROUP_SIZE) ^ mask);
        }"
}
