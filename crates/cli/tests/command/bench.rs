use gpumat_tests::noise;
use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn every_case_runs() {
    let sandbox = Sandbox::new();
    let records = sandbox.json("bench --size 96x64 --once --json");
    let listed = sandbox.run("bench --size 96x64 --list");
    assert_eq!(records.as_array().unwrap().len(), listed.lines().count());
    assert!(listed.contains("stereo_sgm_8path_subpixel") && listed.contains("96x64 d256"));
}

#[test]
fn a_prefix_picks_cases_and_each_has_a_copy_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("left.png", &noise::<u8>((40, 30), 1));
    sandbox.write("right.png", &noise::<[u16; 3]>((40, 30), 2));
    let records = sandbox.json("bench rgb_to_gr --size 320x200 --scene . --json");
    let [record] = &records.as_array().unwrap()[..] else { panic!("{records}") };
    let names = ["case", "size", "type", "backend"].map(|key| record[key].as_str().unwrap());
    assert_eq!(names, ["rgb_to_grey", "320x200", "u8c3->u8c1", "cpu"]);
    assert!(
        ["microseconds", "copy_microseconds"].iter().all(|&key| record[key].as_f64() > Some(0.0))
    );
}

#[test]
fn a_sweep_compares_each_case_with_its_tuned_neighbour() {
    let records = Sandbox::new().json("bench flip_both --sweep --quick --json");
    let [tuned, whole, view] = &records.as_array().unwrap()[..] else { panic!("{records}") };
    assert_eq!([&tuned["case"], &view["size"]], ["flip_horizontal", "3761x2115 view"]);
    let copies = |record: &Value| {
        record["microseconds"].as_f64().unwrap() / record["copy_microseconds"].as_f64().unwrap()
    };
    for record in [whole, view] {
        let cost = record["relative_cost"].as_f64().unwrap();
        assert!((cost - copies(record) / copies(tuned)).abs() < 0.01, "{record} {tuned}");
    }
}

#[test]
fn wrong_arguments_are_named() {
    let sandbox = Sandbox::new();
    sandbox.fails("bench rgb_to_grey nothing", 2, &["nothing", "--list"]);
    sandbox.fails("bench --size 1080p", 2, &["--size", "WIDTHxHEIGHT"]);
    sandbox.fails("bench --scene missing", 1, &["missing", "left.png"]);
}
