//! Decoding and encoding several files at once.

use std::panic::resume_unwind;
use std::thread::{self, Builder};

use anyhow::{Context, Result};
use gpumat_io::Outputs;

/// Calls `work` with each item on a thread of its own. The error is that of the first item to have one.
///
/// These threads may wait for a device, which rayon's must not: the CPU backend runs on them.
pub fn side_by_side<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut items = items.into_iter();
    let first = items.next();
    thread::scope(|scope| {
        let others = items.map(|item| Builder::new().spawn_scoped(scope, || work(item)));
        let others = others.collect::<Result<Vec<_>, _>>().context("cannot start a thread")?;
        let others = others.into_iter().map(|it| it.join().unwrap_or_else(|it| resume_unwind(it)));
        first.map(&work).into_iter().chain(others).collect()
    })
}

/// Calls `write` to add each item's file. They appear together or not at all.
pub fn write_side_by_side<T: Send>(
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Outputs, T) -> Result<()> + Sync,
) -> Result<()> {
    let parts = side_by_side(items, |item| {
        let mut part = Outputs::new();
        write(&mut part, item).map(|()| part)
    })?;
    let mut outputs = Outputs::new();
    parts.into_iter().try_for_each(|part| outputs.append(part))?;
    Ok(outputs.commit()?)
}
