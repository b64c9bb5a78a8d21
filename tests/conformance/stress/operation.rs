//! An operation, described well enough for any stress to run it and to judge its result.

use std::cell::Cell;
use std::fmt::Display;
use std::ops::RangeInclusive;

use gpumat::{Depth, Device, HostMat, Mat, MatRef, PixelType, Result, Size, Stream};
use gpumat_tests::assert_same;
use gpumat_tests::oracle::matrix::numbers;

use super::content::Content;

/// An entry of the table.
pub type Entry = fn(&Turn) -> Operation;

/// Chooses among the types and parameters of an entry.
pub struct Turn {
    index: usize,
    choices: Cell<usize>,
}

impl Turn {
    pub fn pick<T: Copy, const N: usize>(&self, choices: [T; N]) -> T {
        self.choices.set(self.choices.get().max(N));
        choices[self.index % N]
    }
}

/// The entry with its choices number `index`.
pub fn variant(entry: Entry, index: usize) -> Operation {
    entry(&Turn { index, choices: Cell::new(1) })
}

/// Enough variants for every choice to occur.
pub fn variants(entry: Entry) -> impl Iterator<Item = Operation> {
    let turn = Turn { index: 0, choices: Cell::new(1) };
    entry(&turn);
    (0..turn.choices.get()).map(move |index| variant(entry, index))
}

/// An input, or an output and what it holds before the call.
#[derive(Clone, Copy)]
pub struct Operand {
    pub pixel_type: PixelType,
    pub content: Content,
    /// Its size for each size of the job.
    pub size: fn(Size) -> Size,
    /// The equal parts, across and down, in each of which a result repeats by itself.
    pub parts: [usize; 2],
}

/// An operand of the job's size that holds any bits.
pub fn mat(depth: Depth, channels: usize) -> Operand {
    let pixel_type = PixelType::new(depth, channels).unwrap();
    Operand { pixel_type, content: Content::Bits, size: |size| size, parts: [1, 1] }
}

impl Operand {
    pub fn of(self, content: Content) -> Self {
        Self { content, ..self }
    }

    pub fn sized(self, size: fn(Size) -> Size) -> Self {
        Self { size, ..self }
    }

    pub fn in_parts(self, parts: [usize; 2]) -> Self {
        Self { parts, ..self }
    }
}

type Run = dyn FnMut(&Stream, &[&MatRef], &mut [&mut MatRef]) -> Result<()>;
type Oracle = dyn Fn(&[HostMat]) -> Vec<HostMat>;

pub struct Operation {
    /// The inputs, and then the outputs.
    pub operands: Vec<Operand>,
    pub inputs: usize,
    /// It owns the operation's matcher or plan.
    run: Box<Run>,
    oracle: Option<Box<Oracle>>,
    /// As a share of the largest value. With none, every bit must be right.
    tolerance: Option<f64>,
    /// Other widths and heights must be refused.
    pub sides: RangeInclusive<usize>,
    /// Whether inputs that repeat across, and down, give outputs that do.
    pub repeats: [bool; 2],
    /// About the bytes per pixel of its largest scratch buffer, on a GPU and on the CPU.
    pub scratch: [usize; 2],
}

impl Operation {
    pub fn new(
        inputs: &[Operand],
        outputs: &[Operand],
        run: impl FnMut(&Stream, &[&MatRef], &mut [&mut MatRef]) -> Result<()> + 'static,
    ) -> Self {
        Self {
            operands: [inputs, outputs].concat(),
            inputs: inputs.len(),
            run: Box::new(run),
            oracle: None,
            tolerance: None,
            sides: 1..=usize::MAX,
            repeats: [true; 2],
            scratch: [0; 2],
        }
    }

    /// Gives the outputs from all operands. An operation with no oracle is held to the CPU backend.
    pub fn oracle<T: IntoIterator<Item = HostMat>>(
        self,
        oracle: impl Fn(&[HostMat]) -> T + 'static,
    ) -> Self {
        Self { oracle: Some(Box::new(move |all| oracle(all).into_iter().collect())), ..self }
    }

    pub fn within(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    pub fn with_sides(self, sides: RangeInclusive<usize>) -> Self {
        Self { sides, ..self }
    }

    pub fn repeating(self, repeats: [bool; 2]) -> Self {
        Self { repeats, ..self }
    }

    pub fn with_scratch(self, on_gpu: usize, on_cpu: usize) -> Self {
        Self { scratch: [on_gpu, on_cpu], ..self }
    }

    pub fn takes(&self, size: Size) -> bool {
        self.sides.contains(&size.width) && self.sides.contains(&size.height)
    }

    /// The operands of a job, repeating after `period`.
    pub fn repeating_operands(&self, size: Size, period: Size, seed: usize) -> Vec<HostMat> {
        let generate = |(index, it): (usize, &Operand)| {
            it.content.generate((it.size)(size), it.pixel_type, period, [seed, index])
        };
        self.operands.iter().enumerate().map(generate).collect()
    }

    pub fn random_operands(&self, size: Size, seed: usize) -> Vec<HostMat> {
        self.repeating_operands(size, Size::new(usize::MAX, usize::MAX), seed)
    }

    pub fn call<'a>(
        &mut self,
        stream: &Stream,
        operands: impl IntoIterator<Item = &'a mut MatRef>,
    ) -> Result<()> {
        let mut operands: Vec<_> = operands.into_iter().collect();
        let (inputs, outputs) = operands.split_at_mut(self.inputs);
        (self.run)(stream, &Vec::from_iter(inputs.iter().map(|it| &**it)), outputs)
    }

    /// Uploads the operands and queues the operation. It gives the outputs, and drops the inputs.
    pub fn start(&mut self, stream: &Stream, operands: &[HostMat]) -> Result<Vec<Mat>> {
        let mut mats = operands.iter().map(|it| stream.upload(it)).collect::<Result<Vec<_>>>()?;
        self.call(stream, mats.iter_mut().map(|it| &mut **it))?;
        Ok(mats.split_off(self.inputs))
    }

    /// What the outputs must become.
    pub fn expected(&mut self, operands: &[HostMat]) -> Vec<HostMat> {
        if let Some(oracle) = &self.oracle {
            return oracle(operands);
        }
        let stream = Device::cpu().stream().unwrap();
        let outputs = self.start(&stream, operands).unwrap();
        outputs.iter().map(|output| stream.download(output).unwrap()).collect()
    }

    /// With a tolerance, any value that is not finite stands for any other.
    #[track_caller]
    pub fn judge(&self, found: &HostMat, expected: &HostMat, case: impl Display) {
        let Some(tolerance) = self.tolerance else { return assert_same(found, expected, case) };
        assert_eq!(found.layout(), expected.layout(), "{case}");
        let expected = numbers(expected);
        let finite = expected.iter().filter(|value| value.is_finite());
        let slack = tolerance * finite.fold(1.0, |largest, value| value.abs().max(largest));
        for (index, (is, should_be)) in numbers(found).into_iter().zip(expected).enumerate() {
            let (pixel, width) = (index / found.channels(), found.width());
            assert!(
                (is - should_be).abs() <= slack || !is.is_finite() && !should_be.is_finite(),
                "{case}: ({}, {}) of {found:?} has {is}, not {should_be}",
                pixel % width,
                pixel / width
            );
        }
    }

    /// Downloads the outputs of [`Self::start`], and judges them.
    #[track_caller]
    pub fn finish(&self, stream: &Stream, outputs: &[Mat], expected: &[HostMat], case: &str) {
        assert_eq!(outputs.len(), expected.len());
        for (output, expected) in outputs.iter().zip(expected) {
            self.judge(&stream.download(output).unwrap(), expected, case);
        }
    }
}
