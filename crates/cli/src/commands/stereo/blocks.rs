//! The options of block matching.

use clap::{Args, ValueEnum};
use gpumat::stereo::{BmParams, BmPrefilter};

#[derive(Clone, Copy, ValueEnum)]
enum Prefilter {
    None,
    Xsobel,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Block matching (bm)")]
pub struct BlockOptions {
    /// The side of the square that is compared: odd, and up to 255 [default: 19]
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    /// Compare the images themselves, or their slopes along x [default: none]
    #[arg(long, value_enum, value_name = "none|xsobel", hide_possible_values = true)]
    prefilter: Option<Prefilter>,
    /// The largest slope that counts, from 1 to 127. It implies --prefilter xsobel [default: 31]
    #[arg(long, value_name = "N")]
    prefilter_cap: Option<u32>,
    /// The least mean slope of a window that is matched; 0 turns the test off [default: 3]
    #[arg(long, value_name = "X")]
    texture_threshold: Option<f64>,
}

impl BlockOptions {
    pub fn params(&self, extend_borders: bool) -> BmParams {
        let usual = BmParams::default();
        let prefilter = match (self.prefilter, self.prefilter_cap) {
            (Some(Prefilter::None), _) | (None, None) => BmPrefilter::None,
            (_, cap) => cap.map_or(BmPrefilter::X_SOBEL, |cap| BmPrefilter::XSobel { cap }),
        };
        BmParams {
            window: self.window.unwrap_or(usual.window),
            prefilter,
            texture_threshold: self.texture_threshold.unwrap_or(usual.texture_threshold),
            extend_borders,
            ..usual
        }
    }

    /// Each option, and whether it was given.
    pub fn given(&self) -> [(&'static str, bool); 4] {
        [
            ("--window", self.window.is_some()),
            ("--prefilter", self.prefilter.is_some()),
            ("--prefilter-cap", self.prefilter_cap.is_some()),
            ("--texture-threshold", self.texture_threshold.is_some()),
        ]
    }

    /// Whether a cap was given that nothing would use.
    pub fn has_idle_cap(&self) -> bool {
        matches!((self.prefilter, self.prefilter_cap), (Some(Prefilter::None), Some(_)))
    }
}
