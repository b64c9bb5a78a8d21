use gpumat::Size;
use gpumat::demo::Scene;

use crate::sandbox::Sandbox;

#[test]
fn it_writes_a_pair_that_stereo_matches_alike_and_prints_its_score() {
    let sandbox = Sandbox::new();
    let printed = sandbox.run("demo");
    let score = "score gpumat-demo/disparity.pfm gpumat-demo/truth.pfm";
    assert!(printed.contains("cpu device 0") && printed.contains(&sandbox.run(score)), "{printed}");
    let score = sandbox.json(&format!("{score} --json"));
    let figure = |name: &str| score[name].as_f64().unwrap();
    assert!(figure("bad1") < 3.0 && figure("bad2") < 1.0 && figure("density") == 100.0, "{score}");

    sandbox.run("stereo gpumat-demo/left.png gpumat-demo/right.png -o d.png");
    assert!(sandbox.read("d.png") == sandbox.read("gpumat-demo/disparity.png"));
}

#[test]
fn the_scene_has_the_same_bytes_on_every_machine() {
    let scene = Scene::render((160, 90)).unwrap();
    let bytes =
        [scene.left.bytes(), scene.right.bytes()].into_iter().flatten().map(|&it| it.into());
    let words = bytes.chain(scene.truth.pixels().iter().map(|value| value.to_bits()));
    let checksum =
        words.fold(0_u64, |sum, word: u32| sum.wrapping_mul(1_000_003) ^ u64::from(word));
    assert_eq!(checksum, 14_216_824_396_805_909_376);
}

#[test]
fn the_scene_renders_at_any_size_within_its_range() {
    for size in [(1, 1), (1, 301), (301, 1), (33, 77)] {
        let scene = Scene::render(size).unwrap();
        assert_eq!(scene.right.size(), Size::from(size));
        let range = 0.0..scene.disparities as f32 - 1.0;
        assert!(scene.truth.pixels().iter().all(|value| range.contains(value)), "{size:?}");
    }
    assert!(Scene::render((0, 5)).is_err());
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("taken"), "precious").unwrap();
    sandbox.fails("demo -o taken", 1, &["folder taken"]);
    sandbox.fails("demo --size 0x5", 2, &["--size"]);
    sandbox.fails("demo --size 20000x20000", 2, &["--size"]);
}
