//! An option for each parameter. The defaults and limits are the library's.

use clap::{Args, ValueEnum};
use gpumat::Device;
use gpumat::stereo::{
    Bm, BmParams, Bp, BpParams, Csbp, CsbpParams, DenseParams, MatcherNeeds, MedianParams, Sgm,
    SgmParams, SgmPaths, SpeckleParams, StereoMatcher,
};

use super::belief::BeliefOptions;
use super::blocks::BlockOptions;
use crate::failure::wrong_call;

/// The library's name for each parameter that it can refuse, and the option that sets it.
pub const OPTION_NAMES: &[(&str, &str)] = &[
    ("disparities", "--ndisp"),
    ("min_disparity", "--min-disp"),
    ("alpha", "--alpha"),
    ("max_depth", "--max-depth"),
    ("p1", "--p1"),
    ("p2", "--p2"),
    ("uniqueness", "--uniqueness"),
    ("significant_bits", "--bits"),
    ("window", "--window"),
    ("cap", "--prefilter-cap"),
    ("texture_threshold", "--texture-threshold"),
    ("iterations", "--iters"),
    ("levels", "--levels"),
    ("planes", "--planes"),
    ("max_data_term", "--max-data-term"),
    ("data_weight", "--data-weight"),
    ("max_data_term × data_weight", "--max-data-term × --data-weight"),
    ("max_disc_term", "--max-disc-term"),
    ("disc_single_jump", "--disc-single-jump"),
    ("max_difference", "--speckle-diff"),
    ("radius", "--median-radius"),
    ("sigma", "--median-sigma"),
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    Sgm,
    /// Block matching, for 8-bit images
    Bm,
    /// Hierarchical belief propagation, for 8-bit images
    Bp,
    /// Constant-space belief propagation, for 8-bit images
    Csbp,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Matching")]
pub struct MatchOptions {
    /// The matcher: sgm is semi-global matching
    #[arg(long, value_enum, default_value = "sgm")]
    method: Method,
    /// How many disparities to try: up to 512 for sgm, 1024 for bm, else 2048 [default: found by a
    /// quick look at each pair]
    #[arg(long, value_name = "N")]
    ndisp: Option<usize>,
    /// The least disparity to try, which may be negative [default: 0 with --ndisp, else found too]
    #[arg(long, value_name = "N")]
    min_disp: Option<i32>,
    #[command(flatten)]
    pub sgm: SgmOptions,
    #[command(flatten)]
    blocks: BlockOptions,
    #[command(flatten)]
    belief: BeliefOptions,
}

impl MatchOptions {
    /// Refuses an option that the method would ignore.
    pub fn check(&self) -> anyhow::Result<()> {
        let owners: [(&[_], &[_], _); 4] = [
            (&self.sgm.changed(), &[Method::Sgm], "sgm"),
            (&self.blocks.given(), &[Method::Bm], "bm"),
            (&self.belief.shared(), &[Method::Bp, Method::Csbp], "bp or csbp"),
            (&self.belief.of_csbp(), &[Method::Csbp], "csbp"),
        ];
        for (options, methods, names) in owners {
            let given = options.iter().find(|(_, given)| *given);
            if let Some((option, _)) = given.filter(|_| !methods.contains(&self.method)) {
                return Err(wrong_call(format_args!("{option} needs --method {names}")));
            }
        }
        if self.blocks.has_idle_cap() {
            return Err(wrong_call("--prefilter-cap needs --prefilter xsobel"));
        }
        Ok(())
    }

    /// Whether the user has asked for disparities that would otherwise show a swapped pair.
    pub fn expects_negative_disparities(&self) -> bool {
        self.min_disp.is_some_and(|least| least < 0)
    }

    /// The least disparity, and their number unless it is the method's own default.
    fn range(&self, needs: &MatcherNeeds) -> (i32, Option<usize>) {
        let is_given = self.ndisp.is_some() || self.belief.recommended;
        let Some(needed) = needs.disparities.clone().filter(|_| !is_given) else {
            return (self.min_disp.unwrap_or(0), self.ndisp);
        };
        let most = match self.method {
            Method::Sgm => SgmParams::MAX_DISPARITIES,
            Method::Bm => BmParams::MAX_DISPARITIES,
            Method::Bp | Method::Csbp => BpParams::MAX_DISPARITIES,
        };
        // A scene that needs more gets a warning.
        let least = self.min_disp.unwrap_or(needed.start);
        (least, Some((least..needed.end).len().clamp(16, most)))
    }

    /// The matcher for such pairs, whose map is then made dense or not.
    pub fn matcher(
        &self,
        device: &Device,
        needs: &MatcherNeeds,
        for_dense: bool,
    ) -> gpumat::Result<Box<dyn StereoMatcher>> {
        let MatcherNeeds { size, significant_bits, .. } = *needs;
        let (min_disparity, chosen) = self.range(needs);
        let count = |usual| chosen.unwrap_or(usual);
        Ok(match self.method {
            Method::Sgm => {
                let params = self.sgm.params(significant_bits);
                let disparities = count(params.disparities);
                Box::new(Sgm::new(device, SgmParams { disparities, min_disparity, ..params })?)
            }
            Method::Bm => {
                let params = self.blocks.params(for_dense);
                let disparities = count(params.disparities);
                Box::new(Bm::new(device, BmParams { disparities, min_disparity, ..params })?)
            }
            Method::Bp => {
                let params = self.belief.bp(size);
                let disparities = count(params.disparities);
                Box::new(Bp::new(device, BpParams { disparities, min_disparity, ..params })?)
            }
            Method::Csbp => {
                let params = self.belief.csbp(size);
                let disparities = count(params.disparities);
                Box::new(Csbp::new(device, CsbpParams { disparities, min_disparity, ..params })?)
            }
        })
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Semi-global matching (sgm)")]
pub struct SgmOptions {
    /// The directions to smooth along
    #[arg(long, value_name = "4|8", default_value = "4", value_parser = parse_paths)]
    paths: SgmPaths,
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
    fn changed(&self) -> [(&'static str, bool); 7] {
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

    fn params(&self, significant_bits: u32) -> SgmParams {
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

#[derive(Args, Clone)]
#[command(next_help_heading = "Making the map dense")]
pub struct DenseOptions {
    /// Give the matcher's own output, with its holes
    #[arg(long, conflicts_with_all = ["speckle_size", "speckle_diff", "median_radius", "median_sigma"])]
    raw: bool,
    /// Remove islands of up to this many pixels
    #[arg(long, value_name = "N", default_value_t = SpeckleParams::default().max_size)]
    speckle_size: u32,
    /// Neighbours that differ by up to this disparity are in one island
    #[arg(long, value_name = "X", default_value_t = SpeckleParams::default().max_difference)]
    speckle_diff: f64,
    /// How far the weighted median reaches, from 1 to 7
    #[arg(long, value_name = "N", default_value_t = MedianParams::default().radius)]
    median_radius: usize,
    /// The colour distance at which its weights have fallen to 1/e
    #[arg(long, value_name = "X", default_value_t = MedianParams::default().sigma)]
    median_sigma: f64,
}

impl DenseOptions {
    /// `None` for `--raw`.
    pub fn params(&self, significant_bits: u32) -> Option<DenseParams> {
        (!self.raw).then_some(DenseParams {
            speckles: SpeckleParams {
                max_size: self.speckle_size,
                max_difference: self.speckle_diff,
            },
            median: MedianParams { radius: self.median_radius, sigma: self.median_sigma },
            significant_bits,
        })
    }
}
