//! Parsers and checks for arguments that several commands take.

use std::path::Path;

use anyhow::{Result, ensure};
use gpumat::Size;
use gpumat::dft::DftEngine;

const MAX_SIDE: usize = 1 << 28;

/// Parses `WIDTHxHEIGHT`.
pub fn parse_size(text: &str) -> Result<Size, String> {
    let sides = text.split_once(['x', 'X']);
    let size = sides
        .and_then(|(width, height)| Some(Size::new(width.parse().ok()?, height.parse().ok()?)));
    let size = size.filter(|size| !size.is_empty());
    let size = size.ok_or("it must be WIDTHxHEIGHT, such as 1920x1080, and at least 1x1")?;
    // The bound leaves room to multiply the area by a pixel's bytes.
    let fits = size.width.max(size.height) <= MAX_SIDE;
    if fits { Ok(size) } else { Err(format!("each side must be at most {MAX_SIDE}")) }
}

/// Two input files must have one size.
pub fn check_same_size(files: [(&Path, Size); 2]) -> Result<()> {
    let [(first, first_size), (second, second_size)] = files;
    ensure!(
        first_size == second_size,
        "{} is {first_size} and {} is {second_size}, but they must have the same size",
        first.display(),
        second.display()
    );
    Ok(())
}

pub fn parse_dft_engine(name: &str) -> Result<DftEngine, String> {
    let known = DftEngine::ALL.into_iter().find(|engine| engine.name().eq_ignore_ascii_case(name));
    known.ok_or_else(|| {
        format!("it must be one of {}", DftEngine::ALL.map(DftEngine::name).join(", "))
    })
}
