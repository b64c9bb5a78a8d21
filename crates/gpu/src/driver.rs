//! What a GPU API must offer. A driver knows no operation: it allocates, copies, launches a module,
//! and records and awaits events. The layer above keeps memory alive and orders its uses.

use std::any::Any;

use gpumat_core::backend::BackendEvent;
use gpumat_core::interop::Erased;
use gpumat_core::{DeviceInfo, HostMemory, Result};
pub use gpumat_kernels::Module;

pub use crate::dft::vendor::{FftNeeds, FftRequest, VendorFft};

/// A GPU API, whose library may be missing.
pub trait Platform: Sync {
    /// Its devices, of which there is at least one, or an error that says what to install.
    fn devices(&self) -> Result<Vec<DeviceInfo>>;

    /// Opens one of them.
    fn open(&self, info: &DeviceInfo) -> Result<Box<dyn Driver>>;
}

/// An open device.
pub trait Driver: Any + Send + Sync {
    /// What it can do.
    fn limits(&self) -> Limits;

    /// The bytes that no process has allocated, if it can tell.
    fn free_memory(&self) -> Result<Option<u64>>;

    /// Allocates a non-zero multiple of 16 bytes, aligned to 16. `None` means that there is too little.
    fn allocate(&self, bytes: usize) -> Result<Option<Handle>>;

    /// [`Self::allocate`] for host memory. Kernels take the zero-copy kind as a buffer.
    fn allocate_host(&self, bytes: usize, kind: HostMemory) -> Result<Option<Handle>>;

    /// The start of host memory, aligned to 8.
    fn host_start(&self, memory: &Handle) -> Result<*mut u8>;

    /// A buffer as its API's `NativeApi::Memory`.
    fn native_memory(&self, buffer: &Handle) -> Erased;

    /// A buffer over the user's `NativeApi::Memory`.
    ///
    /// # Safety
    /// The memory must outlive the buffer.
    #[allow(unsafe_code, reason = "the caller vouches for foreign memory")]
    unsafe fn wrap(&self, memory: Erased) -> Result<Foreign>;

    /// Compiles a module.
    fn load(&self, module: Module) -> Result<Handle>;

    /// Plans a Fourier transform with the vendor's library, if there is one that takes it.
    fn plan_fft(&self, _request: &FftRequest) -> Result<Option<Box<dyn VendorFft>>> {
        Ok(None)
    }

    /// Opens an in-order queue.
    fn queue(&self) -> Result<Box<dyn Queue>>;
}

/// What a device can do.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The largest buffer that a kernel can be given.
    pub max_buffer_bytes: usize,
    /// The most groups of one launch, along x and y.
    pub max_groups: [u32; 2],
    /// The memory that a group of gpumat's kernels can count on: 16 or 32 KiB.
    pub group_bytes: usize,
    /// The fewest bytes that pay for a transfer and an event of their own.
    pub transfer_bytes: usize,
    /// The most rounds of all of one thread's loops together, if the device silently ends them there.
    pub max_loop_rounds: Option<usize>,
}

impl Limits {
    /// The launches that cover a grid of groups: the first group of each, and its groups.
    #[inline]
    pub fn split_grid(&self, [x, y]: [u32; 2]) -> impl Iterator<Item = ([u32; 2], [u32; 2])> {
        let [max_x, max_y] = self.max_groups;
        (0..y).step_by(max_y as usize).flat_map(move |top| {
            let part = move |left| ([left, top], [max_x.min(x - left), max_y.min(y - top)]);
            (0..x).step_by(max_x as usize).map(part)
        })
    }
}

/// An in-order queue of work. Several threads may use it at once.
pub trait Queue: Any + Send + Sync {
    /// Queues a kernel.
    fn launch(&self, launch: &Launch<'_>) -> Result<()>;

    /// Queues a copy from host memory.
    fn start_upload(&self, src: PinnedRows<'_>, dst: DeviceRows<'_>) -> Result<()>;

    /// Queues a copy to host memory.
    fn start_download(&self, src: DeviceRows<'_>, dst: PinnedRows<'_>) -> Result<()>;

    /// Gives `work` the queue as its API's `NativeApi::Stream`. What `work` queues is in order too.
    fn lend(&self, work: Box<dyn FnOnce(Erased) + '_>) -> Result<()>;

    /// An event that happens when the work queued so far is done, with no further call needed. Only a
    /// `timed` one needs to know when.
    fn record(&self, timed: bool) -> Result<Box<dyn BackendEvent>>;

    /// Holds back later work until an event of this device has happened.
    fn wait_for(&self, event: &dyn BackendEvent) -> Result<()>;

    /// Blocks until all queued work is done.
    fn finish(&self) -> Result<()>;
}

/// A buffer over the user's memory. Dropping the handle does not free that.
pub struct Foreign {
    /// The buffer, which starts at an address aligned to 16.
    pub handle: Handle,
    /// Where in it the user's memory starts.
    pub offset: usize,
    /// Its size, if the driver can tell.
    pub bytes: Option<usize>,
}

/// A buffer or a loaded module, as the driver's own type. Dropping it frees it.
pub struct Handle(Box<dyn Any + Send + Sync>);

impl Handle {
    /// Wraps a driver's object.
    pub fn new(object: impl Any + Send + Sync) -> Self {
        Self(Box::new(object))
    }

    /// The driver's object.
    ///
    /// # Panics
    /// If it is another driver's, which the check of device identity rules out.
    #[inline]
    pub fn get<T: Any>(&self) -> &T {
        self.0.downcast_ref().expect("a driver is given only its own handles")
    }
}

/// One launch, within [`Limits::max_groups`].
pub struct Launch<'a> {
    /// The kernel and its interface.
    pub module: Module,
    /// What [`Driver::load`] made of it.
    pub loaded: &'a Handle,
    /// The groups along x and y, neither of them 0.
    pub groups: [u32; 2],
    /// Whole buffers, in the order of the interface. One can appear several times.
    pub buffers: &'a [&'a Handle],
    /// The parameter block, which holds each buffer's offset and pitch.
    pub block: &'a [u8],
}

/// The device's side of a transfer. The host's side gives the rows' length and count.
#[derive(Clone, Copy)]
pub struct DeviceRows<'a> {
    /// The buffer.
    pub buffer: &'a Handle,
    /// The bytes before the first row.
    pub offset: usize,
    /// The bytes from one row to the next.
    pub pitch: usize,
}

/// The host's side of a transfer, which is not empty.
#[derive(Clone, Copy)]
pub struct PinnedRows<'a> {
    /// From [`Driver::allocate_host`].
    pub memory: &'a Handle,
    /// The bytes before the first row.
    pub offset: usize,
    /// The bytes from one row to the next.
    pub pitch: usize,
    /// The bytes of one row.
    pub row_bytes: usize,
    /// The number of rows.
    pub rows: usize,
}
