//! `gpumat bench --sweep`: each operation on inputs that nobody tuned for, beside one that was tuned.

use gpumat::{PixelType, Size};

use super::case::{Case, Input};
use super::timing::Measured;

/// Small, odd, a laptop's, tall and wide.
const SIZES: [Size; 5] = [
    Size::new(64, 48),
    Size::new(641, 479),
    Size::new(1366, 768),
    Size::new(263, 12_001),
    Size::new(12_001, 263),
];

#[derive(Default)]
pub struct Sweep {
    pub cases: Vec<Case>,
    /// The index of the latest tuned case.
    tuned: usize,
}

impl Sweep {
    /// Adds the case for `usual`, which later ones are compared with. Then adds it at other sizes,
    /// on views, and with other types.
    pub fn around(&mut self, usual: Input, types: &[PixelType], case: impl Fn(Input) -> Case) {
        self.tuned(case(usual));
        for size in SIZES.into_iter().chain([large(usual.size)]) {
            self.beside(case(Input { size, ..usual }));
        }
        self.with_types(usual, &[usual.pixel_type], &case);
        self.with_types(usual, types, &case);
    }

    /// Adds the case with each type, at an odd size near the usual one, whole and on views.
    pub fn with_types(&mut self, usual: Input, types: &[PixelType], case: impl Fn(Input) -> Case) {
        for &pixel_type in types {
            let input = Input { pixel_type, ..odd(usual) };
            self.beside(case(input));
            self.beside(case(Input { view: true, ..input }).size_suffix(" view"));
        }
    }

    /// Adds a case that later ones are compared with.
    pub fn tuned(&mut self, case: Case) {
        self.tuned = self.cases.len();
        self.cases.push(case);
    }

    /// Adds a case to compare with the latest tuned one.
    pub fn beside(&mut self, case: Case) {
        if !self.cases[self.tuned..].iter().any(|earlier| earlier.label() == case.label()) {
            self.cases.push(Case { neighbour: Some(self.tuned), ..case });
        }
    }
}

/// The same input, with odd sides a little shorter.
pub fn odd(usual: Input) -> Input {
    let side = |usual: usize| (usual - usual / 48) | 1;
    Input { size: Size::new(side(usual.size.width), side(usual.size.height)), ..usual }
}

/// At least ten times the pixels of 1080p or less, and 8K for more.
fn large(usual: Size) -> Size {
    match usual.area() > 1920 * 1080 {
        true => Size::new(7680, 4320),
        false => Size::new(usual.width * 16 / 5, usual.height * 16 / 5),
    }
}

/// How many times as long the first case takes as the second, for the same work. Where the bytes are
/// the work, each time counts as a multiple of its copy's.
pub fn relative_cost(cases: [(&Case, &Measured); 2]) -> Option<f64> {
    let [this, tuned] =
        cases.map(|(case, it)| Some(it.timing.microseconds / case.work.or(it.copy)?));
    Some(this? / tuned?)
}
