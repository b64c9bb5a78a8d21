use std::sync::Arc;
use std::time::{Duration, Instant};

use fearless_simd::Level;
use gpumat_core::backend::{Backend, BackendEvent, BackendStream, Buffer};
use gpumat_core::interop::{Erased, unerase};
use gpumat_core::stereo::Matching;
use gpumat_core::{
    BackendKind, DeviceClass, DeviceInfo, Dyn, HostMemory, HostView, HostViewMut, Layout,
    MemoryInfo, RawMat, Result, Size,
};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::matrix::copy_rows;
use crate::memory::{self, CpuBuffer, Pool, system_memory};
use crate::rows::{Rows, RowsMut};
use crate::tables::Tables;

/// The host's processor as a device. It computes on the rayon thread pool of the calling thread.
pub struct CpuBackend {
    pool: Arc<Pool>,
}

impl CpuBackend {
    /// Describes the processor.
    pub fn describe() -> DeviceInfo {
        let wanted = RefreshKind::nothing()
            .with_cpu(CpuRefreshKind::nothing())
            .with_memory(MemoryRefreshKind::nothing().with_ram());
        let system = System::new_with_specifics(wanted);
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim());
        DeviceInfo {
            backend: BackendKind::Cpu,
            index: 0,
            name: brand.filter(|brand| !brand.is_empty()).unwrap_or("CPU").into(),
            class: DeviceClass::Cpu,
            compute_capability: None,
            multiprocessors: std::thread::available_parallelism().ok().map(usize::from),
            total_memory: Some(system.total_memory()).filter(|&bytes| bytes > 0),
            maps_host_memory: true,
            has_f64: true,
        }
    }

    /// Opens it, which cannot fail.
    pub fn open() -> Self {
        Self::new(Self::describe())
    }

    /// Opens it as `info` describes it, so it takes no more memory than that states.
    pub fn new(info: DeviceInfo) -> Self {
        Self { pool: Arc::new(Pool::new(Arc::new(info))) }
    }

    pub(crate) fn stream_at(&self, simd: Level) -> CpuStream {
        CpuStream { pool: self.pool.clone(), simd, tables: Tables::default() }
    }
}

impl Backend for CpuBackend {
    fn info(&self) -> &Arc<DeviceInfo> {
        self.pool.device()
    }

    fn memory(&self) -> Result<MemoryInfo> {
        let (used, pooled) = self.pool.used_and_pooled();
        Ok(MemoryInfo { free: system_memory(), total: self.info().total_memory, used, pooled })
    }

    fn release_pooled_memory(&self) {
        self.pool.release();
    }

    fn scratch_bytes(&self, matching: Matching<'_>, size: Size) -> u64 {
        crate::stereo::scratch_bytes(Level::new(), matching, size) as u64
    }

    fn stream(self: Arc<Self>) -> Result<Box<dyn BackendStream>> {
        Ok(Box::new(self.stream_at(Level::new())))
    }

    fn allocate_pinned(self: Arc<Self>, bytes: usize, _: HostMemory) -> Result<Box<dyn Buffer>> {
        let mut buffer = self.pool.allocate(bytes)?;
        buffer.bytes_mut().fill(0);
        Ok(Box::new(buffer))
    }

    fn pinned_bytes<'a>(&self, mat: &'a RawMat) -> Result<&'a [u8]> {
        Ok(memory::pinned_bytes(mat))
    }

    fn pinned_bytes_mut<'a>(&self, mat: &'a mut RawMat) -> Result<&'a mut [u8]> {
        Ok(memory::pinned_bytes_mut(mat))
    }

    fn native_memory(&self, mat: &RawMat) -> Erased {
        Box::new(mat.buffer::<CpuBuffer>().start())
    }

    #[allow(unsafe_code, reason = "the caller vouches for foreign memory")]
    unsafe fn wrap(self: Arc<Self>, memory: Erased) -> Result<(Box<dyn Buffer>, usize)> {
        // SAFETY: the caller vouches for it.
        let (buffer, offset) = unsafe { self.pool.wrap(unerase(memory)) }?;
        Ok((Box::new(buffer), offset))
    }
}

pub(crate) struct CpuStream {
    pool: Arc<Pool>,
    pub(crate) simd: Level,
    pub(crate) tables: Tables,
}

impl CpuStream {
    /// Scratch memory from the pool.
    pub(crate) fn buffer(&self, bytes: usize) -> Result<CpuBuffer> {
        self.pool.allocate(bytes)
    }
}

impl BackendStream for CpuStream {
    fn allocate(&self, layout: &Layout) -> Result<Box<dyn Buffer>> {
        Ok(Box::new(self.pool.allocate(layout.pitch() * layout.height())?))
    }

    fn upload(&self, src: HostView<'_, Dyn>, dst: &mut RawMat) -> Result<()> {
        copy_rows(Rows::of_host(src), RowsMut::of(dst));
        Ok(())
    }

    fn download(&self, src: &RawMat, dst: HostViewMut<'_, Dyn>) -> Result<()> {
        copy_rows(Rows::of(src), RowsMut::of_host(dst));
        Ok(())
    }

    fn upload_pinned(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        copy_rows(Rows::of(src), RowsMut::of(dst));
        Ok(())
    }

    fn download_pinned(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        self.upload_pinned(src, dst)
    }

    fn lend(&self, _: &[&RawMat], _: &[&RawMat], work: Box<dyn FnOnce(Erased) + '_>) -> Result<()> {
        work(Box::new(()));
        Ok(())
    }

    fn record(&self) -> Result<Box<dyn BackendEvent>> {
        Ok(Box::new(CpuEvent(Instant::now())))
    }

    fn wait_for(&self, _: &dyn BackendEvent) -> Result<()> {
        Ok(())
    }

    fn is_done(&self) -> Result<bool> {
        Ok(true)
    }

    fn wait(&self) -> Result<()> {
        Ok(())
    }
}

struct CpuEvent(Instant);

impl BackendEvent for CpuEvent {
    fn is_done(&self) -> Result<bool> {
        Ok(true)
    }

    fn wait(&self) -> Result<()> {
        Ok(())
    }

    fn elapsed_since(&self, earlier: &dyn BackendEvent) -> Result<Option<Duration>> {
        Ok(Some(self.0.saturating_duration_since(earlier.get::<Self>().0)))
    }
}
