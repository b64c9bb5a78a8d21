//! Every public operation, each with its operands and its oracle.

pub mod color;
pub mod dft;
pub mod disparity;
pub mod geometry;
pub mod histogram;
pub mod matrix;
pub mod stereo;

use gpumat::{HostMat, Pixel, PixelType, Size};
use gpumat_tests::oracle::matrix::{build, encode, pixel};

fn typed<P: Pixel>(mat: &HostMat) -> HostMat<P> {
    mat.clone().into_typed().unwrap()
}

fn from_fn<P: Pixel>(size: Size, pixel: impl FnMut(usize, usize) -> P) -> HostMat {
    HostMat::from_fn(size, pixel).unwrap().into_dyn()
}

fn map<P: Pixel, Q: Pixel>(mat: &HostMat, change: impl Fn(P) -> Q) -> HostMat {
    let mat = typed::<P>(mat);
    from_fn(mat.size(), |x, y| change(mat.get(x, y).unwrap()))
}

fn from_numbers(size: Size, of: PixelType, numbers: impl IntoIterator<Item = f64>) -> HostMat {
    let mut mat = HostMat::zeros_dyn(size, of).unwrap();
    mat.bytes_mut().copy_from_slice(&encode(of.depth(), numbers));
    mat
}

/// The first channels of an image of bytes, which a grey one repeats.
fn channels<const N: usize>(image: &HostMat) -> HostMat<[u8; N]> {
    let spread =
        |x, y| std::array::from_fn::<_, N, _>(|it| pixel(image, x, y)[it % image.channels()]);
    typed(&build(image.size(), <[u8; N]>::TYPE, spread))
}
