use bytemuck::Pod;

use crate::Module;

/// A kernel's interface, from which xtask generates its declarations in each language.
///
/// A launch passes the buffers, and one block of little-endian 32-bit words:
/// - the x and y of the launch's first group, then two zeros;
/// - for each buffer, the low and high word of its first byte's offset, its pitch, and an unused word;
/// - the parameters, then zeros up to a multiple of 16 bytes.
#[derive(Debug)]
pub struct KernelSpec {
    /// The folder of its source.
    pub family: &'static str,
    /// The name of its source file and of its entry point.
    pub name: &'static str,
    /// The threads of one group, along x and y.
    pub group: [u32; 2],
    /// The buffers that it only reads, which come first.
    pub reads: &'static [&'static str],
    /// The buffers that it writes, and may read.
    pub writes: &'static [&'static str],
    /// The names of its compile-time constants, which its source spells in upper case.
    pub constants: &'static [&'static str],
    /// The constants' values in each variant, one variant after another.
    pub variants: &'static [u32],
    /// Its run-time parameters.
    pub params: &'static [Param],
    /// The CUDA architectures that get PTX of their own, besides the oldest supported one.
    pub newer_architectures: &'static [u32],
}

impl KernelSpec {
    /// The most buffers that a kernel can have: what every wgpu adapter can bind.
    pub const MAX_BUFFERS: usize = 8;
    /// The binding numbers that WGSL gives each buffer: one for each type that it can be bound as.
    pub const WGSL_VIEWS: usize = 4;
    /// The largest parameter block.
    pub const MAX_BLOCK_BYTES: usize = 512;
    /// The oldest CUDA architecture that gpumat runs on.
    pub const OLDEST_ARCHITECTURE: u32 = 61;

    /// How many variants it has.
    pub const fn variant_count(&self) -> usize {
        if self.constants.is_empty() { 1 } else { self.variants.len() / self.constants.len() }
    }

    /// The names of its buffers, in the order in which they are passed.
    pub fn buffers(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.reads.iter().chain(self.writes).copied()
    }

    /// How many buffers it has.
    pub const fn buffer_count(&self) -> usize {
        self.reads.len() + self.writes.len()
    }

    /// The CUDA architectures that it has PTX for, the oldest first.
    pub fn architectures(&self) -> impl DoubleEndedIterator<Item = u32> + use<> {
        [Self::OLDEST_ARCHITECTURE].into_iter().chain(self.newer_architectures.iter().copied())
    }

    /// The size of its parameter block.
    pub const fn block_bytes(&self) -> usize {
        let (mut words, mut index) = (4 + 4 * self.buffer_count(), 0);
        while index < self.params.len() {
            words += self.params[index].words();
            index += 1;
        }
        4 * words.next_multiple_of(4)
    }
}

/// One run-time parameter.
#[derive(Debug)]
pub struct Param {
    /// Its name in the source.
    pub name: &'static str,
    /// `u32`, `i32` or `f32`.
    pub scalar: &'static str,
    /// Its length, if it is an array.
    pub length: Option<usize>,
}

impl Param {
    /// Its size in 32-bit words.
    pub const fn words(&self) -> usize {
        if let Some(length) = self.length { length } else { 1 }
    }
}

/// The Rust types that a parameter can have.
pub trait ParamType: Pod {
    /// See [`Param::scalar`].
    const SCALAR: &'static str;
    /// See [`Param::length`].
    const LENGTH: Option<usize> = None;
}

macro_rules! param_types {
    ($($scalar:ident),*) => {$(
        impl ParamType for $scalar {
            const SCALAR: &'static str = stringify!($scalar);
        }

        impl<const N: usize> ParamType for [$scalar; N] {
            const SCALAR: &'static str = stringify!($scalar);
            const LENGTH: Option<usize> = Some(N);
        }
    )*};
}
param_types!(u32, i32, f32);

/// The arguments of one launch. Each kernel is a struct, so the compiler checks them by name.
pub trait Kernel {
    /// How the caller refers to a buffer.
    type Buffer;

    /// The variant with these arguments' constants.
    ///
    /// # Panics
    /// If none was declared.
    fn module(&self) -> Module;

    /// The buffers, in the order of [`KernelSpec::buffers`].
    fn buffers(&self) -> impl AsRef<[Self::Buffer]>;

    /// Writes the parameters to the start of `block`.
    fn write_params(&self, block: &mut [u8]);
}

/// Declares a family's kernels: a struct of arguments for each, and the list `KERNELS`.
macro_rules! kernels {
    (family $family:ident; $(
        $(#[$doc:meta])*
        $type:ident = $name:ident {
            group: $group:expr,
            reads: [$($read:ident),*],
            writes: [$($write:ident),+],
            $(constants: [$($constant:ident),+] in $variants:expr,)?
            $(newer_architectures: $architectures:expr,)?
            params: { $($param:ident: $param_type:ty),* $(,)? } $(,)?
        }
    )*) => {
        /// The kernels of this family.
        pub const KERNELS: &[$crate::KernelSpec] = &[$($type::SPEC),*];

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug)]
            #[allow(missing_docs, reason = "the kernel's source explains its arguments")]
            pub struct $type<B = ()> {
                $(pub $read: B,)*
                $(pub $write: B,)+
                $($(pub $constant: u32,)+)?
                $(pub $param: $param_type,)*
            }

            impl $type {
                /// Its interface.
                pub const SPEC: $crate::KernelSpec = $crate::KernelSpec {
                    family: stringify!($family),
                    name: stringify!($name),
                    group: $group,
                    reads: &[$(stringify!($read)),*],
                    writes: &[$(stringify!($write)),+],
                    constants: &[$($(stringify!($constant)),+)?],
                    variants: $crate::spec::kernels!(@or_empty $($variants.as_flattened())?),
                    params: &[$($crate::Param {
                        name: stringify!($param),
                        scalar: <$param_type as $crate::ParamType>::SCALAR,
                        length: <$param_type as $crate::ParamType>::LENGTH,
                    }),*],
                    newer_architectures: $crate::spec::kernels!(@or_empty $(&$architectures)?),
                };
            }

            impl<B: Copy> $crate::Kernel for $type<B> {
                type Buffer = B;

                #[inline]
                fn module(&self) -> $crate::Module {
                    const FIRST: $crate::Module = $crate::Module::first_of(stringify!($name));
                    FIRST.with_constants(&[$($(self.$constant),+)?])
                }

                #[inline]
                fn buffers(&self) -> impl AsRef<[B]> {
                    [$(self.$read,)* $(self.$write),+]
                }

                #[inline]
                fn write_params(&self, block: &mut [u8]) {
                    $crate::spec::concatenate(block, &[$(bytemuck::bytes_of(&self.$param)),*]);
                }
            }
        )*
    };
    (@or_empty) => { &[] };
    (@or_empty $slice:expr) => { $slice };
}
pub(crate) use kernels;

#[inline]
pub(crate) fn concatenate(block: &mut [u8], parts: &[&[u8]]) {
    let mut start = 0;
    for part in parts {
        block[start..start + part.len()].copy_from_slice(part);
        start += part.len();
    }
}
