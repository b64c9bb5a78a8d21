//! Damaged files, read by a process that has little memory. An allocation that fails would abort it.

use std::fs;

use gpumat_core::HostMat;
use gpumat_tests::{check_property, data_folder, in_own_process, noise};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::arrays::npy;
use crate::calibration::{OPENCV, REAL, read_texts};
use crate::damaged::encoded;
use crate::{assert_error, read_bytes};

fn under_cap(test: impl FnOnce()) {
    const BYTES: u64 = 512 << 20;
    let capped = || {
        rlimit::Resource::AS.set(BYTES, BYTES).unwrap();
        test();
    };
    in_own_process("capped", |_| (), capped);
}

/// A small file of this format, with `bytes` at each offset.
fn patched(name: &str, offsets: &[usize], bytes: &[u8]) -> Vec<u8> {
    let mut file = encoded(name, &noise::<[u8; 3]>((17, 19), 1).into_dyn());
    offsets.iter().for_each(|&at| file[at..][..bytes.len()].copy_from_slice(bytes));
    file
}

fn png_of_size(sides: [u32; 2]) -> Vec<u8> {
    let mut file = patched("a.png", &[16], sides.map(u32::to_be_bytes).as_flattened());
    let checksum = crc32fast::hash(&file[12..29]);
    file[29..33].copy_from_slice(&checksum.to_be_bytes());
    file
}

fn tiff_of_side(mat: &HostMat, side: u32) -> Vec<u8> {
    let mut file = encoded("a.tif", mat);
    // The width, the height and the rows of a strip.
    for tag in [0x00, 0x01, 0x16] {
        let at = file.windows(8).rposition(|entry| entry == [tag, 1, 4, 0, 1, 0, 0, 0]).unwrap();
        file[at + 8..][..4].copy_from_slice(&side.to_le_bytes());
    }
    file
}

/// A lossy frame of 16383×16383 on a canvas of one pixel.
fn webp_with_huge_frame() -> Vec<u8> {
    let chunk =
        |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_le_bytes(), data].concat();
    let frame = [&b"\x10\x02\0\x9d\x01\x2a\xff\x3f\xff\x3f"[..], &[0; 100]].concat();
    chunk(b"RIFF", &[b"WEBP".into(), chunk(b"VP8X", &[0; 10]), chunk(b"VP8 ", &frame)].concat())
}

#[test]
fn huge_sizes_are_refused_in_every_format() {
    under_cap(|| {
        let refused = |name, bytes: &[u8]| assert_error(read_bytes(name, bytes), &[name]);
        // The smaller sides leave room for the image, but not for a decoder's copy of it.
        for side in [9_000_u32, 11_000, 16_000, 30_000, 65_535, 1 << 30, u32::MAX] {
            refused("a.png", &png_of_size([side, side]));
            refused("a.png", &png_of_size([side.saturating_mul(side), 1]));
            refused("a.bmp", &patched("a.bmp", &[18, 22], &side.to_le_bytes()));
            refused("a.tif", &tiff_of_side(&noise::<[u8; 3]>((17, 19), 1).into_dyn(), side));
            refused("a.tif", &tiff_of_side(&noise::<f32>((17, 19), 1).into_dyn(), side));
            let sides = (side.min(1 << 14) - 1) * (1 + (1 << 14));
            refused("a.webp", &patched("a.webp", &[21], &sides.to_le_bytes()));
            refused("a.webp", &patched("a.webp", &[4, 16], &side.to_le_bytes()));
            let jpeg = patched("a.jpg", &[], &[]);
            let at = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
            let short = side.min(65_535) as u16;
            refused("a.jpg", &patched("a.jpg", &[at + 5, at + 7], &short.to_be_bytes()));
            for magic in ["P2", "P5", "P6"] {
                refused("a.pnm", format!("{magic}\n{side} {side}\n255\n1 2").as_bytes());
            }
            refused("a.pfm", format!("PF\n{side} {side}\n-1\n1234").as_bytes());
            refused("a.npy", &npy("<f4", "True", &format!("({side}, {side}, 3)"), &[0; 12]));
            refused("a.npy", &[b"\x93NUMPY\x02\x00", &side.to_le_bytes()[..], b"{}"].concat());
        }
        assert_error(read_bytes("a.webp", &webp_with_huge_frame()), &["out of memory"]);
        refused("a.npy", &npy("<f4", "False", &"(".repeat(4000), &[]));
    });
}

#[test]
fn calibrations_that_expand_or_nest_without_end_are_refused() {
    under_cap(|| {
        let doubling = |level: usize| format!("k{}: &a{0} [*a{level}, *a{level}]\n", level + 1);
        let indented = |level| format!("{}k:\n", " ".repeat(level));
        let entity = |level: usize| format!("<!ENTITY e{} '&e{level};&e{level};'>", level + 1);
        let entities: String = (0..60).map(entity).collect();
        for text in [
            format!("k0: &a0 [1]\n{}M1: *a60", (0..60).map(doubling).collect::<String>()),
            format!("k: &a {}\nM1: [{}]", "1 ".repeat(4 << 20), "*a, ".repeat(90)),
            format!("k: &a {}\nM1: [{}]", "1 ".repeat(3 << 20), "*a, ".repeat(9)),
            format!("M1: [{}]", "1".repeat(1 << 20)),
            format!("k: &a [{}]\nM1: [{}]", "1, ".repeat(50_000), "*a, ".repeat(90)),
            format!("M1: {}", "[".repeat(1 << 20)),
            format!("M1: {}", "{a: ".repeat(1 << 20)),
            format!("M1:\n{}1", "- ".repeat(1 << 20)),
            (0..3000).map(indented).collect(),
            format!("{}{}", "<a>".repeat(90_000), "</a>".repeat(90_000)),
            format!("<a>{}</a>", "<b/>".repeat(3 << 20)),
            format!("<!DOCTYPE a [<!ENTITY e0 '1'>{entities}]><a><M1>&e60;</M1></a>"),
            format!("M1: {}", "1 ".repeat(7 << 20)),
            "#".repeat(17 << 20),
        ] {
            let message = read_texts(&[&text], Default::default()).unwrap_err().to_string();
            assert!(message.contains("file0") && message.len() < 1000, "{message:.1000}");
        }
        let endless = gpumat_io::read_calibration(["/dev/zero"], &Default::default());
        assert_error(endless, &["16 MiB"]);
    });
}

/// Where an edit is, how many bytes it removes, and what it puts there.
type Edit = (Index, usize, Vec<u8>);

fn edits(words: &'static [&'static [u8]]) -> impl Strategy<Value = Vec<Edit>> {
    let bytes = prop_oneof![select(words).prop_map(Vec::from), any::<u8>().prop_map(|it| vec![it])];
    let overwrite = |(at, removed, bytes): (_, Option<usize>, Vec<u8>)| {
        (at, removed.unwrap_or(bytes.len()), bytes)
    };
    let edit = (any::<Index>(), prop::option::weighted(0.3, 0..9_usize), bytes);
    prop::collection::vec(edit.prop_map(overwrite), 1..4)
}

/// Makes the edits within the first `reach` bytes.
fn edited(mut file: Vec<u8>, edits: Vec<Edit>, reach: usize) -> Vec<u8> {
    for (at, removed, bytes) in edits {
        let at = at.index(file.len().min(reach));
        file.splice(at..file.len().min(at + removed), bytes);
    }
    file
}

#[test]
fn a_matrix_with_random_damage_is_read_or_refused() {
    const WORDS: &[&[u8]] =
        &[b"\0", b"\xff", b"\0\0\0\0", b"\xff\xff\xff\x7f", b"99999", b"-", b"("];
    let Some(folder) = data_folder("formats") else { return };
    under_cap(|| {
        let mut files = vec![("a.npy".into(), npy(">f4", "True", "(2, 3, 2)", &[1; 48]))];
        for format in ["bmp", "jpeg", "pfm", "png", "pnm", "tiff", "webp"] {
            let mut paths: Vec<_> = folder.join(format).read_dir().unwrap().flatten().collect();
            paths.sort_by_key(fs::DirEntry::path);
            let some = paths.iter().step_by(paths.len().div_ceil(12));
            files.extend(some.map(|it| (format!("a.{format}"), fs::read(it.path()).unwrap())));
        }
        let inputs = (select(files), edits(WORDS), select(&[40, 250, usize::MAX][..]));
        check_property(4000, inputs, |((name, file), edits, reach)| {
            if let Err(error) = read_bytes(&name, &edited(file, edits, reach)) {
                assert!(error.to_string().contains(&name), "{error}");
            }
        });
    });
}

#[test]
fn a_calibration_with_random_damage_is_usable_or_refused() {
    const WORDS: &[&[u8]] = &[b"0", b"-", b"e99", b"e-99", b"nan", b"[", b"]", b"\n", b"<", b"*a"];
    let Some(folder) = data_folder("calib") else { return };
    under_cap(|| {
        let read = |name: &&str| fs::read(folder.join(name)).unwrap();
        let real = REAL.map(|(names, size, _)| (names.iter().map(read).collect::<Vec<_>>(), size));
        let all = [&real[..], &[(vec![OPENCV.into()], (640, 480))]].concat();
        let inputs = (select(all), any::<Index>(), edits(WORDS));
        check_property(3000, inputs, |((mut files, size), which, edits)| {
            let which = which.index(files.len());
            files[which] = edited(files[which].clone(), edits, usize::MAX);
            let Ok(found) = read_texts(&files, Default::default()) else { return };
            if let Ok(rectification) = found.calibration.rectification(size, None) {
                let numbers = rectification.pair.projections.as_flattened().as_flattened();
                assert!(numbers.iter().all(|it| it.is_finite()), "{rectification:?}");
            }
        });
    });
}
