use gpumat_core::{BackendKind, DeviceClass, DeviceInfo, Error, Result};
use gpumat_gpu::driver::{Driver, Platform};
use parking_lot::Mutex;
use wgpu::{Adapter, AdapterInfo, Backend, Backends, DeviceType, DownlevelFlags};

use crate::device::WgpuDriver;

/// Vulkan, Metal and DX12 adapters, the hardware GPUs first.
pub struct Wgpu;

fn class(adapter: &AdapterInfo) -> DeviceClass {
    match adapter.device_type {
        DeviceType::DiscreteGpu => DeviceClass::DiscreteGpu,
        DeviceType::Cpu => DeviceClass::SoftwareGpu,
        _ => DeviceClass::IntegratedGpu,
    }
}

/// Windows shows a GPU through both Vulkan and DX12, and Linux through each driver that knows it.
fn is_same_gpu(a: &AdapterInfo, b: &AdapterInfo) -> bool {
    if !a.device_pci_bus_id.is_empty() && !b.device_pci_bus_id.is_empty() {
        return a.device_pci_bus_id == b.device_pci_bus_id;
    }
    (a.vendor, a.device) == (b.vendor, b.device) && (a.backend, &a.driver) != (b.backend, &b.driver)
}

fn all_adapters() -> Result<Vec<Adapter>> {
    // Vulkan loaders start and unload drivers with an instance, which not all survive while another
    // thread uses them. So there is one, for good.
    static INSTANCE: Mutex<Option<wgpu::Instance>> = Mutex::new(None);
    let backends = Backends::VULKAN | Backends::METAL | Backends::DX12;
    let mut alone = INSTANCE.lock();
    let instance = alone.get_or_insert_with(|| {
        wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            flags: wgpu::InstanceFlags::empty().with_env(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        })
    });
    let mut found = pollster::block_on(instance.enumerate_adapters(backends));
    found.retain(|it| {
        it.get_downlevel_capabilities().flags.contains(DownlevelFlags::COMPUTE_SHADERS)
    });
    // DX12's shader compiler is much slower than Vulkan's, and knows no subgroups.
    found.sort_by_cached_key(|it| {
        (class(&it.get_info()) as u8, it.get_info().backend == Backend::Dx12)
    });
    let mut adapters = Vec::<Adapter>::new();
    for adapter in found {
        if !adapters.iter().any(|known| is_same_gpu(&known.get_info(), &adapter.get_info())) {
            adapters.push(adapter);
        }
    }
    if adapters.is_empty() {
        let reason = "no Vulkan, Metal or DX12 adapter was found; install your GPU's Vulkan driver";
        return Err(Error::Unavailable { backend: BackendKind::Wgpu, reason: reason.into() });
    }
    Ok(adapters)
}

fn describe(index: usize, adapter: AdapterInfo) -> DeviceInfo {
    DeviceInfo {
        backend: BackendKind::Wgpu,
        index,
        class: class(&adapter),
        name: adapter.name,
        compute_capability: None,
        multiprocessors: None,
        total_memory: None,
        maps_host_memory: false,
        has_f64: false,
    }
}

impl Platform for Wgpu {
    fn devices(&self) -> Result<Vec<DeviceInfo>> {
        let adapters = all_adapters()?.into_iter().enumerate();
        Ok(adapters.map(|(index, adapter)| describe(index, adapter.get_info())).collect())
    }

    fn open(&self, info: &DeviceInfo) -> Result<Box<dyn Driver>> {
        let adapter = all_adapters()?.into_iter().nth(info.index).ok_or_else(|| {
            Error::Unavailable { backend: BackendKind::Wgpu, reason: format!("{info} is gone") }
        })?;
        Ok(Box::new(WgpuDriver::new(&adapter)?))
    }
}
