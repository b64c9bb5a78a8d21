//! What an adapter offers to kernels.

use gpumat_gpu::driver::Limits;
use gpumat_kernels::WgslForm;
use wgpu::{Adapter, DeviceType, Features};

/// The narrowest subgroup that a kernel's form for subgroups works with.
pub(crate) const LEAST_SUBGROUP: u32 = 32;

/// What a device is opened with.
pub(crate) fn wanted(adapter: &Adapter) -> Features {
    let optional = Features::SUBGROUP
        | Features::COMPUTE_PIPELINE_SUBGROUP_SIZE
        | Features::SHADER_F16
        | Features::TIMESTAMP_QUERY;
    adapter.features() & optional | Features::MAPPABLE_PRIMARY_BUFFERS
}

pub(crate) fn is_software(adapter: &Adapter) -> bool {
    adapter.get_info().device_type == DeviceType::Cpu
}

/// The fullest form of kernel to try.
pub(crate) fn form(adapter: &Adapter) -> WgslForm {
    #[cfg(feature = "test-forms")]
    if let Some(form) = crate::test_forms::chosen() {
        return form;
    }
    let has = |feature| adapter.features().contains(feature);
    let large = WgslForm { large_groups: true, ..Default::default() }.group_bytes();
    // Metal promises only 4 threads, but tells each compiled kernel's size.
    let may_be_wide = adapter.get_info().subgroup_min_size >= LEAST_SUBGROUP
        || has(Features::COMPUTE_PIPELINE_SUBGROUP_SIZE);
    WgslForm {
        subgroups: has(Features::SUBGROUP) && may_be_wide,
        // Software converts to f32 and back.
        half_floats: has(Features::SHADER_F16) && !is_software(adapter),
        large_groups: adapter.limits().max_compute_workgroup_storage_size as usize >= large,
        free_branches: !is_software(adapter),
    }
}

pub(crate) fn limits(adapter: &Adapter, form: WgslForm) -> Limits {
    // Kernels hold addresses in 32 bits, and may step somewhat past a buffer's end.
    const ADDRESSABLE_BYTES: u64 = 1 << 31;
    let limits = adapter.limits();
    let is_lavapipe = adapter.get_info().driver == "llvmpipe";
    let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    Limits {
        max_buffer_bytes: bytes.min(ADDRESSABLE_BYTES) as usize,
        max_groups: [limits.max_compute_workgroups_per_dimension; 2],
        group_bytes: form.group_bytes(),
        transfer_bytes: 2 << 20,
        max_loop_rounds: is_lavapipe.then_some(65_535),
    }
}
