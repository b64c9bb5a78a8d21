use gpumat::ChannelOrder;

use super::Cases;

pub fn add(cases: &mut Cases) {
    for size in cases.video_sizes() {
        cases.add("rgb_to_grey", size, "u8c3->u8c1", 4 * size.area(), move |bench| {
            let (stream, color) = (bench.stream, bench.content.color(size)?);
            bench.time(
                || Ok((stream.copy(&color)?, stream.zeros::<u8>(size)?)),
                |(src, dst)| stream.to_grey_into(src, ChannelOrder::Rgb, dst),
            )
        });
    }
}
