//! One thing to time, and the input that it runs on.

use std::fmt::{self, Display};

use anyhow::Result;
use gpumat::{Depth, PixelType, Size};

use super::timing::{Bench, Timing};

/// The image that a case starts from.
#[derive(Clone, Copy)]
pub struct Input {
    pub size: Size,
    pub pixel_type: PixelType,
    /// Whether the case's matrices are views that start at odd columns of wider ones.
    pub view: bool,
}

impl Input {
    pub fn new(size: Size, pixel_type: PixelType) -> Self {
        Self { size, pixel_type, view: false }
    }

    pub fn bytes(self) -> usize {
        self.size.area() * self.pixel_type.bytes()
    }

    /// The size and type, for an output like it.
    pub fn shape(self) -> (Size, PixelType) {
        (self.size, self.pixel_type)
    }
}

/// The type with this depth and channel count.
pub fn pixel(depth: Depth, channels: usize) -> PixelType {
    PixelType::new(depth, channels).expect("the cases have few channels")
}

type Run = dyn Fn(&Bench<'_>) -> Result<Timing>;

pub struct Case {
    pub name: String,
    pub size: String,
    pub types: String,
    pub input: Input,
    /// What one call reads plus what it writes.
    pub bytes: usize,
    /// The count of steps in one call, where they bound its time and the bytes do not.
    pub work: Option<f64>,
    /// In a sweep, the index of the tuned case that this one varies.
    pub neighbour: Option<usize>,
    pub run: Box<Run>,
}

impl Case {
    /// `run` prepares the inputs and ends in [`Bench::time`] or [`Bench::time_on`].
    pub fn new(
        name: impl Display,
        input: Input,
        bytes: usize,
        run: impl Fn(&Bench<'_>) -> Result<Timing> + 'static,
    ) -> Self {
        let (size, types) = (input.size.to_string(), input.pixel_type.to_string());
        let (name, run) = (name.to_string(), Box::new(run));
        Self { name, size, types, input, bytes, work: None, neighbour: None, run }
    }

    /// Appends to the size's label.
    pub fn size_suffix(self, suffix: impl Display) -> Self {
        Self { size: format!("{}{suffix}", self.size), ..self }
    }

    /// Appends to the type's label.
    pub fn type_suffix(self, suffix: impl Display) -> Self {
        Self { types: format!("{}{suffix}", self.types), ..self }
    }

    /// Names the output's type too, unless it is the input's.
    pub fn giving(self, output: PixelType) -> Self {
        if self.types == output.to_string() {
            self
        } else {
            self.type_suffix(format!("->{output}"))
        }
    }

    /// Takes its time to grow with this many steps for each pixel.
    pub fn steps_per_pixel(self, steps: f64) -> Self {
        Self { work: Some(steps * self.input.size.area() as f64), ..self }
    }

    pub fn label(&self) -> [&str; 3] {
        [&self.name, &self.size, &self.types]
    }
}

impl Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label().join(" "))
    }
}
