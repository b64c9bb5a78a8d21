//! Jobs that are too large for an oracle. Their inputs repeat, so the result is that of a small job
//! with its middle repeated.

use std::cell::OnceCell;
use std::ops::Range;

use gpumat::{Border, HostMat, Margins, Mat, Rect, Result, Size, Stream};
use gpumat_tests::oracle::matrix::{build, pixel};

use super::operation::Operation;

/// Its factor of 11 shows an index that has wrapped at any power of two.
const PERIOD: usize = 44;
/// The small and the large job differ by multiples of this, which keeps halves and pyramids in step.
const STEP: usize = 2 * PERIOD;

pub struct Tiled {
    size: Size,
    small: Size,
    operands: Vec<HostMat>,
    /// A job that is refused needs none.
    expected: OnceCell<Vec<HostMat>>,
}

impl Tiled {
    pub fn new(operation: &Operation, size: Size) -> Self {
        let shrink = |side: usize, repeats: bool| match repeats && side >= 4 * STEP {
            true => (3 * STEP + side % STEP, PERIOD),
            false => (side, usize::MAX),
        };
        let (width, across) = shrink(size.width, operation.repeats[0]);
        let (height, down) = shrink(size.height, operation.repeats[1]);
        let small = Size::new(width, height);
        let operands = operation.repeating_operands(small, Size::new(across, down), 1);
        Self { size, small, operands, expected: OnceCell::new() }
    }

    /// The operands of the large job, of which only the outputs are kept.
    pub fn start(&self, operation: &mut Operation, stream: &Stream) -> Result<Vec<Mat>> {
        let mut mats = Vec::new();
        for (operand, small) in operation.operands.iter().zip(&self.operands) {
            let large = (operand.size)(self.size);
            let whole = |small: usize, large| if small == large { small } else { PERIOD };
            let (width, height) =
                (whole(small.width(), large.width), whole(small.height(), large.height));
            let tile = stream.upload(&small.view(Rect::new(0, 0, width, height))?)?;
            let (right, bottom) = (large.width - width, large.height - height);
            let by = Margins { right, bottom, ..Margins::all(0) };
            mats.push(stream.pad(&tile, by, Border::Wrap)?);
        }
        operation.call(stream, mats.iter_mut().map(|it| &mut **it))?;
        Ok(mats.split_off(operation.inputs))
    }

    /// Judges these rows of output number `index`.
    pub fn judge(
        &self,
        operation: &mut Operation,
        stream: &Stream,
        (index, output): (usize, &Mat),
        rows: Range<usize>,
    ) {
        let expected = self.expected.get_or_init(|| operation.expected(&self.operands));
        let (operand, small) = (operation.operands[operation.inputs + index], &expected[index]);
        let next = (operand.size)(Size::new(self.small.width + STEP, self.small.height + STEP));
        let across = [small.width(), next.width, output.width(), operand.parts[0]];
        let down = [small.height(), next.height, output.height(), operand.parts[1]];
        let columns: Vec<_> = (0..output.width()).map(|x| place_in_small(x, across)).collect();
        let lines: Vec<_> = rows.clone().map(|y| place_in_small(y, down)).collect();
        let size = Size::new(columns.len(), lines.len());
        let expected = build(size, small.pixel_type(), |x, y| pixel(small, columns[x], lines[y]));
        let found = stream.download(&output.rows(rows.clone()).unwrap()).unwrap();
        operation.judge(&found, &expected, format_args!("{}, rows {rows:?}", self.size));
    }
}

/// The place along one side of the small output that holds the same as `at` in the large one.
/// `next` is that side in a job that is one step larger than the small one.
fn place_in_small(at: usize, [small, next, large, parts]: [usize; 4]) -> usize {
    if small == large {
        return at;
    }
    let (period, surplus) = ((next - small) / parts, (large - small) / parts);
    let part = at * parts / large;
    let past_middle = at.saturating_sub(part * large / parts + small / parts / 3);
    at - part * surplus - (past_middle / period * period).min(surplus)
}
