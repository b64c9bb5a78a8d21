//! Operations that move or convert values.

use gpumat::{Border, Depth, Flip, HostMat, Margins, PixelType, Scalar, Size, f16, with_scalar};

/// The bytes of one pixel.
pub fn pixel(mat: &HostMat, x: usize, y: usize) -> &[u8] {
    let bytes = mat.pixel_type().bytes();
    &mat.bytes()[(y * mat.width() + x) * bytes..][..bytes]
}

/// The matrix with the bytes `pixel(x, y)` at each position.
pub fn build<B: AsRef<[u8]>>(
    size: Size,
    pixel_type: PixelType,
    pixel: impl Fn(usize, usize) -> B,
) -> HostMat {
    let mut mat = HostMat::zeros_dyn(size, pixel_type).unwrap();
    for (index, bytes) in mat.bytes_mut().chunks_mut(pixel_type.bytes()).enumerate() {
        bytes.copy_from_slice(pixel(index % size.width, index / size.width).as_ref());
    }
    mat
}

/// The index that a border mode reads, found by stepping back into the range.
pub fn border_index(mut index: i64, length: usize, border: Border) -> Option<usize> {
    let last = length as i64 - 1;
    while index < 0 || index > last {
        index = match (border, index < 0) {
            (Border::Constant(_), _) => return None,
            (Border::Replicate, before) => {
                if before {
                    0
                } else {
                    last
                }
            }
            (Border::Reflect, true) => -1 - index,
            (Border::Reflect, false) => 2 * last + 1 - index,
            (Border::Reflect101, _) if last == 0 => 0,
            (Border::Reflect101, true) => -index,
            (Border::Reflect101, false) => 2 * last - index,
            (Border::Wrap, before) => index + if before { last + 1 } else { -last - 1 },
        };
    }
    Some(index as usize)
}

/// `src` inside margins.
pub fn pad(src: &HostMat, by: Margins, border: Border) -> HostMat {
    let values = if let Border::Constant(values) = border { values } else { [0.0; 4] };
    let constant = encode(src.depth(), values.into_iter().cycle().take(src.channels()));
    let size = Size::new(by.left + src.width() + by.right, by.top + src.height() + by.bottom);
    build(size, src.pixel_type(), |x, y| {
        let x = border_index(x as i64 - by.left as i64, src.width(), border);
        let y = border_index(y as i64 - by.top as i64, src.height(), border);
        x.zip(y).map_or(&constant[..], |(x, y)| pixel(src, x, y))
    })
}

/// The mirror image.
pub fn flip(src: &HostMat, flip: Flip) -> HostMat {
    build(src.size(), src.pixel_type(), |x, y| {
        let (opposite_x, opposite_y) = (src.width() - 1 - x, src.height() - 1 - y);
        match flip {
            Flip::Horizontal => pixel(src, opposite_x, y),
            Flip::Vertical => pixel(src, x, opposite_y),
            Flip::Both => pixel(src, opposite_x, opposite_y),
        }
    })
}

/// The columns as rows.
pub fn transpose(src: &HostMat) -> HostMat {
    build(Size::new(src.height(), src.width()), src.pixel_type(), |x, y| pixel(src, y, x))
}

/// One channel.
pub fn plane(src: &HostMat, channel: usize) -> HostMat {
    let bytes = src.depth().bytes();
    let plane_type = PixelType::single(src.depth());
    build(src.size(), plane_type, |x, y| &pixel(src, x, y)[channel * bytes..][..bytes])
}

/// `chosen` where the mask is not 0, and `other` elsewhere.
pub fn select(mask: &HostMat, chosen: &HostMat, other: &HostMat) -> HostMat {
    build(mask.size(), other.pixel_type(), |x, y| {
        pixel(if pixel(mask, x, y) == [0] { other } else { chosen }, x, y)
    })
}

/// Each value's entry in a table that is a row of 256 pixels.
pub fn look_up(src: &HostMat, table: &HostMat) -> HostMat {
    let mut dst = src.clone();
    for (index, value) in dst.bytes_mut().iter_mut().enumerate() {
        *value = pixel(table, usize::from(*value), 0)[index % table.channels()];
    }
    dst
}

/// Every channel value as a number.
pub fn numbers(mat: &HostMat) -> Vec<f64> {
    with_scalar!(mat.depth(), S => mat.values::<S>().unwrap().iter().map(|it| it.to_f64()).collect())
}

/// The bytes of the nearest values of a depth.
pub fn encode(depth: Depth, numbers: impl IntoIterator<Item = f64>) -> Vec<u8> {
    let bytes = |number: f64| {
        // Casts to integers saturate, and take NaN as 0.
        let whole = number.round_ties_even();
        match depth {
            Depth::U8 => (whole as u8).to_ne_bytes().to_vec(),
            Depth::I8 => (whole as i8).to_ne_bytes().to_vec(),
            Depth::U16 => (whole as u16).to_ne_bytes().to_vec(),
            Depth::I16 => (whole as i16).to_ne_bytes().to_vec(),
            Depth::I32 => (whole as i32).to_ne_bytes().to_vec(),
            Depth::F16 => nearest_f16(number).to_ne_bytes().to_vec(),
            Depth::F32 => (number as f32).to_ne_bytes().to_vec(),
            Depth::F64 => number.to_ne_bytes().to_vec(),
        }
    };
    numbers.into_iter().flat_map(bytes).collect()
}

/// Rounds to the spacing of f16 values near the number, after which no conversion rounds again.
fn nearest_f16(number: f64) -> f16 {
    let exponent = (-14..=15).rfind(|&power| 2_f64.powi(power) <= number.abs()).unwrap_or(-14);
    let spacing = 2_f64.powi(exponent - 10);
    f16::from_f64((number / spacing).round_ties_even() * spacing)
}

/// `value * scale + offset` in another depth.
pub fn convert(src: &HostMat, depth: Depth, scale: f64, offset: f64) -> HostMat {
    let wide = [src.depth(), depth].iter().any(|it| matches!(it, Depth::I32 | Depth::F64));
    let converted = numbers(src).into_iter().map(|value| match (scale, offset) {
        (1.0, 0.0) => value,
        _ if wide => value * scale + offset,
        _ => f64::from(value as f32 * scale as f32 + offset as f32),
    });
    let mut dst = HostMat::zeros_dyn(src.size(), src.pixel_type().with_depth(depth)).unwrap();
    dst.bytes_mut().copy_from_slice(&encode(depth, converted));
    dst
}
