/// What is plainly wrong with a stereo pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PairFault {
    /// The left image is the right camera's.
    #[error("the left and the right image are swapped")]
    Swapped,
    /// A point is on different rows of the two images.
    #[error("the pair is not rectified: its rows are about {rows} pixels apart")]
    NotRectified {
        /// By how many, where that shows most.
        rows: usize,
    },
}
