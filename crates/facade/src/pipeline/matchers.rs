use std::fmt;

use gpumat_core::Result;

use super::MatcherNeeds;
use crate::Device;
use crate::stereo::StereoMatcher;

type Make = dyn FnMut(&Device, &MatcherNeeds) -> Result<Box<dyn StereoMatcher>> + Send;

/// Where a pipeline's matcher comes from.
pub(super) enum Matchers {
    Fixed(Box<dyn StereoMatcher>),
    Made { make: Box<Make>, latest: Option<(MatcherNeeds, Box<dyn StereoMatcher>)> },
}

impl Matchers {
    pub fn get(&mut self, device: &Device, needs: MatcherNeeds) -> Result<&mut dyn StereoMatcher> {
        match self {
            Self::Fixed(matcher) => Ok(&mut **matcher),
            Self::Made { make, latest } => {
                let matcher = match latest.take().filter(|(met, _)| *met == needs) {
                    Some((_, matcher)) => matcher,
                    None => make(device, &needs)?,
                };
                Ok(&mut *latest.insert((needs, matcher)).1)
            }
        }
    }
}

impl fmt::Debug for Matchers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(matcher) => matcher.fmt(f),
            Self::Made { latest, .. } => latest.fmt(f),
        }
    }
}
