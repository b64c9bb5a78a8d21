use gpumat::{HistogramAxis, HostMat, Mat, Scalar, Size};

use super::{Cases, FULL_HD};

pub fn add(cases: &mut Cases) {
    for size in cases.video_sizes() {
        one_channel::<u8>(cases, "histogram_256", size);
    }
    let size = cases.size(FULL_HD);
    one_channel::<u16>(cases, "histogram_wide_256", size);
    one_channel::<f32>(cases, "histogram_wide_256", size);
    cases.add("histogram_30x32", size, "u8c3", 3 * size.area(), move |bench| {
        let (stream, color) = (bench.stream, bench.content.color(size)?);
        bench.time(
            || Ok((stream.to_hsv(&*color)?, stream.zeros::<i32>((32, 30))?)),
            |(hsv, dst)| stream.histogram_into(&hue_and_saturation(hsv), None, dst),
        )
    });
    cases.add("back_project_30x32", size, "u8c3->u8c1", 4 * size.area(), move |bench| {
        let (stream, color) = (bench.stream, bench.content.color(size)?);
        let counts = stream.histogram(&hue_and_saturation(&stream.to_hsv(&*color)?), None)?;
        bench.time(
            || Ok((stream.to_hsv(&*color)?, stream.zeros::<u8>(size)?)),
            |(hsv, dst)| stream.back_project_into(&hue_and_saturation(hsv), &counts, 0.01, dst),
        )
    });
}

fn hue_and_saturation(hsv: &Mat<[u8; 3]>) -> [HistogramAxis<'_>; 2] {
    [HistogramAxis::new(hsv, 0, 30, 0.0..180.0), HistogramAxis::new(hsv, 1, 32, 0.0..256.0)]
}

fn one_channel<S: Scalar>(cases: &mut Cases, name: &str, size: Size) {
    cases.add(name, size, S::TYPE, S::TYPE.bytes() * size.area(), move |bench| {
        let (stream, grey) = (bench.stream, bench.content.grey(size)?);
        let levels = stream.download(&grey)?.into_pixels().into_iter();
        let values = levels.map(|level| S::saturate(level.into())).collect();
        let image = stream.upload(&HostMat::from_pixels(values, size)?)?;
        bench.time(
            || Ok((stream.copy(&image)?, stream.zeros::<i32>((256, 1))?)),
            |(src, dst)| {
                stream.histogram_into(&[HistogramAxis::new(src, 0, 256, 0.0..256.0)], None, dst)
            },
        )
    });
}
