//! The bind groups of a device's recent launches. Reusing them spares each launch the making of one.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use gpumat_core::Result;
use gpumat_kernels::KernelSpec;
use parking_lot::Mutex;
use wgpu::{BindGroup, BindGroupLayout};

use crate::buffer::WgpuBuffer;

/// For all kernels together, since each takes kilobytes of the host's memory.
const MAX_GROUPS: usize = 1024;

type Key = (BindGroupLayout, [u64; KernelSpec::MAX_BUFFERS]);

struct Kept {
    group: BindGroup,
    lives: Vec<Weak<()>>,
}

#[derive(Default)]
pub(crate) struct BindGroups(Mutex<HashMap<Key, Kept>>);

impl BindGroups {
    /// The group of this layout for these buffers, which `make` makes unless it is kept.
    pub(crate) fn get(
        &self,
        layout: &BindGroupLayout,
        buffers: &[&WgpuBuffer],
        make: impl FnOnce() -> Result<BindGroup>,
    ) -> Result<BindGroup> {
        // A kept group would hold on to the user's buffer after they have dropped it.
        if buffers.iter().any(|buffer| buffer.is_borrowed) {
            return make();
        }
        let ids = std::array::from_fn(|index| buffers.get(index).map_or(0, |buffer| buffer.id));
        let (key, mut groups) = ((layout.clone(), ids), self.0.lock());
        if let Some(kept) = groups.get(&key) {
            return Ok(kept.group.clone());
        }
        let group = make()?;
        // Those of freed buffers would crowd out the rest.
        groups.retain(|_, kept| kept.lives.iter().all(|life| life.strong_count() > 0));
        if groups.len() == MAX_GROUPS {
            groups.clear();
        }
        let lives = buffers.iter().map(|buffer| Arc::downgrade(&buffer.life)).collect();
        groups.insert(key, Kept { group: group.clone(), lives });
        Ok(group)
    }
}
