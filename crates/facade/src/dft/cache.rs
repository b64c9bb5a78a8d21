use std::sync::Arc;

use gpumat_core::Result;
use gpumat_core::dft::{Plan, Transform};
use parking_lot::Mutex;

const MAX_PLANS: usize = 16;

/// Planning can take seconds. It holds only its own slot, so threads that want the same plan wait for
/// it and no others do.
type Slot = Mutex<Option<Arc<dyn Plan>>>;

/// A device's plans, the most recently used last.
#[derive(Default)]
pub(crate) struct PlanCache(Mutex<Vec<(Transform, Arc<Slot>)>>);

impl PlanCache {
    pub(super) fn get(
        &self,
        transform: &Transform,
        make: impl FnOnce() -> Result<Arc<dyn Plan>>,
    ) -> Result<Arc<dyn Plan>> {
        let mut slots = self.0.lock();
        let known = slots.iter().rposition(|(known, _)| known == transform);
        let slot = known.map(|index| slots.remove(index).1).unwrap_or_default();
        let oldest = (slots.len() == MAX_PLANS).then(|| slots.remove(0));
        slots.push((*transform, slot.clone()));
        // Dropping a plan can wait for its work, which must not hold up other threads.
        drop(slots);
        drop(oldest);

        let mut slot = slot.lock();
        match &*slot {
            Some(plan) => Ok(plan.clone()),
            None => Ok(slot.insert(make()?).clone()),
        }
    }

    pub(crate) fn clear(&self) {
        let slots = std::mem::take(&mut *self.0.lock());
        drop(slots);
    }
}
