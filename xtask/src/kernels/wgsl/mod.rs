//! From a kernel's `.wgsl` file to plain WGSL for each variant. docs/kernels.md describes the dialect.

mod link;
mod program;
mod tokens;
mod validate;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gpumat_kernels::{KernelSpec, Module, WgslForm};

use self::link::Linker;
use self::program::Program;
use self::tokens::{Token, text_of, tokenize, trim};
use super::Output;
use super::includes::Includes;

/// The types that a buffer can be bound as, in the order of their binding numbers.
const VIEWS: [(&str, &str); KernelSpec::WGSL_VIEWS] =
    [("words", "u32"), ("pairs", "vec2u"), ("quads", "vec4u"), ("atomics", "atomic<u32>")];

/// The files of one kernel.
pub fn outputs(root: &Path, spec: &'static KernelSpec) -> Result<Vec<Output<'static>>> {
    let threads = spec.group[0] * spec.group[1];
    ensure!(threads <= 256, "{}: not every adapter runs groups of {threads} threads", spec.name);
    let mut includes = Includes::new(root, |line, file| format!("#line {line} kernels/{file}\n"));
    let prelude = includes.expand("prelude/common.wgsl")?;
    let own = includes.expand(&format!("{}/{}.wgsl", spec.family, spec.name))?;
    let fullest = WgslForm::with(|feature| own.contains(feature));
    let source = tokenize(&(declarations(spec) + &prelude + &own));

    let mut outputs = Vec::new();
    for module in Module::variants_of(spec) {
        for form in fullest.and_plainer() {
            let name = module.wgsl_name(form);
            let linked = link(module, form, &source).with_context(|| name.clone())?;
            let Some(tokens) = linked else { continue };
            let lines = tokens.split(|token| token.is("\n")).map(trim).filter(|it| !it.is_empty());
            let (input, places): (String, Vec<_>) =
                lines.map(|line| (text_of(line) + "\n", line[0].place.to_string())).unzip();
            let compile = move |source: &str| {
                validate::validate(source, &places, form).map(|()| super::compact(source))
            };
            outputs.push(Output { name, input, compile: Box::new(compile) });
        }
    }
    Ok(outputs)
}

/// Gives up one view after another, the least useful first, until any adapter can bind them all.
fn link(module: Module, form: WgslForm, source: &[Token]) -> Result<Option<Vec<Token>>> {
    let (spec, mut given_up) = (module.spec(), Vec::new());
    loop {
        let mut constants: Vec<_> = module.constants().collect();
        constants.extend(form.features().map(|(name, is_on)| (name.into(), is_on.into())));
        let views = spec.buffers().flat_map(|name| VIEWS.map(|view| format!("{name}_{}", view.0)));
        let views: Vec<_> = views.collect();
        let is_bound = |view| (format!("{view}_bound"), u32::from(!given_up.contains(view)));
        constants.extend(views.iter().map(is_bound));
        let defines = constants.iter().map(|(name, value)| format!("#define {name} {value}\n"));
        let program = Program::read(&[&tokenize(&defines.collect::<String>()), source].concat())?;
        if program.is_unsupported {
            return Ok(None);
        }
        let Linker { names, output, .. } = Linker::link(&program, spec)?;
        if views.iter().filter(|view| names.contains(*view)).count() <= KernelSpec::MAX_BUFFERS {
            let extensions = tokenize(if form.half_floats { "enable f16;\n" } else { "" });
            return Ok(Some([extensions, output].concat()));
        }
        let used = |buffer: &str, view: &str| names.contains(&format!("{buffer}_{view}"));
        let choices = [("pairs", "words"), ("words", "atomics"), ("pairs", "atomics")];
        let mut choices = choices.into_iter().chain([("quads", "words"), ("quads", "atomics")]);
        let spare = choices.find_map(|(view, substitute)| {
            let mut buffers = spec.buffers().filter(|it| used(it, view) && used(it, substitute));
            let views = buffers.by_ref().map(|buffer| format!("{buffer}_{view}"));
            views.filter(|view| !given_up.contains(view)).last()
        });
        given_up.push(spare.context("it names too many views of its buffers")?);
    }
}

fn declarations(spec: &KernelSpec) -> String {
    let mut fields = "first_group: vec2u, zero: u32, unused: u32,\n".to_owned();
    let mut bindings = String::new();
    for (index, name) in spec.buffers().enumerate() {
        for field in ["offset", "offset_high", "pitch", "unused"] {
            fields += &format!("{name}_{field}: u32, ");
        }
        let access = if index < spec.reads.len() { "READ_ACCESS" } else { "read_write" };
        for (number, (view, element)) in (VIEWS.len() * index..).zip(VIEWS) {
            bindings += &format!(
                "@group(1) @binding({number}) var<storage, {access}> {name}_{view}: array<{element}>;\n"
            );
        }
    }
    for param in spec.params {
        let field = |index| format!("{}_{index}: {}, ", param.name, param.scalar);
        fields.extend((0..param.words()).map(field));
    }
    let (name, [width, height]) = (spec.name, spec.group);
    format!(
        "struct Params {{\n{fields}\n}}\n{bindings}\
         #define GROUP_WIDTH {width}\n\
         #define GROUP_HEIGHT {height}\n\
         #define KERNEL_NAME {name}\n"
    )
}
