//! Semi-global matching. `kernels/stereo/sgm.h` explains the method and the memory's layout.

use gpumat_core::backend::Buffer;
use gpumat_core::stereo::{SgmParams, SgmPaths};
use gpumat_core::{Error, RawMat, Result, Size};
use gpumat_kernels::stereo::{PATH_VARIANTS, SgmCheck, SgmCodes, SgmColumns, SgmInward, SgmRows};

use crate::driver::Limits;
use crate::launch::bind;
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

const LANES: usize = 32;
const LINES_PER_GROUP: usize = SgmColumns::SPEC.group[1] as usize;
/// The steps that a line takes at a time. Half a line and half a slab are multiples of it.
const BATCH: usize = 8;

/// How a problem is laid out on the device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Plan {
    padded: Size,
    /// The labels that one lane holds.
    labels: usize,
    /// Whether the additions of two paths need 16 bits.
    wide: bool,
    /// The axes besides the horizontal one. Each has a volume.
    axes: usize,
    /// The rows of a full slab on each side of the image's middle.
    half_rows: usize,
}

impl Plan {
    pub(super) fn new(params: &SgmParams, size: Size, limits: &Limits) -> Self {
        let padded = [size.width, size.height].map(|side| side.max(1).next_multiple_of(2 * BATCH));
        let wide = 2 * params.p2 > 255;
        let built = PATH_VARIANTS.iter().filter(|it| it[1] == u32::from(wide));
        let labels = (built.map(|it| it[0] as usize))
            .find(|labels| LANES * labels >= params.disparities)
            .expect("the largest variant holds every range");
        let mut plan = Self {
            padded: Size::new(padded[0], padded[1]),
            labels,
            wide,
            axes: if params.paths == SgmPaths::Eight { 3 } else { 1 },
            half_rows: 0,
        };
        // Kernels address a slab with 32 bits.
        let most_bytes = limits.max_buffer_bytes.min(u32::MAX as usize);
        let row_bytes = plan.row_bytes().into_iter().max().unwrap_or(1);
        let most_batches = (most_bytes / row_bytes / (2 * BATCH)).max(1);
        let batches = plan.padded.height / (2 * BATCH);
        plan.half_rows = BATCH * batches.div_ceil(batches.div_ceil(most_batches));
        plan
    }

    fn label_span(&self) -> usize {
        LANES * self.labels
    }

    /// The steps from one horizontal checkpoint to the next, as in `sgm_route.h`.
    fn row_stride(&self) -> usize {
        (16 / self.labels).min(4)
    }

    /// The shifted copies of the right image's codes.
    fn copies(&self) -> usize {
        1 << self.labels.trailing_zeros().min(2)
    }

    /// A lane's share of a pixel in a volume, as in `sgm_route.h`.
    fn lane_bytes(&self) -> usize {
        let bytes = self.labels * if self.wide { 2 } else { 1 };
        if bytes <= 2 { 2 } else { bytes.next_multiple_of(4) }
    }

    fn right_width(&self) -> usize {
        self.padded.width + self.label_span()
    }

    /// What one row takes in each buffer of a [`Slab`], in the order of its fields.
    fn row_bytes(&self) -> [usize; 6] {
        let (width, span) = (self.padded.width, self.label_span());
        let volume = width * LANES * self.lane_bytes();
        let volumes = self.axes * volume + volume / self.row_stride();
        [
            4 * width,
            4 * self.copies() * self.right_width(),
            volumes,
            4 * span,
            4 * width,
            4 * (width + 2 * span),
        ]
    }

    fn column_end_bytes(&self) -> usize {
        4 * self.axes * self.padded.width * self.label_span()
    }

    pub(super) fn scratch_bytes(&self) -> u64 {
        let row_bytes = self.row_bytes().iter().sum::<usize>() as u64;
        row_bytes
            .saturating_mul(self.padded.height as u64)
            .saturating_add(self.column_end_bytes() as u64)
    }
}

/// A band of rows above the image's middle together with its mirror image below.
struct Slab {
    first_row: u32,
    half_rows: u32,
    left_codes: GpuBuffer,
    right_codes: GpuBuffer,
    volumes: GpuBuffer,
    /// The costs at which the horizontal paths reached the middle.
    row_ends: GpuBuffer,
    winners: GpuBuffer,
    right_winners: GpuBuffer,
}

pub(super) struct Memory {
    plan: Plan,
    /// From the image's top and bottom edge to its middle.
    slabs: Vec<Slab>,
    /// The costs at which the other paths left the previous slab.
    column_ends: GpuBuffer,
}

impl Memory {
    fn new(stream: &GpuStream, plan: Plan) -> Result<Self> {
        let info = &stream.device.info;
        let bytes = plan.scratch_bytes();
        if info.total_memory.is_some_and(|total| bytes > total) {
            return Err(Error::OutOfMemory { place: info.to_string(), bytes });
        }
        let middle = plan.padded.height / 2;
        let slab = |first_row: usize| {
            let half_rows = plan.half_rows.min(middle - first_row);
            let [left_codes, right_codes, volumes, row_ends, winners, right_winners] =
                plan.row_bytes().map(|bytes| 2 * half_rows * bytes);
            Ok(Slab {
                first_row: first_row as u32,
                half_rows: half_rows as u32,
                volumes: stream.buffer(volumes)?,
                left_codes: stream.buffer(left_codes)?,
                right_codes: stream.buffer(right_codes)?,
                row_ends: stream.buffer(row_ends)?,
                winners: stream.buffer(winners)?,
                right_winners: stream.buffer(right_winners)?,
            })
        };
        let slabs = (0..middle).step_by(plan.half_rows).map(slab).collect::<Result<Vec<_>>>()?;
        if slabs.iter().any(|slab| slab.volumes.bytes() > u32::MAX as usize) {
            let reason = format!("cannot match rows of {} pixels", plan.padded.width);
            return Err(Error::Unsupported { operation: "sgm", device: info.to_string(), reason });
        }
        Ok(Self { plan, slabs, column_ends: stream.buffer(plan.column_end_bytes())? })
    }
}

pub(super) fn run(
    stream: &GpuStream,
    params: &SgmParams,
    left: &RawMat,
    right: &RawMat,
    dst: &mut RawMat,
    kept: &mut Option<Memory>,
) -> Result<()> {
    let plan = Plan::new(params, left.size(), &stream.device.limits);
    let memory = match kept.take().filter(|memory| memory.plan == plan) {
        Some(memory) => kept.insert(memory),
        None => kept.insert(Memory::new(stream, plan)?),
    };
    let frame = Frame { stream, params, plan, left, column_ends: &memory.column_ends };
    for slab in &memory.slabs {
        frame.codes(slab, right)?;
        frame.inward(slab)?;
    }
    for slab in memory.slabs.iter().rev() {
        frame.columns(slab)?;
        frame.rows(slab)?;
    }
    memory.slabs.iter().try_for_each(|slab| frame.check(slab, dst))
}

/// What the passes over one pair share.
struct Frame<'a> {
    stream: &'a GpuStream,
    params: &'a SgmParams,
    plan: Plan,
    left: &'a RawMat,
    column_ends: &'a GpuBuffer,
}

impl Frame<'_> {
    /// The sizes that every kernel takes: see `Slab` in `sgm.h`.
    fn shape(&self, slab: &Slab) -> [u32; 6] {
        let (image, padded) = (self.left.size(), self.plan.padded);
        let [a, b, c, d] =
            [image.width, image.height, padded.width, padded.height].map(|it| it as u32);
        [a, b, c, d, slab.first_row, slab.half_rows]
    }

    /// What the paths' costs depend on: see `Matching` in `sgm_route.h`.
    fn matching(&self) -> [i32; 6] {
        let (params, depth) = (self.params, self.left.depth());
        let [p1, p2, level_shift] =
            [params.p1, params.p2, params.level_shift(depth)].map(|it| it as i32);
        [params.min_disparity, params.disparities as i32, p1, p2, depth.bytes() as i32, level_shift]
    }

    fn codes(&self, slab: &Slab, right: &RawMat) -> Result<()> {
        let kernel = SgmCodes {
            left: bind(self.left),
            right: bind(right),
            left_codes: slab.left_codes.bind(),
            right_codes: slab.right_codes.bind(),
            value_bytes: right.depth().bytes() as u32,
            shape: self.shape(slab),
            level_shift: self.params.level_shift(right.depth()),
            right_start: 1 - self.plan.label_span() as i32 - self.params.min_disparity,
            right_width: self.plan.right_width() as u32,
            copies: self.plan.copies() as u32,
        };
        self.stream.launch(kernel, [self.plan.right_width(), 2 * slab.half_rows as usize / BATCH])
    }

    fn column_groups(&self) -> usize {
        self.plan.axes * self.plan.padded.width / LINES_PER_GROUP
    }

    fn inward(&self, slab: &Slab) -> Result<()> {
        let kernel = SgmInward {
            left: bind(self.left),
            left_codes: slab.left_codes.bind(),
            right_codes: slab.right_codes.bind(),
            volumes: slab.volumes.bind(),
            row_ends: slab.row_ends.bind(),
            column_ends: self.column_ends.bind(),
            labels: self.plan.labels as u32,
            wide: self.plan.wide.into(),
            axes: self.plan.axes as u32,
            shape: self.shape(slab),
            matching: self.matching(),
        };
        let row_groups = 2 * slab.half_rows as usize / LINES_PER_GROUP;
        self.stream.launch_groups(kernel, [row_groups + self.column_groups(), 1])
    }

    fn columns(&self, slab: &Slab) -> Result<()> {
        let kernel = SgmColumns {
            left: bind(self.left),
            left_codes: slab.left_codes.bind(),
            right_codes: slab.right_codes.bind(),
            volumes: slab.volumes.bind(),
            column_ends: self.column_ends.bind(),
            labels: self.plan.labels as u32,
            wide: self.plan.wide.into(),
            axes: self.plan.axes as u32,
            shape: self.shape(slab),
            matching: self.matching(),
        };
        self.stream.launch_groups(kernel, [self.column_groups(), 1])
    }

    fn rows(&self, slab: &Slab) -> Result<()> {
        let kernel = SgmRows {
            left: bind(self.left),
            left_codes: slab.left_codes.bind(),
            right_codes: slab.right_codes.bind(),
            volumes: slab.volumes.bind(),
            row_ends: slab.row_ends.bind(),
            winners: slab.winners.bind(),
            right_winners: slab.right_winners.bind(),
            labels: self.plan.labels as u32,
            wide: self.plan.wide.into(),
            axes: self.plan.axes as u32,
            shape: self.shape(slab),
            matching: self.matching(),
            uniqueness: self.params.uniqueness,
        };
        self.stream.launch_groups(kernel, [self.image_rows(slab), 1])
    }

    /// The slab's rows that are not padding.
    fn image_rows(&self, slab: &Slab) -> usize {
        let (first, half) = (slab.first_row as usize, slab.half_rows as usize);
        let inside = |start: usize| self.left.height().saturating_sub(start).min(half);
        inside(first) + inside(self.plan.padded.height - first - half)
    }

    fn check(&self, slab: &Slab, dst: &mut RawMat) -> Result<()> {
        let kernel = SgmCheck {
            winners: slab.winners.bind(),
            right_winners: slab.right_winners.bind(),
            dst: bind(dst),
            shape: self.shape(slab),
            label_span: self.plan.label_span() as u32,
            min_disparity: self.params.min_disparity,
            tolerance: self.params.left_right_tolerance.map_or(-1, |pixels| pixels.min(512) as i32),
        };
        self.stream.launch(kernel, [dst.width().div_ceil(4), self.image_rows(slab)])
    }
}
