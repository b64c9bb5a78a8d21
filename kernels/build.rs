//! Lists the files of `generated/` that the enabled features embed.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=generated");
    let wanted: Vec<_> = [("PTX", ".ptx.gz"), ("OPENCL", ".cl.gz"), ("WGSL", ".wgsl.gz")]
        .into_iter()
        .filter(|(feature, _)| env::var_os(format!("CARGO_FEATURE_{feature}")).is_some())
        .map(|(_, ending)| ending)
        .collect();
    let mut names = Vec::new();
    for entry in fs::read_dir("generated")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if wanted.iter().any(|ending| name.ends_with(ending)) {
            names.push(name.trim_end_matches(".gz").to_owned());
        }
    }
    names.sort();
    let mut table = String::new();
    for name in names {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/generated/{name}.gz")"#);
        let _ = writeln!(table, "({name:?}, include_bytes!({path})),");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out.join("generated.rs"), format!("&[{table}]"))
}
