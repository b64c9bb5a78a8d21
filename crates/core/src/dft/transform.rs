use super::{DftEngine, DftKind, DftParams, DftScaling, MAX_DFT_LENGTH};
use crate::{Check, Depth, DeviceInfo, Error, PixelType, Result, Size};

const REAL: PixelType = PixelType::single(Depth::F32);

/// Everything that a plan depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// What it takes and gives.
    pub kind: DftKind,
    /// The size of the real side if there is one, else of both. It is not empty.
    pub size: Size,
    /// Whether the columns are left alone, as they are when there is one row.
    pub rows: bool,
    /// What the output is multiplied by.
    pub scale: f32,
    /// The engine that was asked for.
    pub engine: Option<DftEngine>,
}

impl Transform {
    /// The transform that `params` ask for, of an input of this size.
    pub fn new(check: Check<'_>, kind: DftKind, input: Size, params: &DftParams) -> Result<Self> {
        check.not_empty("src", input)?;
        if kind == DftKind::RealInverse && params.size.is_none() {
            let expected = "the real size, since two widths share one half spectrum";
            return Err(check.invalid("size", "not given", expected));
        }
        let size = params.size.unwrap_or(input);
        Self::check_size(check, size)?;
        let rows = params.rows || size.height == 1;
        let count = if rows { size.width } else { size.area() } as f64;
        let usual = if kind.is_inverse() { DftScaling::ByCount } else { DftScaling::None };
        let scale = match params.scaling.unwrap_or(usual) {
            DftScaling::None => 1.0,
            DftScaling::ByCount => count.recip(),
            DftScaling::ByRootOfCount => count.sqrt().recip(),
        };
        let transform = Self { kind, size, rows, scale: scale as f32, engine: params.engine };
        if kind == DftKind::RealInverse {
            check.size("the half spectrum", input, transform.spectrum_size())?;
        }
        Ok(transform)
    }

    /// A transform's sides must be from 1 to [`MAX_DFT_LENGTH`].
    pub fn check_size(check: Check<'_>, size: Size) -> Result<()> {
        check.not_empty("size", size)?;
        if size.width.max(size.height) > MAX_DFT_LENGTH {
            let expected = format_args!("at most {MAX_DFT_LENGTH} on each side");
            return Err(check.invalid("size", size, expected));
        }
        Ok(())
    }

    /// The size of the spectrum, or of the half spectrum.
    pub fn spectrum_size(&self) -> Size {
        let Size { width, height } = self.size;
        Size::new(if self.kind.is_real() { width / 2 + 1 } else { width }, height)
    }

    /// The size and type of the input, once it is cropped or padded.
    pub fn input(&self) -> (Size, PixelType) {
        match self.kind {
            DftKind::RealForward => (self.size, REAL),
            _ => (self.spectrum_size(), PixelType::COMPLEX),
        }
    }

    /// The size and type of the output.
    pub fn output(&self) -> (Size, PixelType) {
        match self.kind {
            DftKind::RealInverse => (self.size, REAL),
            _ => (self.spectrum_size(), PixelType::COMPLEX),
        }
    }

    /// Whether this engine may compute it.
    pub fn allows(&self, engine: DftEngine) -> bool {
        self.engine.is_none_or(|wanted| wanted == engine)
    }

    /// The error for a device that could not plan it.
    pub fn unsupported(&self, device: &DeviceInfo) -> Error {
        let engine = self.engine.unwrap_or(DftEngine::Kernels);
        let (size, needs) = (self.size, engine.needs());
        let reason =
            format!("cannot transform {size} with the engine {engine}, which needs {needs}");
        Error::Unsupported { operation: "dft", device: device.to_string(), reason }
    }
}
