//! Point clouds as binary PLY.

use std::io::Write;
use std::path::Path;

use gpumat_core::cloud::Point;

use crate::{Outputs, Result};

const PROPERTIES: [&str; 6] =
    ["float x", "float y", "float z", "uchar red", "uchar green", "uchar blue"];

impl Outputs {
    /// Adds a coloured point cloud, as binary little-endian PLY.
    pub fn write_cloud(&mut self, path: impl AsRef<Path>, points: &[Point]) -> Result<()> {
        self.write_with(path, |writer| {
            writeln!(writer, "ply\nformat binary_little_endian 1.0")?;
            writeln!(writer, "element vertex {}", points.len())?;
            PROPERTIES.iter().try_for_each(|it| writeln!(writer, "property {it}"))?;
            writeln!(writer, "end_header")?;
            for Point { position, color } in points {
                writer.write_all(position.map(f32::to_le_bytes).as_flattened())?;
                writer.write_all(&color[..3])?;
            }
            Ok(())
        })
    }
}

/// Writes a coloured point cloud as binary PLY. If it fails, the file that was there is kept.
pub fn write_cloud(path: impl AsRef<Path>, points: &[Point]) -> Result<()> {
    let mut outputs = Outputs::new();
    outputs.write_cloud(path, points)?;
    outputs.commit()
}
