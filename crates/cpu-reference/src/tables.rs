//! Tables that follow from an operation's parameters. A stream keeps the recent ones, so a video loop
//! computes each once.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

const KEPT: usize = 16;

type Table = Arc<dyn Any + Send + Sync>;

/// Keys and their tables, the most recently used last.
#[derive(Default)]
pub(crate) struct Tables(Mutex<Vec<(Box<dyn Any + Send>, Table)>>);

impl Tables {
    /// The table of type `T` for `key`, which holds all that it depends on.
    pub(crate) fn get<K: PartialEq + Send + 'static, T: Send + Sync + 'static>(
        &self,
        key: K,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.get_shared(key, || Arc::new(compute()))
    }

    /// [`Self::get`] for a table that is too large for the stack.
    pub(crate) fn get_shared<K: PartialEq + Send + 'static, T: Send + Sync + 'static>(
        &self,
        key: K,
        compute: impl FnOnce() -> Arc<T>,
    ) -> Arc<T> {
        let known =
            self.find(&|other, table| table.is::<T>() && other.downcast_ref() == Some(&key));
        known.and_then(|table| table.downcast().ok()).unwrap_or_else(|| {
            let table = compute();
            self.keep(Box::new(key), table.clone());
            table
        })
    }

    fn find(&self, is_wanted: &dyn Fn(&dyn Any, &dyn Any) -> bool) -> Option<Table> {
        let mut tables = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = tables.iter().rposition(|(key, table)| is_wanted(&**key, &**table))?;
        tables[index..].rotate_left(1);
        tables.last().map(|(_, table)| table.clone())
    }

    fn keep(&self, key: Box<dyn Any + Send>, table: Table) {
        let mut tables = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if tables.len() == KEPT {
            tables.remove(0);
        }
        tables.push((key, table));
    }
}
