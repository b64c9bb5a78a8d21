//! Tables that the host computes from an operation's parameters. A stream keeps the recent ones on
//! the device, so a video loop uploads each once.

use std::sync::Arc;

use bytemuck::Pod;
use gpumat_core::{HostView, Result};
use parking_lot::Mutex;

use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

const MAX_TABLES: usize = 32;

/// Tells tables apart: a name, and every parameter that the contents depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TableKey {
    values: [u64; 8],
    name: &'static str,
}

impl TableKey {
    #[inline]
    pub(crate) fn new<const N: usize>(name: &'static str, parameters: [u64; N]) -> Self {
        const { assert!(N <= 8) };
        let mut values = [0; 8];
        values[..N].copy_from_slice(&parameters);
        Self { values, name }
    }
}

/// The most recently used last.
#[derive(Default)]
pub(crate) struct Tables(Mutex<Vec<(TableKey, Arc<GpuBuffer>)>>);

impl GpuStream {
    /// The table for `key`, which `compute` makes unless the stream still has it.
    pub(crate) fn table<T: Pod>(
        &self,
        key: TableKey,
        compute: impl FnOnce() -> Vec<T>,
    ) -> Result<Arc<GpuBuffer>> {
        let mut tables = self.tables.0.lock();
        if let Some(index) = tables.iter().rposition(|(known, _)| *known == key) {
            tables[index..].rotate_left(1);
            return Ok(tables[tables.len() - 1].1.clone());
        }
        // While the upload's threads run, this one may pick up other work that wants a table.
        drop(tables);
        let table = Arc::new(self.buffer_with(bytemuck::cast_slice(&compute()))?);
        let mut tables = self.tables.0.lock();
        if tables.len() == MAX_TABLES {
            tables.remove(0);
        }
        tables.push((key, table.clone()));
        Ok(table)
    }

    pub(crate) fn buffer_with(&self, bytes: &[u8]) -> Result<GpuBuffer> {
        // Kernels read whole words.
        if !bytes.len().is_multiple_of(4) {
            return self.buffer_with(&[bytes, &[0; 4][bytes.len() % 4..]].concat());
        }
        let buffer = self.buffer(bytes.len())?;
        let row = HostView::from_pixels(bytes, (bytes.len(), 1))?;
        self.upload_rows(row.into_dyn(), buffer.bind_rows(bytes.len()))?;
        Ok(buffer)
    }
}
