use gpumat::color::{ColorFormat, Frame, YuvEncoding};
use gpumat::{Depth, Dyn, HostMat, PixelType, Size, Stream};
use gpumat_tests::{Guarded, noise_of_type, oracle};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Color(ColorFormat),
    Nv12(YuvEncoding),
    /// With this many channels in the chroma matrix.
    Nv12Planes(YuvEncoding, usize),
    /// With this many channels.
    Yuyv(YuvEncoding, usize),
}

/// Every format, every way to hold YUV, and every encoding.
pub fn sources() -> impl Iterator<Item = Source> {
    let yuv = [
        Source::Nv12(YuvEncoding::Bt601Limited),
        Source::Nv12Planes(YuvEncoding::Bt709Limited, 2),
        Source::Nv12Planes(YuvEncoding::Bt601Full, 1),
        Source::Yuyv(YuvEncoding::Bt709Full, 2),
        Source::Yuyv(YuvEncoding::Bt601Limited, 1),
        Source::Yuyv(YuvEncoding::Bt709Limited, 4),
    ];
    ColorFormat::ALL.map(Source::Color).into_iter().chain(yuv)
}

/// A random frame in guarded views, and the colours that it stands for.
pub struct Sample {
    source: Source,
    planes: Vec<Guarded<Dyn>>,
    pub stored: Vec<HostMat>,
    pub rgba: HostMat<[u8; 4]>,
}

impl Sample {
    /// YUV grows to the next size that it can have.
    pub fn new(stream: &Stream, source: Source, size: Size, offset: usize) -> Self {
        let (width, height) = (size.width.next_multiple_of(2), size.height.next_multiple_of(2));
        let (size, shapes) = match source {
            Source::Color(format) => {
                (size, vec![(size.width, size.height, format.pixel_type().channels())])
            }
            Source::Nv12(_) => (Size::new(width, height), vec![(width, height / 2 * 3, 1)]),
            Source::Nv12Planes(_, n) => {
                (Size::new(width, height), vec![(width, height, 1), (width / n, height / 2, n)])
            }
            Source::Yuyv(_, n) => (Size { width, ..size }, vec![(2 * width / n, size.height, n)]),
        };
        let random = |(width, height, channels)| {
            let pixel_type = PixelType::new(Depth::U8, channels).unwrap();
            noise_of_type((width, height), pixel_type, height as u64)
        };
        let stored: Vec<HostMat> = shapes.into_iter().map(random).collect();
        let rgba = HostMat::from_fn(size, |x, y| {
            let (first, last) = (stored[0].as_view(), stored[stored.len() - 1].as_view());
            let (row, even) = (first.row_bytes(y), x / 2 * 2);
            let nv12 = |chroma: &[u8]| [row[x], chroma[even], chroma[even + 1]];
            let (yuv, encoding) = match source {
                Source::Color(format) => {
                    let channels = first.channels();
                    return oracle::color::decode(&row[x * channels..][..channels], format);
                }
                Source::Nv12(encoding) => (nv12(first.row_bytes(height + y / 2)), encoding),
                Source::Nv12Planes(encoding, _) => (nv12(last.row_bytes(y / 2)), encoding),
                Source::Yuyv(encoding, _) => {
                    ([row[2 * x], row[2 * even + 1], row[2 * even + 3]], encoding)
                }
            };
            oracle::color::decode(&oracle::color::from_yuv(yuv, encoding), ColorFormat::Rgb)
        });
        let planes = stored.iter().map(|plane| Guarded::holding(stream, plane, offset)).collect();
        Self { source, planes, stored, rgba: rgba.unwrap() }
    }

    pub fn with_frame<T>(&self, work: impl FnOnce(Frame<'_>) -> T) -> T {
        let views: Vec<_> = self.planes.iter().map(Guarded::view).collect();
        work(match self.source {
            Source::Color(format) => Frame::new(&views[0], format),
            Source::Nv12(encoding) => Frame::nv12(&views[0], encoding),
            Source::Nv12Planes(encoding, _) => Frame::nv12_planes(&views[0], &views[1], encoding),
            Source::Yuyv(encoding, _) => Frame::yuyv(&views[0], encoding),
        })
    }
}
