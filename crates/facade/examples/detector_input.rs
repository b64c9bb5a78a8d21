//! Prepares a decoder's frame for a detector, and the boxes that it finds for a classifier:
//! `cargo run --example detector_input`.

use anyhow::Result;
use gpumat::color::{Frame, NetworkInput, YuvEncoding};
use gpumat::{Device, HostMat, Rect, f16};

const WIDTH: usize = 1280;
const HEIGHT: usize = 720;
const LAMP: Rect = Rect::new(900, 200, 120, 80);

fn main() -> Result<()> {
    let stream = Device::best()?.stream()?;
    let planes = stream.upload(&decoded_frame()?)?;
    let frame = Frame::nv12(&planes, YuvEncoding::Bt709Limited);

    let input = NetworkInput::letterbox((640, 640));
    let (tensor, mapping) = stream.network_input::<f32>(frame, &input)?;
    println!("the detector gets 3x640x640 of f32, with the picture in {}", mapping.content);

    let corners = detect(stream.download(&tensor)?.pixels(), input.size.width);
    let [[left, top], [right, bottom]] =
        corners.map(|corner| mapping.to_source(corner).map(|it| it.round() as usize));
    let found = Rect::new(left, top, right - left, bottom - top);
    println!("it finds {found} of the frame, where the lamp is {LAMP}");

    let (crops, _) =
        stream.network_batch::<f16>(frame, &[found], &NetworkInput::imagenet((224, 224)))?;
    let first = stream.download(&crops)?.pixels()[0];
    println!("the classifier gets 1x3x224x224 of f16, starting with {first}");
    Ok(())
}

/// A bright lamp in a dark room, as NV12.
fn decoded_frame() -> gpumat::Result<HostMat<u8>> {
    HostMat::from_fn((WIDTH, HEIGHT * 3 / 2), |x, y| {
        let lit = (LAMP.x..LAMP.x + LAMP.width).contains(&x)
            && (LAMP.y..LAMP.y + LAMP.height).contains(&y);
        match y {
            HEIGHT.. => 128,
            _ if lit => 235,
            _ => 40,
        }
    })
}

/// Stands in for a network: the corners of the box around what is bright in the first plane.
fn detect(planes: &[f32], width: usize) -> [[f32; 2]; 2] {
    let red = planes[..planes.len() / 3].iter().enumerate();
    let bright = red.filter(|(_, level)| **level > 0.8);
    let points = bright.map(|(index, _)| [(index % width) as f32, (index / width) as f32]);
    points.fold([[f32::MAX; 2], [0.0; 2]], |[[left, top], [right, bottom]], [x, y]| {
        [[left.min(x), top.min(y)], [right.max(x + 1.0), bottom.max(y + 1.0)]]
    })
}
