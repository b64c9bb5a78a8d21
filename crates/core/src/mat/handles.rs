use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::raw::Region;
use crate::backend::Buffer;
use crate::element::check_element;
use crate::{Dyn, Element, Layout, Margins, MatRef, PixelType, RawMat, Result};

/// A matrix in a device's memory, whose pixels are `P`: `u8`, `[u8; 3]`, `f32` and so on, or
/// [`Dyn`] where the type is known only at run time. [`MatRef`] has its queries and views.
///
/// Dropping it while work on it is queued is safe: the memory outlives the work.
pub struct Mat<P = Dyn>(MatRef<P, [(); 0]>);

/// A part of a device matrix that can be read.
pub struct MatView<'a, P = Dyn>(MatRef<P, [(); 0]>, PhantomData<&'a ()>);

/// A part of a device matrix that can be read and written.
pub struct MatViewMut<'a, P = Dyn>(MatRef<P, [(); 0]>, PhantomData<&'a mut ()>);

impl<P: Element> Mat<P> {
    /// The matrix that starts `offset` bytes into `buffer`.
    #[doc(hidden)]
    pub fn from_buffer(buffer: Box<dyn Buffer>, offset: usize, layout: Layout) -> Result<Self> {
        check_element::<P>("matrix", layout.pixel_type())?;
        Region::new(buffer.into(), offset, layout).map(Self::new)
    }
}

impl<P: Element> Clone for MatView<'_, P> {
    fn clone(&self) -> Self {
        Self::new(self.0.raw.region.clone())
    }
}

macro_rules! handle {
    ($name:ident $(<$life:lifetime>)? $(, $marker:ident)?) => {
        impl<$($life,)? P: Element> $name<$($life,)? P> {
            pub(super) fn new(region: Region) -> Self {
                let raw = RawMat { region, _unsized: [] };
                Self(MatRef { element: PhantomData, raw } $(, $marker)?)
            }

            /// The same matrix, with its type known only at run time.
            pub fn into_dyn(self) -> $name<$($life,)? Dyn> {
                $name::new(self.0.raw.region)
            }

            /// The same matrix with its type known at compile time.
            /// `Complex<f32>` and `[f32; 2]` convert to each other.
            ///
            /// # Errors
            /// If it holds no `Q`.
            pub fn into_typed<Q: Element>(self) -> Result<$name<$($life,)? Q>> {
                let (found, pair) = (self.pixel_type(), PixelType::COMPLEX.with_depth(crate::Depth::F32));
                if let Some(wanted) = Q::STATIC_TYPE
                    && [[pair, PixelType::COMPLEX], [PixelType::COMPLEX, pair]].contains(&[found, wanted])
                {
                    let layout = Layout::new(self.size(), wanted, self.pitch())?;
                    return self.0.raw.region.relabel(layout).map($name::new);
                }
                check_element::<Q>("into_typed", found)?;
                Ok($name::new(self.0.raw.region))
            }

            /// The same values in the same order, with another channel count or row count and no
            /// copy. `None` keeps a count. Changing the rows needs a continuous matrix.
            ///
            /// # Errors
            /// If the values do not divide evenly, or the rows change and the matrix is not
            /// continuous.
            pub fn reshape(
                self,
                channels: impl Into<Option<usize>>,
                rows: impl Into<Option<usize>>,
            ) -> Result<$name<$($life,)? Dyn>> {
                let channels = channels.into().unwrap_or(self.channels());
                let rows = rows.into().unwrap_or(self.height());
                self.0.raw.region.reshape(channels, rows).map($name::new)
            }
        }

        impl<$($life,)? P> Deref for $name<$($life,)? P> {
            type Target = MatRef<P>;

            #[inline]
            fn deref(&self) -> &MatRef<P> {
                &self.0
            }
        }

        impl<$($life,)? P> sealed::Sealed for $name<$($life,)? P> {}

        impl<$($life,)? P: Element> AsMat for $name<$($life,)? P> {
            type Element = P;

            fn as_mat(&self) -> &MatRef<P> {
                self
            }
        }

        impl<$($life,)? P> fmt::Debug for $name<$($life,)? P> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&&**self).finish()
            }
        }
    };
}

macro_rules! writable {
    ($handle:ty) => {
        impl<P> DerefMut for $handle {
            #[inline]
            fn deref_mut(&mut self) -> &mut MatRef<P> {
                &mut self.0
            }
        }

        impl<P: Element> AsMatMut for $handle {
            fn as_mat_mut(&mut self) -> &mut MatRef<P> {
                self
            }
        }
    };
}

macro_rules! adjustable {
    ($view:ty) => {
        impl<P: Element> $view {
            /// Moves each edge outward, or inward by a negative number. It stops at the edge of the
            /// outermost matrix, or of the split half that it came from.
            ///
            /// # Errors
            /// If two edges cross.
            pub fn adjust(self, by: Margins<isize>) -> Result<Self> {
                self.0.raw.region.adjust(by).map(Self::new)
            }
        }
    };
}

handle!(Mat);
handle!(MatView<'a>, PhantomData);
handle!(MatViewMut<'a>, PhantomData);
writable!(Mat<P>);
writable!(MatViewMut<'_, P>);
adjustable!(MatView<'_, P>);
adjustable!(MatViewMut<'_, P>);

/// Another type could show one matrix to an operation's checks and a smaller one to its kernel.
mod sealed {
    pub trait Sealed {}
}

/// A [`Mat`], [`MatView`] or [`MatViewMut`], for types that can hold any of them.
pub trait AsMat: sealed::Sealed {
    /// What it holds.
    type Element: Element;

    /// Borrows it.
    fn as_mat(&self) -> &MatRef<Self::Element>;
}

/// A [`Mat`] or [`MatViewMut`].
pub trait AsMatMut: AsMat {
    /// Borrows it for writing.
    fn as_mat_mut(&mut self) -> &mut MatRef<Self::Element>;
}
