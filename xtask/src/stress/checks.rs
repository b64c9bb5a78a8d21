//! What each check runs, and under which tool.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Check {
    /// The ignored tests: huge matrices, long runs, and a full device
    Large,
    /// Stray and misaligned accesses of CUDA kernels
    Memcheck,
    /// Races on the group memory of CUDA kernels
    Racecheck,
    /// Reads of CUDA memory that was never written
    Initcheck,
    /// Stray accesses and races of OpenCL kernels, on a simulated device
    Oclgrind,
    /// Stray accesses and leaks of the CPU backend
    Valgrind,
}

/// Parts of the names of tests, and why no sanitizer runs those.
const NOT_SANITIZED: &[(&[&str], &str)] = &[
    (&["memory_is_counted_reused"], "it needs the pool, which is off"),
    (&["memory::wgpu::"], "they are for wgpu"),
    (&["stress::any_pool::"], "they are for the CPU's threads"),
    (
        &["eight_threads::phase_correlate"],
        "it hangs there: several threads plan with cuFFT at once",
    ),
    (&["many_calls", "hundred"], "they repeat other tests' calls thousands of times"),
];

/// Parts of the names of the tests that run every operation in a few seconds.
const QUICK: &[&str] = &["stress::packed::", "stress::tiny_and_awkward::"];

/// Likewise of those that copy matrices of up to a million rows many times.
const MANY_ROWS: &[&str] =
    &["a_million_rows_and_back", "long_sides", "the_input_at_any_size", "long_and_tall_images"];

/// Likewise of those that run stereo kernels on large images.
const MANY_GROUPS: &[&str] =
    &["very_long_winding", "the_defaults_are_accurate", "a_large_pair_is", "very_tall_pairs"];

/// Likewise of the tests for a simulated device. Together they run every kernel.
const OCLGRIND: &[&str] = &[
    "stress::packed::",
    "every_pair_of_depths",
    "area_keeps_a_flat_image",
    "real_rows_of_twice_a_prime",
];

/// Likewise for a simulated processor.
const VALGRIND: &[&str] =
    &["stress::packed::", "stress::every_width::", "stress::empty::", "memory::"];

fn holds(test: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| test.contains(part))
}

impl Check {
    pub fn backends(self, for_large_tests: &[String]) -> Vec<&str> {
        match self {
            Self::Large => for_large_tests.iter().map(String::as_str).collect(),
            Self::Memcheck | Self::Racecheck | Self::Initcheck => vec!["cuda"],
            Self::Oclgrind => vec!["opencl"],
            Self::Valgrind => vec!["cpu"],
        }
    }

    /// The words before the test binary.
    pub fn tool(self) -> Vec<&'static str> {
        // Some tests ask for too much memory, which is an error of the API.
        let sanitizer = |tool| {
            let options = ["--error-exitcode=1", "--report-api-errors=no", "--show-backtrace=no"];
            [&["compute-sanitizer", "--tool", tool][..], &options].concat()
        };
        match self {
            Self::Large => vec![],
            Self::Memcheck => [sanitizer("memcheck"), vec!["--padding=256"]].concat(),
            Self::Racecheck => sanitizer("racecheck"),
            Self::Initcheck => sanitizer("initcheck"),
            // Version 21.10 lacks some instructions of optimised code, and gets others wrong.
            Self::Oclgrind => vec![
                "oclgrind",
                "--check-api",
                "--data-races",
                "--inst-counts",
                "--build-options",
                "-cl-opt-disable -Dalways_inline=noinline",
            ],
            Self::Valgrind => vec![
                "valgrind",
                "--error-exitcode=1",
                "--leak-check=full",
                "--errors-for-leak-kinds=definite",
                "--show-leak-kinds=definite",
            ],
        }
    }

    /// Among how many processes it splits tests of one kind. Each takes a while to start.
    pub fn processes(self, jobs: usize, whole: bool) -> usize {
        match self {
            Self::Large => jobs.div_ceil(4),
            // A few tests take most of its time, and would hold up all that share their process.
            Self::Racecheck if whole => 4 * jobs,
            _ => jobs,
        }
    }

    pub fn reason_to_leave_out(
        self,
        backend: &str,
        test: &str,
        whole: bool,
    ) -> Option<&'static str> {
        match self {
            Self::Racecheck | Self::Initcheck if !whole && !holds(test, QUICK) => {
                Some("they are slow; --whole runs them")
            }
            Self::Racecheck | Self::Initcheck if holds(test, &["thread", "stress::dropped::"]) => {
                Some("they repeat other tests' calls, and racecheck loses track of several threads")
            }
            Self::Racecheck if holds(test, MANY_GROUPS) => {
                Some("it checks each group by itself, and these only have more of them")
            }
            Self::Initcheck if holds(test, MANY_ROWS) => {
                Some("their tall matrices take it more than three minutes")
            }
            Self::Oclgrind | Self::Valgrind if test.contains("thread") => {
                Some("they repeat other tests' calls")
            }
            Self::Large => {
                (backend != "opencl" && test.contains("clfft")).then_some("they need OpenCL")
            }
            Self::Oclgrind if !holds(test, OCLGRIND) => Some("the simulation is too slow"),
            Self::Valgrind if test.contains("forgetting") => Some("it leaks on purpose"),
            Self::Valgrind if test.contains("the_list_has") => {
                Some("it loads drivers, and Valgrind reports the loader")
            }
            Self::Valgrind if !holds(test, VALGRIND) => Some("the simulation is too slow"),
            _ => NOT_SANITIZED.iter().find(|(parts, _)| holds(test, parts)).map(|it| it.1),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// When a test runs. Processes take turns on a GPU, so a test that often waits for it would crawl
/// beside long kernels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Each test is long, and has a process.
    ManyWaits,
    Usual,
    /// Each test takes all memory.
    Alone,
}

/// What a test needs of the machine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Needs {
    pub phase: Phase,
    pub gibibytes: usize,
}

pub fn needs(test: &str) -> Needs {
    let (phase, gibibytes) = match test {
        _ if test.contains("after_the_device_was_full") => (Phase::Alone, usize::MAX),
        _ if test.contains("gibibytes_apart") => (Phase::ManyWaits, 6),
        _ if holds(test, &["endurance::", "clfft_on_every"]) => (Phase::ManyWaits, 0),
        _ if holds(test, &["past_32_bits::", "impulse_is_a_wave"]) => (Phase::Usual, 18),
        _ if holds(test, &["past_31_bits::", "its_limit", "last_corner"]) => (Phase::Usual, 9),
        _ => (Phase::Usual, 0),
    };
    Needs { phase, gibibytes }
}
