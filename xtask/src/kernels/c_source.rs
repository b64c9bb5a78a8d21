//! A kernel's whole C source: the prelude, the declarations of its interface, and its own file.

use std::path::Path;

use anyhow::Result;
use gpumat_kernels::KernelSpec;

use super::includes::Includes;

#[derive(Clone, Copy)]
pub enum Dialect {
    Cuda,
    OpenCl,
}

/// The source of every variant, less the definitions of its constants.
pub fn assemble(root: &Path, spec: &KernelSpec, dialect: Dialect) -> Result<String> {
    let mut includes =
        Includes::new(root, |line, file| format!("#line {line} \"kernels/{file}\"\n"));
    let prelude = match dialect {
        Dialect::Cuda => "prelude/cuda.h",
        Dialect::OpenCl => "prelude/opencl.h",
    };
    Ok([
        includes.expand(prelude)?,
        includes.expand("prelude/common.h")?,
        declarations(spec),
        includes.expand(&format!("{}/{}.c", spec.family, spec.name))?,
    ]
    .concat())
}

fn declarations(spec: &KernelSpec) -> String {
    let mut fields = vec!["u32 first_group_x, first_group_y, unused[2];".to_owned()];
    fields.extend(
        spec.buffers().map(|name| format!("u64 {name}_offset; u32 {name}_pitch, {name}_unused;")),
    );
    fields.extend(spec.params.iter().map(|param| {
        let length = param.length.map(|length| format!("[{length}]")).unwrap_or_default();
        format!("{} {}{length};", param.scalar, param.name)
    }));
    let words: usize = spec.params.iter().map(|param| param.words()).sum();
    if !words.is_multiple_of(4) {
        fields.push(format!("u32 padding[{}];", 4 - words % 4));
    }
    let reads = spec.reads.iter().map(|name| format!("const GLOBAL u8* {name}_buffer, "));
    let writes = spec.writes.iter().map(|name| format!("GLOBAL u8* {name}_buffer, "));
    let (fields, buffers) = (fields.join("\n"), reads.chain(writes).collect::<String>());
    let [width, height] = spec.group;
    format!(
        "typedef struct {{\n{fields}\n}} Params;\n\
         #define GROUP_WIDTH {width}\n\
         #define GROUP_HEIGHT {height}\n\
         #define ARGUMENTS {buffers}const Params p\n"
    )
}
