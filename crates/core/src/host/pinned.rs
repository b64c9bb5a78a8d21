/// The kinds of host memory that a device can reach directly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HostMemory {
    /// Transfers from and to it overlap with kernels and with the host's own work.
    #[default]
    PageLocked,
    /// Page-locked, and also usable as a device matrix with no transfer. It needs
    /// `DeviceInfo::maps_host_memory`.
    ZeroCopy,
    /// Page-locked, for uploads only: on CUDA the host reads it very slowly.
    WriteCombined,
}
