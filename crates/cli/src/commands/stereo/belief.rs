//! The options of both belief propagations, whose defaults differ.

use clap::{Args, ValueEnum};
use gpumat::Size;
use gpumat::stereo::{BpParams, CsbpParams, MessageType};

#[derive(Clone, Copy, ValueEnum)]
enum Messages {
    F32,
    I16,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Belief propagation (bp, csbp)")]
pub struct BeliefOptions {
    /// Take the defaults of --ndisp, --iters, --levels and --planes from the image's size
    #[arg(long)]
    pub recommended: bool,
    /// The sweeps on each level [default: 5 for bp, 8 for csbp]
    #[arg(long, value_name = "N")]
    iters: Option<u32>,
    /// The levels of the pyramid, up to 8 [default: 5 for bp, 4 for csbp]
    #[arg(long, value_name = "N")]
    levels: Option<usize>,
    /// The disparities that csbp keeps for each pixel [default: 4]
    #[arg(long, value_name = "N")]
    planes: Option<usize>,
    /// Let csbp start from the cheapest disparities, and not from the local minima
    #[arg(long)]
    no_local_minima: bool,
    /// The precision of the costs: steps of 0.001 or of 0.1 [default: f32]
    #[arg(long, value_enum, value_name = "f32|i16", hide_possible_values = true)]
    messages: Option<Messages>,
    /// The largest difference in grey levels that counts [default: 10 for bp, 30 for csbp]
    #[arg(long, value_name = "X")]
    max_data_term: Option<f64>,
    /// The cost of a difference of one grey level [default: 0.07 for bp, 1 for csbp]
    #[arg(long, value_name = "X")]
    data_weight: Option<f64>,
    /// The most that a change of disparity costs [default: 1.7 for bp, 160 for csbp]
    #[arg(long, value_name = "X")]
    max_disc_term: Option<f64>,
    /// What each pixel of a change of disparity costs [default: 1 for bp, 10 for csbp]
    #[arg(long, value_name = "X")]
    disc_single_jump: Option<f64>,
}

/// The parameters of either kind for a pair of this size, with the options that both have.
macro_rules! with_options {
    ($params:ident, $options:ident, $size:ident) => {{
        let usual =
            if $options.recommended { $params::recommended($size) } else { $params::default() };
        $params {
            iterations: $options.iters.unwrap_or(usual.iterations),
            levels: $options.levels.unwrap_or(usual.levels),
            max_data_term: $options.max_data_term.unwrap_or(usual.max_data_term),
            data_weight: $options.data_weight.unwrap_or(usual.data_weight),
            max_disc_term: $options.max_disc_term.unwrap_or(usual.max_disc_term),
            disc_single_jump: $options.disc_single_jump.unwrap_or(usual.disc_single_jump),
            messages: match $options.messages {
                Some(Messages::F32) => MessageType::F32,
                Some(Messages::I16) => MessageType::I16,
                None => usual.messages,
            },
            ..usual
        }
    }};
}

impl BeliefOptions {
    pub fn bp(&self, size: Size) -> BpParams {
        with_options!(BpParams, self, size)
    }

    pub fn csbp(&self, size: Size) -> CsbpParams {
        let params = with_options!(CsbpParams, self, size);
        let planes = self.planes.unwrap_or(params.planes);
        CsbpParams { planes, local_minima_first: !self.no_local_minima, ..params }
    }

    /// Each option that both kinds take, and whether it was given.
    pub fn shared(&self) -> [(&'static str, bool); 8] {
        [
            ("--recommended", self.recommended),
            ("--iters", self.iters.is_some()),
            ("--levels", self.levels.is_some()),
            ("--messages", self.messages.is_some()),
            ("--max-data-term", self.max_data_term.is_some()),
            ("--data-weight", self.data_weight.is_some()),
            ("--max-disc-term", self.max_disc_term.is_some()),
            ("--disc-single-jump", self.disc_single_jump.is_some()),
        ]
    }

    /// Likewise for those that only csbp takes.
    pub fn of_csbp(&self) -> [(&'static str, bool); 2] {
        [("--planes", self.planes.is_some()), ("--no-local-minima", self.no_local_minima)]
    }
}
