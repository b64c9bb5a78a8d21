//! The options of semi-global matching.

use clap::Args;
use gpumat::stereo::{SgmParams, SgmPaths};

#[derive(Args, Clone)]
#[command(next_help_heading = "Semi-global matching (sgm)")]
pub struct SgmOptions {
    /// The directions to smooth along
    #[arg(long, value_name = "4|8", default_value = "4", value_parser = parse_paths)]
    pub paths: SgmPaths,
    /// The penalty where the disparity changes by one
    #[arg(long, value_name = "N", default_value_t = SgmParams::default().p1)]
    p1: u32,
    /// The penalty for a larger change
    #[arg(long, value_name = "N", default_value_t = SgmParams::default().p2)]
    p2: u32,
    /// A match may cost at most this percentage of its best rival; 100 turns the test off
    #[arg(long, value_name = "PERCENT", default_value_t = SgmParams::default().uniqueness)]
    uniqueness: u32,
    /// How many pixels the right image's disparity may differ from the left's [default: 1]
    #[arg(long, value_name = "N")]
    lr_tolerance: Option<u32>,
    /// Leave out the left-right check
    #[arg(long, conflicts_with = "lr_tolerance")]
    no_lr_check: bool,
    /// The bits that the sensor of a 16-bit pair fills, from 8 to 16 [default: found from the pair]
    #[arg(long, value_name = "N")]
    pub bits: Option<u32>,
}

fn parse_paths(text: &str) -> Result<SgmPaths, &'static str> {
    match text {
        "4" => Ok(SgmPaths::Four),
        "8" => Ok(SgmPaths::Eight),
        _ => Err("it must be 4 or 8"),
    }
}

impl SgmOptions {
    /// Each option, and whether it differs from its default.
    pub fn changed(&self) -> [(&'static str, bool); 7] {
        let usual = SgmParams::default();
        [
            ("--paths", self.paths != usual.paths),
            ("--p1", self.p1 != usual.p1),
            ("--p2", self.p2 != usual.p2),
            ("--uniqueness", self.uniqueness != usual.uniqueness),
            ("--lr-tolerance", self.lr_tolerance.is_some()),
            ("--no-lr-check", self.no_lr_check),
            ("--bits", self.bits.is_some()),
        ]
    }

    pub fn params(&self, significant_bits: u32) -> SgmParams {
        let tolerance = self.lr_tolerance.or(SgmParams::default().left_right_tolerance);
        SgmParams {
            paths: self.paths,
            p1: self.p1,
            p2: self.p2,
            uniqueness: self.uniqueness,
            left_right_tolerance: tolerance.filter(|_| !self.no_lr_check),
            significant_bits,
            ..SgmParams::default()
        }
    }
}
