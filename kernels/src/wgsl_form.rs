/// What a form of a kernel's WGSL counts on, beyond what every adapter has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WgslForm {
    /// Subgroups of at least 32 threads.
    pub subgroups: bool,
    /// Arithmetic on f16.
    pub half_floats: bool,
    /// 32 KiB of memory a group, and not 16.
    pub large_groups: bool,
    /// That a branch which no thread takes costs nothing. Software adapters run them all.
    pub free_branches: bool,
}

/// The constants that tell a kernel of the features, in the order of the fields.
const NAMES: [&str; 4] = ["SUBGROUPS", "HALF_FLOATS", "LARGE_GROUPS", "FREE_BRANCHES"];

impl WgslForm {
    fn from_flags([subgroups, half_floats, large_groups, free_branches]: [bool; 4]) -> Self {
        Self { subgroups, half_floats, large_groups, free_branches }
    }

    fn flags(self) -> [bool; 4] {
        [self.subgroups, self.half_floats, self.large_groups, self.free_branches]
    }

    /// The form with the features whose constants are `wanted`.
    pub fn with(wanted: impl Fn(&str) -> bool) -> Self {
        Self::from_flags(NAMES.map(wanted))
    }

    /// Each feature's constant, and whether it has that feature.
    pub fn features(self) -> impl Iterator<Item = (&'static str, bool)> {
        NAMES.into_iter().zip(self.flags())
    }

    /// The forms that need no more than this one. Each comes before those that need less than it.
    pub fn and_plainer(self) -> impl Iterator<Item = Self> {
        let all = (0..1 << NAMES.len()).rev();
        let all = all.map(|bits| Self::from_flags(std::array::from_fn(|at| bits >> at & 1 == 1)));
        all.filter(move |form| form.flags().into_iter().zip(self.flags()).all(|(a, b)| a <= b))
    }

    /// The most memory that a group may have.
    pub const fn group_bytes(self) -> usize {
        if self.large_groups { 32 << 10 } else { 16 << 10 }
    }
}
