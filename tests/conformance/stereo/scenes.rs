//! Real pairs with known disparities.

use std::fs;
use std::path::Path;

use gpumat::stereo::{DenseParams, Sgm, SgmParams, SgmPaths};
use gpumat::{Device, HostMat, Rect};
use gpumat_tests::{assert_same, data_folder, device, stream};

use super::inputs::{Pair, match_views, matcher, sgm_oracle};

pub fn load_image(path: &Path) -> HostMat<[u8; 3]> {
    let image = image::open(path).unwrap().into_rgb8();
    let pixel = |x, y| image.get_pixel(x as u32, y as u32).0;
    HostMat::from_fn((image.width() as usize, image.height() as usize), pixel).unwrap()
}

fn load_pair(folder: &Path) -> Pair<[u8; 3]> {
    ["left.png", "right.png"].map(|name| load_image(&folder.join(name)))
}

/// The matched, the dense and the measured disparities, in pixels.
fn solve(device: &Device, pair: &Pair<[u8; 3]>, params: SgmParams) -> [HostMat<f32>; 3] {
    let stream = device.stream().unwrap();
    let [left, right] = pair.each_ref().map(|image| stream.upload(image).unwrap());
    let matched = Sgm::new(device, params).unwrap().compute(&stream, &left, &right).unwrap();
    let dense = stream.make_dense(&matched, &left, &DenseParams::default()).unwrap();
    let measured = stream.keep_measured(&dense.disparity, &dense.measured).unwrap();
    [matched, dense.disparity, measured].map(|map| {
        let pixels = stream.export_disparity(&map, 1.0, f32::INFINITY).unwrap();
        stream.download(&pixels).unwrap()
    })
}

/// The percentage of pixels of known truth, which is in 256ths, that are off by more than `limit`.
fn percent_bad(found: &HostMat<f32>, truth: &[u16], limit: f32) -> f64 {
    let known = found.pixels().iter().zip(truth).filter(|(_, truth)| **truth != 0);
    let bad =
        known.clone().filter(|(found, truth)| (**found - f32::from(**truth) / 256.0).abs() > limit);
    100.0 * bad.count() as f64 / known.count() as f64
}

#[test]
fn the_defaults_are_accurate_and_equal_the_cpu() {
    let Some(folder) = data_folder("stereo") else { return };
    let scenes: Vec<serde_json::Value> =
        serde_json::from_slice(&fs::read(folder.join("scenes.json")).unwrap()).unwrap();
    let (mut bad1, mut bad2, mut reported, mut wrong) = (0.0, 0.0, 0.0, 0.0);
    for scene in &scenes {
        let name = scene["name"].as_str().unwrap();
        let params = SgmParams {
            disparities: scene["ndisp"].as_u64().unwrap() as usize,
            ..Default::default()
        };
        let pair = load_pair(&folder.join(name));
        let [matched, dense, measured] = solve(device(), &pair, params);
        let [cpu_matched, cpu_dense, cpu_measured] = solve(&Device::cpu(), &pair, params);
        assert_same(&matched, &cpu_matched, name);
        assert_same(&dense, &cpu_dense, name);
        assert_same(&measured, &cpu_measured, name);
        assert!(dense.pixels().iter().all(|value| value.is_finite()), "{name} has holes");

        let truth = image::open(folder.join(name).join("truth.png")).unwrap().into_luma16();
        bad1 += percent_bad(&dense, &truth, 1.0) / scenes.len() as f64;
        bad2 += percent_bad(&dense, &truth, 2.0) / scenes.len() as f64;
        let missing = percent_bad(&measured, &truth, f32::MAX);
        reported += (100.0 - missing) / scenes.len() as f64;
        wrong += 100.0 * (percent_bad(&measured, &truth, 2.0) - missing)
            / (100.0 - missing)
            / scenes.len() as f64;
    }
    assert!(!scenes.is_empty() && bad1 <= 8.1 && bad2 <= 5.0, "bad1 {bad1:.2}%, bad2 {bad2:.2}%");
    assert!(reported >= 85.0 && wrong <= 2.1, "{reported:.2}% measured, {wrong:.2}% of them wrong");
}

#[test]
fn part_of_a_scene_equals_the_oracle() {
    let Some(folder) = data_folder("stereo") else { return };
    let part = |image: HostMat<_>| {
        image.view(Rect::new(101, 150, 301, 123)).unwrap().to_host_mat().unwrap()
    };
    let pair = load_pair(&folder.join("motorcycle")).map(part);
    for paths in [SgmPaths::Four, SgmPaths::Eight] {
        let params = SgmParams { disparities: 64, paths, ..Default::default() };
        let found = match_views(&stream(), &mut matcher(params), &pair, 1);
        assert_same(&found, &sgm_oracle(&pair, &params), paths.count());
    }
}
