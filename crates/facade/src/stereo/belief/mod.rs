mod constant_space;
mod hierarchical;

pub use constant_space::Csbp;
use gpumat_core::{Check, Depth, Layout, MatRef, Pixel, Result, Size};
pub use hierarchical::Bp;

/// Colour costs are never narrower than grey ones, so they bound the scratch memory.
const COLOR_CHANNELS: usize = 3;

fn check_size(check: Check<'_>, argument: &'static str, size: Size) -> Result<Size> {
    if size.width < 3 || size.height < 3 {
        return Err(check.invalid(argument, size, "at least 3x3"));
    }
    Ok(Layout::packed(size, i16::TYPE)?.size())
}

fn check_pair(check: Check<'_>, left: &MatRef, right: &MatRef) -> Result<()> {
    check.typed("left", left.raw(), &[Depth::U8], &[1, 3, 4])?;
    check.exactly("right", right.raw(), check_size(check, "left", left.size())?, left.pixel_type())
}
