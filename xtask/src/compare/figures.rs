//! What the page and the chart both derive from the recorded times.

use super::times::{Case, Times};

/// The names of the recorded series.
pub mod series {
    pub const CUDA: &str = "CUDA";
    pub const COPY: &str = "Copy";
    pub const CUDA_KERNELS: &str = "CUDA without cuFFT";
    pub const OPENCL: &str = "OpenCL";
    pub const WGPU: &str = "wgpu";
    pub const NPP: &str = "NPP";
    pub const CUFFT: &str = "cuFFT";
    pub const TORCH: &str = "torch";
    pub const CPU: &str = "CPU";
    pub const CV2: &str = "cv2";
    pub const ONE_THREAD: &str = "One thread";
    pub const MEBIBYTES: &str = " MiB";

    pub fn memory_of(name: &str) -> String {
        format!("{name}{MEBIBYTES}")
    }
}

/// Runs of one case differ by about this much, so a speed-up from here to 1 is a tie.
pub const LEAST_TIE: f64 = 0.97;

/// Each family, and how its cases' names start. A case is in the first that fits.
const FAMILIES: [(&str, &[&str]); 13] = [
    ("Semi-global matching", &["stereo_sgm"]),
    ("Block matching", &["stereo_bm"]),
    ("Belief propagation", &["stereo_bp", "stereo_csbp"]),
    ("Stereo pipeline", &["pipeline"]),
    (
        "Disparity maps",
        &["make_dense", "filter_", "fill_", "weighted", "disp", "draw", "reproject"],
    ),
    ("Resize", &["resize"]),
    ("Remap and warps", &["remap", "warp"]),
    ("Colour, mean shift", &["rgb", "nv12", "yuyv", "hsv", "grey", "mean_shift"]),
    ("Histograms", &["histogram", "back_project"]),
    ("Network input", &["network"]),
    ("Fourier transforms", &["dft"]),
    ("Transfers", &["upload", "download"]),
    ("Matrix operations", &[""]),
];

pub struct Figures {
    pub measured: Times,
    pub cited: Times,
}

/// One figure of a case, if it has it.
pub type Figure<'a> = &'a dyn Fn(&Case) -> Option<f64>;

impl Figures {
    pub fn new(measured: Times, cited: Times) -> Self {
        Self { measured, cited }
    }

    /// Each family's name and cases, unless it has none.
    pub fn families(&self) -> Vec<(&'static str, Vec<&Case>)> {
        let mut families = FAMILIES.map(|(name, _)| (name, Vec::new()));
        for case in &self.measured.cases {
            let fits = |(_, starts): &(_, &[&str])| starts.iter().any(|it| case[0].starts_with(it));
            families[FAMILIES.iter().position(fits).unwrap_or_default()].1.push(case);
        }
        families.into_iter().filter(|(_, cases)| !cases.is_empty()).collect()
    }

    /// The time of one measured series over that of another.
    pub fn ratio(&self, [over, under]: [&str; 2], case: &Case) -> Option<f64> {
        Some(self.measured.get(over, case)? / self.measured.get(under, case)?)
    }

    /// The GPU peers that have this case and their times, the fastest first. Cited ones are marked.
    pub fn gpu_peers(&self, case: &Case) -> Vec<(String, f64)> {
        let measured = [series::NPP, series::CUFFT, series::TORCH]
            .map(|name| Some((name.to_string(), self.measured.get(name, case)?)));
        let cited = self.cited.series.iter().filter(|it| !it.name.ends_with(series::MEBIBYTES));
        let cited = cited.map(|it| Some((format!("{}†", it.name), *it.values.get(case)?)));
        let mut peers: Vec<_> = measured.into_iter().chain(cited).flatten().collect();
        peers.sort_by(|a, b| a.1.total_cmp(&b.1));
        peers
    }

    pub fn gpu_speed_up(&self, case: &Case) -> Option<f64> {
        Some(self.gpu_peers(case).first()?.1 / self.measured.get(series::CUDA, case)?)
    }

    pub fn cpu_speed_up(&self, case: &Case) -> Option<f64> {
        self.ratio([series::CV2, series::CPU], case)
    }
}

/// The ratios of those cases that have one, from the least up.
pub struct Spread(pub Vec<f64>);

impl Spread {
    pub fn of(cases: &[&Case], figure: Figure<'_>) -> Option<Self> {
        let mut ratios: Vec<_> = cases.iter().filter_map(|case| figure(case)).collect();
        ratios.sort_by(f64::total_cmp);
        (!ratios.is_empty()).then_some(Self(ratios))
    }

    pub fn geometric_mean(&self) -> f64 {
        (self.0.iter().map(|ratio| ratio.ln()).sum::<f64>() / self.0.len() as f64).exp()
    }

    pub fn ends(&self) -> [f64; 2] {
        [self.0[0], self.0[self.0.len() - 1]]
    }
}

/// Three digits or more, with commas between thousands.
pub fn number(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        ..999.5 => format!("{value:.0}"),
        _ => {
            let whole = value.round() as u64;
            let thousands = (whole / 1000) as f64;
            let start = if thousands < 1000.0 { thousands.to_string() } else { number(thousands) };
            format!("{start},{:03}", whole % 1000)
        }
    }
}

/// A ratio, with the more digits the closer it is to 1.
pub fn factor(ratio: f64) -> String {
    let decimals = usize::from(ratio < 9.95) + usize::from(ratio < 1.995);
    format!("{ratio:.decimals$}×")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits_and_group_thousands() {
        let printed = [0.5, 9.996, 99.96, 999.6, 12_345.0, 2_055_001.0].map(number);
        assert_eq!(printed, ["0.50", "10.0", "100", "1,000", "12,345", "2,055,001"]);
        assert_eq!([0.966, 2.04, 31.6].map(factor), ["0.97×", "2.0×", "32×"]);
    }
}
