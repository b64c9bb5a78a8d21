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
    (
        &["thread", "stress::dropped::"],
        "they are about what runs at once, and a sanitizer runs nothing so",
    ),
    (&["many_calls", "hundred"], "they repeat one call"),
];

/// Parts of the names of the tests that are small enough for a simulated device.
const OCLGRIND: &[&str] = &["stress::packed::"];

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
    pub fn processes(self, jobs: usize) -> usize {
        if self == Self::Large { jobs.div_ceil(4) } else { jobs }
    }

    pub fn reason_to_leave_out(self, backend: &str, test: &str) -> Option<&'static str> {
        match self {
            Self::Large => {
                (backend != "opencl" && test.contains("clfft")).then_some("they need OpenCL")
            }
            Self::Oclgrind if !holds(test, OCLGRIND) => Some("the simulation is too slow"),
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

/// What a test needs of the machine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Needs {
    pub gibibytes: usize,
    pub own_process: bool,
}

impl Needs {
    pub const ALL_MEMORY: usize = usize::MAX;
}

pub fn needs(test: &str) -> Needs {
    let (gibibytes, own_process) = match test {
        _ if test.contains("after_the_device_was_full") => (Needs::ALL_MEMORY, true),
        _ if holds(test, &["past_32_bits::", "impulse_is_a_wave"]) => (16, false),
        _ if holds(test, &["past_31_bits::", "its_limit", "last_corner", "gibibytes_apart"]) => {
            (8, false)
        }
        _ => (0, holds(test, &["endurance::", "clfft_on_every"])),
    };
    Needs { gibibytes, own_process }
}
