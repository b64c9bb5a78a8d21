//! Colour conversions, mean shift and network input.

use gpumat::HostMat;
use gpumat::color::{
    ChannelOrder, ColorFormat, InputMapping, MeanShiftParams, NetworkInput, YuvEncoding,
};

/// The grey of a colour.
pub fn grey(red: u64, green: u64, blue: u64) -> u64 {
    (9798 * red + 19235 * green + 3735 * blue + 16384) / 32768
}

/// The hue, saturation and value of a colour.
pub fn hsv(rgb: [u8; 3]) -> [u8; 3] {
    let [red, green, blue] = rgb.map(i64::from);
    let value = red.max(green).max(blue);
    let spread = value - red.min(green).min(blue);
    if spread == 0 {
        return [0, 0, value as u8];
    }
    let turn = match value {
        _ if value == red => green - blue,
        _ if value == green => blue - red + 2 * spread,
        _ => red - green + 4 * spread,
    };
    let rounded = |dividend: i64, divisor: i64| (2 * dividend + divisor).div_euclid(2 * divisor);
    let saturation = rounded(spread * rounded(255 * 4096, value), 4096);
    let hue = rounded(turn * rounded(30 * 4096, spread), 4096);
    [hue.rem_euclid(180) as u8, saturation as u8, value as u8]
}

/// The colour of a hue, saturation and value, by the six sectors of the hue.
pub fn from_hsv([hue, saturation, value]: [u8; 3]) -> [u8; 3] {
    let (sector, along) = (hue % 180 / 30, u64::from(hue % 30));
    let faded = |thirtieths: u64| {
        let exact = u64::from(value) * (255 * 30 - u64::from(saturation) * thirtieths);
        ((2 * exact + 255 * 30) / (2 * 255 * 30)) as u8
    };
    let (least, falling, rising) = (faded(30), faded(along), faded(30 - along));
    match sector {
        0 => [value, rising, least],
        1 => [falling, value, least],
        2 => [least, value, rising],
        3 => [least, falling, value],
        4 => [rising, least, value],
        _ => [value, least, falling],
    }
}

/// The colour of Y, U and V.
pub fn from_yuv(yuv: [u8; 3], encoding: YuvEncoding) -> [u8; 3] {
    let [black, luma, red_v, green_v, green_u, blue_u] = match encoding {
        YuvEncoding::Bt601Limited => [16, 1_220_542, 1_673_527, 852_492, 409_993, 2_116_026],
        YuvEncoding::Bt601Full => [0, 1_048_576, 1_470_104, 748_826, 360_853, 1_858_077],
        YuvEncoding::Bt709Limited => [16, 1_220_945, 1_879_825, 558_796, 223_607, 2_215_014],
        YuvEncoding::Bt709Full => [0, 1_048_576, 1_651_297, 490_864, 196_424, 1_945_738],
    };
    let [y, u, v] = yuv.map(i64::from);
    let (level, u, v) = (luma * (y - black).max(0) + (1 << 19), u - 128, v - 128);
    [level + red_v * v, level - green_v * v - green_u * u, level + blue_u * u]
        .map(|sum| (sum >> 20).clamp(0, 255) as u8)
}

/// The red, green, blue and alpha of a pixel.
pub fn decode(pixel: &[u8], format: ColorFormat) -> [u8; 4] {
    let [red, green, blue] = match format {
        ColorFormat::Gray => [pixel[0]; 3],
        ColorFormat::Hsv => from_hsv([pixel[0], pixel[1], pixel[2]]),
        ColorFormat::Rgb | ColorFormat::Rgba => [pixel[0], pixel[1], pixel[2]],
        ColorFormat::Bgr | ColorFormat::Bgra => [pixel[2], pixel[1], pixel[0]],
    };
    [red, green, blue, pixel.get(3).copied().unwrap_or(255)]
}

/// A colour's channels in a format.
pub fn encode([red, green, blue, alpha]: [u8; 4], format: ColorFormat) -> Vec<u8> {
    match format {
        ColorFormat::Gray => vec![grey(red.into(), green.into(), blue.into()) as u8],
        ColorFormat::Hsv => hsv([red, green, blue]).into(),
        ColorFormat::Rgb => vec![red, green, blue],
        ColorFormat::Bgr => vec![blue, green, red],
        ColorFormat::Rgba => vec![red, green, blue, alpha],
        ColorFormat::Bgra => vec![blue, green, red, alpha],
    }
}

/// The colour that mean shift filtering gives one pixel.
pub fn mean_shift(
    image: &HostMat<[u8; 4]>,
    x: usize,
    y: usize,
    params: &MeanShiftParams,
) -> [u8; 4] {
    let color_at = |x: i64, y: i64| {
        let (x, y) = (x.clamp(0, image.width() as i64 - 1), y.clamp(0, image.height() as i64 - 1));
        let [red, green, blue, _] = image.pixels()[y as usize * image.width() + x as usize];
        [i64::from(red), i64::from(green), i64::from(blue)]
    };
    let distance = |a: [i64; 3], b: [i64; 3]| (0..3).map(|c| (a[c] - b[c]).pow(2)).sum::<i64>();
    let (alpha, radius) = (image.get(x, y).unwrap()[3], params.spatial_radius as i64);
    let (mut x, mut y) = (x as i64, y as i64);
    let mut color = color_at(x, y);
    for _ in 0..params.iterations {
        let (mut count, mut sum_x, mut sum_y, mut sums) = (0, 0, 0, [0; 3]);
        for row in y - radius..=y + radius {
            for column in x - radius..=x + radius {
                let other = color_at(column, row);
                if distance(other, color) as f64 <= params.color_radius * params.color_radius {
                    (count, sum_x, sum_y) = (count + 1, sum_x + column, sum_y + row);
                    sums = [sums[0] + other[0], sums[1] + other[1], sums[2] + other[2]];
                }
            }
        }
        if count == 0 {
            break;
        }
        let moved = (sum_x / count - x).abs() + (sum_y / count - y).abs();
        let mean = sums.map(|sum| sum / count);
        let change = moved + distance(mean, color);
        (x, y, color) = (sum_x / count, sum_y / count, mean);
        if moved == 0 || change as f64 <= params.epsilon {
            break;
        }
    }
    [color[0] as u8, color[1] as u8, color[2] as u8, alpha]
}

/// The value at (x, y) of one plane of a network's input.
pub fn network_value(
    frame: &HostMat<[u8; 4]>,
    input: &NetworkInput,
    InputMapping { source, content }: InputMapping,
    plane: usize,
    [x, y]: [usize; 2],
) -> f64 {
    let channel = if input.order == ChannelOrder::Rgb { plane } else { 2 - plane };
    let taps = |output: usize, outputs: usize, inputs: usize| {
        let position = (output as f64 + 0.5) * inputs as f64 / outputs as f64 - 0.5;
        let inside = |index: f64| index.clamp(0.0, inputs as f64 - 1.0) as usize;
        let (before, fraction) = (position.floor(), position - position.floor());
        [(inside(before), 1.0 - fraction), (inside(before + 1.0), fraction)]
    };
    let mut level = f64::from(input.padding[plane]);
    if (content.x..content.x + content.width).contains(&x)
        && (content.y..content.y + content.height).contains(&y)
    {
        level = 0.0;
        for (row, down) in taps(y - content.y, content.height, source.height) {
            for (column, across) in taps(x - content.x, content.width, source.width) {
                let pixel = frame.get(source.x + column, source.y + row).unwrap();
                level += down * across * f64::from(pixel[channel]);
            }
        }
    }
    (level / 255.0 - f64::from(input.mean[plane])) / f64::from(input.std[plane])
}
