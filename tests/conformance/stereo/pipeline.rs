use gpumat::camera::{Calibration, Camera, Lens, StereoRig};
use gpumat::demo::Scene;
use gpumat::stereo::{Csbp, CsbpParams, PairFault, PipelineParams, StereoPipeline};
use gpumat::{Device, Error, HostMat, Rect};
use gpumat_tests::{assert_refused, assert_same, device, noise, stream};

const SIZE: (usize, usize) = (200, 112);
const NO_TURN: [[f64; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

fn pipeline(device: &Device, calibration: Option<Calibration>) -> StereoPipeline {
    StereoPipeline::new(device, calibration, PipelineParams::default()).unwrap()
}

/// The scene through two unlike lenses, of which the right one sits 9 rows lower.
fn raw_frames(scene: &Scene) -> (StereoRig, [HostMat<[u8; 3]>; 2]) {
    let (f, centre) = (scene.focal_length, [99.5, 55.5]);
    let cameras = [
        Camera::new([f; 2], centre, Lens::PlumbBob([0.25, 0.0, 0.002, 0.0, 0.0])),
        Camera::new([f; 2], [103.0, 64.5], Lens::Fisheye([0.4, 0.0, 0.0, 0.0])),
    ];
    let ideal = Camera::new([f; 2], centre, Lens::IDEAL);
    let stream = Device::cpu().stream().unwrap();
    let frames = [(&scene.left, cameras[0]), (&scene.right, cameras[1])].map(|(image, camera)| {
        let source = |x, y| ideal.project(camera.ray([x as f64, y as f64]).unwrap());
        let map = HostMat::from_fn(SIZE, |x, y| source(x, y).map(|it| it as f32)).unwrap();
        let (image, map) = (stream.upload(image).unwrap(), stream.upload(&map).unwrap());
        let raw = stream.remap(
            &image,
            gpumat::geometry::Map::pairs(&map),
            gpumat::geometry::Interpolation::Cubic,
        );
        stream.download(&raw.unwrap()).unwrap()
    });
    (StereoRig { cameras, rotation: NO_TURN, translation: [-scene.baseline, 0.0, 0.0] }, frames)
}

fn calibration(scene: &Scene, rig: StereoRig) -> Option<Calibration> {
    Some(Calibration { rig: Some(rig), ..scene.calibration() })
}

#[test]
fn raw_frames_give_the_true_depth_and_the_cloud_of_the_cpu() {
    let scene = Scene::render(SIZE).unwrap();
    let (rig, [left, right]) = raw_frames(&scene);
    let [frame, on_cpu] = [device(), &Device::cpu()]
        .map(|device| pipeline(device, calibration(&scene, rig)).process(&left, &right).unwrap());
    let (depth, cloud) = (frame.download_depth().unwrap(), frame.download_cloud().unwrap());
    let measured = frame.stream().download(&frame.measured).unwrap();
    assert_same(&measured, &on_cpu.stream().download(&on_cpu.measured).unwrap(), "the mask");

    let colors = frame.stream().download(&frame.rectified[0]).unwrap();
    let (mut points, mut errors) = (cloud.iter().zip(on_cpu.download_cloud().unwrap()), Vec::new());
    for (index, &metres) in depth.pixels().iter().enumerate().filter(|it| !it.1.is_nan()) {
        let (point, expected) = points.next().unwrap();
        assert_eq!((measured.pixels()[index], point.position[2]), (255, metres));
        assert_eq!(point.color[..3], colors.bytes()[3 * index..][..3]);
        assert!(
            (0..3)
                .all(|axis| (point.position[axis] - expected.position[axis]).abs() < 1e-5 * metres)
        );
        let disparity = (scene.focal_length * scene.baseline) as f32 / metres;
        errors.push((disparity - scene.truth.pixels()[index]).abs());
    }
    errors.sort_by(f32::total_cmp);
    assert!(errors.len() == cloud.len() && cloud.len() > 200 * 112 / 2, "{} points", cloud.len());
    assert!(errors[errors.len() / 2] < 0.25, "the median error is {}", errors[errors.len() / 2]);
    // The lens shows nothing of the corners.
    assert!(depth.get(199, 0).unwrap().is_nan() && depth.get(198, 110).unwrap().is_nan());
}

#[test]
fn frames_in_flight_keep_their_own_results_and_memory_stops_growing() {
    let (scene, device) = (Scene::render(SIZE).unwrap(), gpumat_tests::open_device());
    let params = PipelineParams { survey_every_frame: false, ..Default::default() };
    let pipeline = StereoPipeline::new(&device, scene.calibration(), params).unwrap();
    let mut pipeline = pipeline.with_matcher(
        Csbp::new(&device, CsbpParams { disparities: 16, ..Default::default() }).unwrap(),
    );
    let rights = [&scene.right, &scene.left];
    let expected =
        rights.map(|it| pipeline.process(&scene.left, it).unwrap().download_cloud().unwrap());
    assert!(expected[0].len() > 10_000 && expected[1].is_empty());
    let mut previous = pipeline.process(&scene.left, rights[1]).unwrap();
    let mut held = Vec::new();
    for turn in 0..12 {
        let next = pipeline.process(&scene.left, rights[turn % 2]).unwrap();
        assert!(previous.download_cloud().unwrap() == expected[(turn + 1) % 2], "frame {turn}");
        previous = next;
        let memory = device.memory().unwrap();
        held.push(memory.used + memory.pooled);
    }
    let is_shared_with_other_tests = device.info().backend == gpumat::BackendKind::Cpu;
    assert!(is_shared_with_other_tests || held[4] == held[11], "{held:?}");
}

#[test]
fn the_range_follows_an_object_that_comes_close() {
    let (wall, object) = (noise::<u8>((300, 112), 1), noise::<u8>((24, 24), 2));
    let mut pipeline = pipeline(device(), None);
    for (near, end) in [(8, 16), (70, 80)] {
        let [left, right] = [0, 1].map(|side| {
            let inside = |x: usize, y: usize| {
                object.get((x + side * near).wrapping_sub(120), y.wrapping_sub(40))
            };
            HostMat::from_fn(SIZE, |x, y| inside(x, y).or(wall.get(x + 3 * side, y)).unwrap())
                .unwrap()
        });
        let frame = pipeline.process(&left, &right).unwrap();
        assert_eq!(frame.disparity.scale().range(), 0..end);
        let steps = frame.stream().download(frame.disparity.steps()).unwrap();
        assert!((steps.get(132, 52).unwrap() - 16 * near as i16).abs() <= 4);
        assert_refused(frame.download_depth(), &["depth", "calibration"]);
    }
}

#[test]
fn a_swapped_or_unrectified_pair_is_refused() {
    let scene = Scene::render(SIZE).unwrap();
    let (rig, [left, right]) = raw_frames(&scene);
    let fault = |calibration, left: &HostMat<[u8; 3]>, right: &HostMat<[u8; 3]>| match pipeline(
        device(),
        calibration,
    )
    .process(left, right)
    {
        Err(Error::Pair { fault }) => fault,
        other => panic!("{other:?}"),
    };
    assert_eq!(fault(None, &scene.right, &scene.left), PairFault::Swapped);
    assert_eq!(fault(calibration(&scene, rig), &right, &left), PairFault::Swapped);
    assert!(matches!(fault(None, &left, &right), PairFault::NotRectified { rows: 7..=12 }));
    let rows =
        |image: &HostMat<_>, top| image.view(Rect::new(0, top, 200, 100)).unwrap().to_host_mat();
    let (left, right) = (rows(&scene.left, 0).unwrap(), rows(&scene.right, 3).unwrap());
    assert_eq!(fault(None, &left, &right), PairFault::NotRectified { rows: 3 });
    let mut sized = pipeline(device(), Some(scene.calibration()));
    assert_refused(sized.process(&left, &right), &["200x112", "200x100"]);
}

#[test]
fn a_survey_claims_nothing_of_blank_tiny_or_unrelated_images() {
    let stream = stream();
    let blank = HostMat::<u8>::zeros(SIZE).unwrap();
    let noises = [SIZE, (1, 1), (700, 1), (1, 50)].map(|size| [noise(size, 1), noise(size, 2)]);
    for pair in noises.into_iter().chain([[blank.clone(), blank]]) {
        let [left, right] = pair.map(|image| stream.upload(&image).unwrap());
        let survey = stream.survey_pair(&left, &right, 8, None).unwrap();
        assert_eq!((survey.disparities, survey.fault), (None, None), "{}", left.size());
    }
}

#[test]
fn a_blank_area_of_a_later_frame_has_no_depth_with_any_matcher() {
    let (scene, device) = (Scene::render(SIZE).unwrap(), device());
    let glare = |image: &HostMat<[u8; 3]>| {
        let is_lit = |x, y| (60..140).contains(&x) && (30..80).contains(&y);
        let pixel = |x, y| if is_lit(x, y) { [255; 3] } else { image.get(x, y).unwrap() };
        HostMat::from_fn(SIZE, pixel).unwrap()
    };
    for dense in [None, Some(Default::default())] {
        let params = PipelineParams { dense, ..Default::default() };
        let csbp = Csbp::new(device, CsbpParams { disparities: 16, ..Default::default() });
        let pipeline = StereoPipeline::new(device, scene.calibration(), params).unwrap();
        let mut pipeline = pipeline.with_matcher(csbp.unwrap());
        let mut is_seen = |left: &HostMat<_>, right: &HostMat<_>| {
            let frame = pipeline.process(left, right).unwrap();
            let measured = frame.stream().download(&frame.measured).unwrap().get(100, 55).unwrap();
            (measured != 0, frame.download_depth().unwrap().get(100, 55).unwrap().is_finite())
        };
        assert_eq!(is_seen(&scene.left, &scene.right), (true, true));
        assert_eq!(is_seen(&glare(&scene.left), &glare(&scene.right)), (false, false));
    }
}
