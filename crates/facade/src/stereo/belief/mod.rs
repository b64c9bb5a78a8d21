mod constant_space;
mod hierarchical;

pub use constant_space::Csbp;
pub use hierarchical::Bp;

/// Colour costs are never narrower than grey ones, so they bound the scratch memory.
const COLOR_CHANNELS: usize = 3;
/// The outermost ring copies the pixels inside it, so there must be one.
const LEAST_SIDE: usize = 3;
