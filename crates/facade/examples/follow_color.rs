//! Follows a coloured ball through a video by back projection: `cargo run --example follow_color`.

use anyhow::{Result, ensure};
use gpumat::color::ColorFormat;
use gpumat::demo::Scene;
use gpumat::histogram::HistogramAxis;
use gpumat::{Device, HostMat, Mat, MatRef, Rect};

const BALL_RADIUS: usize = 14;
/// Half the side of the square in which the ball is looked for.
const REACH: usize = 40;

fn main() -> Result<()> {
    let stream = Device::best()?.stream()?;
    let room = Scene::render((480, 270))?.left;

    // Learn the ball's colours from a box in the first frame.
    let mut center = ball_position(0);
    let mut frame = stream.upload(&film(&room, center)?)?;
    let mut hsv = stream.to_hsv(&frame)?;
    let sample = hsv.view(Rect::new(center[0] - 9, center[1] - 9, 18, 18))?;
    let colors = stream.histogram(&hue_and_saturation(&sample), None)?;

    let mut likeness: Mat<u8> = stream.zeros(frame.size())?;
    for time in 1..=20 {
        stream.upload_into(&film(&room, ball_position(time))?, &mut frame)?;
        stream.convert_color_into(&frame, ColorFormat::Hsv, &mut hsv)?;
        stream.back_project_into(&hue_and_saturation(&hsv), &colors, 8.0, &mut likeness)?;

        let near = Rect::new(center[0] - REACH, center[1] - REACH, 2 * REACH, 2 * REACH);
        let [x, y] = centroid(&stream.download(&*likeness.view(near)?)?)?;
        center = [near.x + x, near.y + y];
        println!("frame {time:2}: found at {center:?}, truly at {:?}", ball_position(time));
    }
    Ok(())
}

/// Leaving out the brightness makes the histogram proof against shadows.
fn hue_and_saturation(hsv: &MatRef<[u8; 3]>) -> [HistogramAxis<'_>; 2] {
    [HistogramAxis::new(hsv, 0, 30, 0.0..180.0), HistogramAxis::new(hsv, 1, 32, 0.0..256.0)]
}

fn centroid(weights: &HostMat<u8>) -> Result<[usize; 2]> {
    let (mut total, mut x, mut y) = (0, 0, 0);
    for (index, &weight) in weights.pixels().iter().enumerate() {
        total += usize::from(weight);
        x += usize::from(weight) * (index % weights.width());
        y += usize::from(weight) * (index / weights.width());
    }
    ensure!(total > 0, "the ball is lost");
    Ok([x, y].map(|sum| (sum + total / 2) / total))
}

fn ball_position(time: usize) -> [usize; 2] {
    [60 + 18 * time, 70 + time.abs_diff(10).pow(2)]
}

/// The room with a shaded magenta ball in it.
fn film(room: &HostMat<[u8; 3]>, ball: [usize; 2]) -> gpumat::Result<HostMat<[u8; 3]>> {
    HostMat::from_fn(room.size(), |x, y| {
        let squared = x.abs_diff(ball[0]).pow(2) + y.abs_diff(ball[1]).pow(2);
        if squared > BALL_RADIUS.pow(2) {
            return room.pixels()[y * room.width() + x];
        }
        [240, 30, 200].map(|level| (level * (400 - squared) / 400) as u8)
    })
}
