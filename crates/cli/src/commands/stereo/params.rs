//! The options that choose and make the matcher. The defaults and limits are the library's.

use clap::{Args, ValueEnum};
use gpumat::stereo::{
    Bm, BmParams, Bp, BpParams, Csbp, CsbpParams, MatcherNeeds, Sgm, SgmParams, StereoMatcher,
};
use gpumat::{Device, Size};

use super::belief::BeliefOptions;
use super::blocks::BlockOptions;
use super::sgm::SgmOptions;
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

    /// One CPU thread's nanoseconds for each pixel of such a pair, fitted to measured times.
    pub fn nanoseconds(&self, size: Size) -> f64 {
        // A survey would need the device. Most scenes span about this share of their width.
        let disparities = self.ndisp.unwrap_or(size.width / 15) as f64;
        match self.method {
            Method::Sgm => (10.0 + 0.175 * disparities) * self.sgm.paths.count() as f64,
            Method::Bm => 11.0 + 0.19 * disparities,
            Method::Bp => 1.15 * disparities * (f64::from(self.belief.bp(size).iterations) + 3.0),
            Method::Csbp => {
                let CsbpParams { iterations, planes, .. } = self.belief.csbp(size);
                0.5 * disparities + 5.0 * (planes as f64).powf(1.3) * (f64::from(iterations) + 16.0)
            }
        }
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
