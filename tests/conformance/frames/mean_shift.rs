use gpumat::color::MeanShiftParams;
use gpumat::{DeviceClass, HostMat, Rect, Size};
use gpumat_tests::{
    AWKWARD_SIZES, Guarded, assert_refused, assert_same, data_folder, device, noise, oracle,
    stream, widths_and_offsets,
};

/// Slopes and steps under mild noise, so that pixels travel.
fn landscape(size: Size) -> HostMat<[u8; 4]> {
    let grain = noise::<[u8; 4]>(size, 3);
    let pixel = |x: usize, y: usize| {
        let [red, green, blue, alpha] = grain.get(x, y).unwrap();
        let ground = [x * x / 40, 255 - y * y / 9 % 200, (x / 13 + y / 7) % 3 * 110];
        let level = |channel: usize, grain: u8| (ground[channel] as u8).saturating_add(grain / 16);
        [level(0, red), level(1, green), level(2, blue), alpha]
    };
    HostMat::from_fn(size, pixel).unwrap()
}

fn first_channels<const N: usize>(image: &HostMat<[u8; 4]>) -> HostMat<[u8; N]> {
    HostMat::from_fn(image.size(), |x, y| *image.get(x, y).unwrap().first_chunk().unwrap()).unwrap()
}

fn check<const N: usize>(image: &HostMat<[u8; 4]>, params: MeanShiftParams, offsets: [usize; 2]) {
    let (stream, size) = (stream(), image.size());
    let expected = HostMat::from_fn(size, |x, y| oracle::color::mean_shift(image, x, y, &params));
    let src = Guarded::holding(&stream, &first_channels::<N>(image), offsets[0]);
    let mut dst = Guarded::<[u8; N]>::output(&stream, size, src.view().pixel_type(), offsets[1]);
    stream.mean_shift_into(&src.view(), &params, &mut dst.view_mut()).unwrap();
    let expected = first_channels::<N>(&expected.unwrap());
    assert_same(&dst.finish(&stream), &expected, format_args!("{params:?}"));
}

#[test]
fn every_width_and_small_radius_equals_the_oracle() {
    let shapes = widths_and_offsets().chain(AWKWARD_SIZES.map(|size| (size, 0, 0)));
    for (turn, (size, src, dst)) in shapes.chain([(Size::new(0, 3), 0, 0)]).enumerate() {
        let params = MeanShiftParams::new(1 + turn % 9, 12.5 + turn as f64);
        [check::<3>, check::<4>][turn / 4 % 2](&landscape(size), params, [src, dst]);
    }
}

#[test]
fn termination_criteria_equal_the_oracle() {
    let image = landscape(Size::new(75, 37));
    for (spatial_radius, color_radius, iterations, epsilon) in [
        (3, 30.0, 1, 1.0),
        (4, 25.0, 100, 0.0),
        (5, 40.0, 9, 6.5),
        (2, 0.0, 5, 1.0),
        (17, 30.0, 6, 1.0),
    ] {
        let params = MeanShiftParams { spatial_radius, color_radius, iterations, epsilon };
        check::<4>(&image, params, [0, 0]);
    }
}

#[test]
fn the_largest_windows_do_not_overflow() {
    let white = HostMat::from_fn((3, 2), |x, y| [255, 255 - (x * y) as u8, 255, 9]).unwrap();
    check::<4>(&white, MeanShiftParams::new(255, 1e30), [0, 0]);
    check::<3>(&landscape(Size::new(4, 3)), MeanShiftParams::new(255, 14.0), [1, 1]);
    check::<3>(&noise((5, 4), 1), MeanShiftParams::new(70, 300.0), [1, 1]);
}

#[test]
fn coordinates_past_16_bits_equal_the_oracle() {
    check::<3>(&noise((70_000, 1), 1), MeanShiftParams::new(1, 150.0), [0, 0]);
    check::<4>(&noise((1, 65_537), 1), MeanShiftParams::new(1, 150.0), [0, 0]);
}

#[test]
fn a_flat_image_stays_as_it_is() {
    let (stream, flat) = (stream(), HostMat::from_fn((20, 20), |_, _| [200_u8; 3]).unwrap());
    let filtered =
        stream.mean_shift(&stream.upload(&flat).unwrap(), &MeanShiftParams::new(5, 10.0));
    assert_same(&stream.download(&filtered.unwrap()).unwrap(), &flat, "flat");
}

/// OpenCV multiplies by a rounded reciprocal where gpumat divides, which changes 64 pixels.
#[test]
fn cones_agree_with_opencv() {
    let Some(folder) = data_folder("opencv-gpu/meanshift") else { return };
    let read = |name: &str| image::open(folder.join(name)).unwrap().into_rgb8();
    let (stream, cones, expected) = (stream(), read("cones.png"), read("con_result.png"));
    let (width, height) = (cones.width() as usize, cones.height() as usize);
    // A corner has to do for slow devices. A pixel can travel, but few near the cut's edges do far.
    let is_slow = device().info().class == DeviceClass::SoftwareGpu;
    let (cut, compared) =
        if is_slow { ((160, 128), (64, 32)) } else { ((width, height), (width, height)) };
    let cones = stream.upload(&cones).unwrap();
    let part = cones.view(Rect::from(Size::from(cut))).unwrap();
    let found = stream.mean_shift(&part, &MeanShiftParams::new(30, 30.0)).unwrap();
    let found = stream.download(&found).unwrap();
    let differences = HostMat::from_fn(compared, |x, y| {
        let (found, expected) = (found.get(x, y).unwrap(), expected.get_pixel(x as u32, y as u32));
        (0..3).map(|channel| found[channel].abs_diff(expected[channel])).max().unwrap()
    });
    let differing: Vec<_> =
        differences.unwrap().into_pixels().into_iter().filter(|&by| by > 0).collect();
    assert!(differing.iter().all(|&by| by <= 5), "{differing:?}");
    assert!(if is_slow { differing.len() <= 2 } else { differing.len() == 64 }, "{differing:?}");
}

#[test]
fn impossible_parameters_are_refused() {
    let (stream, good) = (stream(), MeanShiftParams::new(3, 10.0));
    let image = stream.zeros::<[u8; 3]>((4, 4)).unwrap();
    for (params, argument) in [
        (MeanShiftParams::new(0, 10.0), "spatial_radius"),
        (MeanShiftParams::new(256, 10.0), "spatial_radius"),
        (MeanShiftParams::new(3, -1.0), "color_radius"),
        (MeanShiftParams::new(3, f64::INFINITY), "color_radius"),
        (MeanShiftParams { iterations: 0, ..good }, "iterations"),
        (MeanShiftParams { iterations: 101, ..good }, "iterations"),
        (MeanShiftParams { epsilon: f64::NAN, ..good }, "epsilon"),
    ] {
        assert_refused(stream.mean_shift(&image, &params), &[argument]);
    }
    let mut grey = stream.zeros::<u8>((4, 4)).unwrap();
    assert_refused(stream.mean_shift(&grey, &good), &["src", "u8c1", "3 or 4"]);
    assert_refused(stream.mean_shift_into(&image, &good, &mut grey), &["dst", "u8c3"]);
}
