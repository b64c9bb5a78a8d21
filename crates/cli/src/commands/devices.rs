use anyhow::Result;
use clap::Args;
use gpumat::{Device, DeviceClass, DeviceInfo};
use serde_json::{Value, json};

use crate::console::print;
use crate::device::DeviceChoice;

#[derive(Args)]
pub struct Devices {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

impl Devices {
    pub fn run(&self, choice: &DeviceChoice) -> Result<()> {
        let chosen = choice.stream()?.device().info().clone();
        let is_chosen =
            |info: &DeviceInfo| (info.backend, info.index) == (chosen.backend, chosen.index);
        let mut devices = Device::list();
        devices.retain(|info| choice.backend.is_none_or(|backend| backend == info.backend));
        if self.json {
            return print(Value::from_iter(
                devices.iter().map(|info| to_json(info, is_chosen(info))),
            ));
        }
        print("  backend  device  kind              memory  name")?;
        devices.iter().try_for_each(|info| {
            let DeviceInfo { backend, index, name, .. } = info;
            let (mark, kind) = (if is_chosen(info) { '*' } else { ' ' }, kind(info.class));
            let gibibytes = |bytes| format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30));
            let memory = info.total_memory.map(gibibytes).unwrap_or_default();
            print(format_args!("{mark} {backend:7}  {index:6}  {kind:14} {memory:>9}  {name}"))
        })
    }
}

fn kind(class: DeviceClass) -> &'static str {
    match class {
        DeviceClass::DiscreteGpu => "discrete GPU",
        DeviceClass::IntegratedGpu => "integrated GPU",
        DeviceClass::SoftwareGpu => "software GPU",
        DeviceClass::Cpu => "CPU",
    }
}

fn to_json(info: &DeviceInfo, chosen: bool) -> Value {
    json!({
        "backend": info.backend.name(),
        "index": info.index,
        "name": info.name,
        "kind": kind(info.class),
        "chosen": chosen,
        "total_memory": info.total_memory,
        "multiprocessors": info.multiprocessors,
        "compute_capability": info.compute_capability.map(|(major, minor)| format!("{major}.{minor}")),
        "has_f64": info.has_f64,
        "maps_host_memory": info.maps_host_memory,
    })
}
