use std::error::Error;

use anyhow::{Result, bail, ensure};
use gpumat_kernels::WgslForm;
use naga::valid::{Capabilities, ShaderStages, SubgroupOperationSet, ValidationFlags, Validator};
use naga::{AddressSpace, Span};

/// Checks a module with naga. `places` says where each of its lines was written.
pub fn validate(source: &str, places: &[String], form: WgslForm) -> Result<()> {
    let point_at = |(span, label): (Span, &str)| {
        let line = (span.location(source).line_number as usize).saturating_sub(1);
        let place = places.get(line).map_or("", String::as_str);
        let code = source.lines().nth(line).unwrap_or_default();
        format!("\n  {place}: {label}\n      {code}")
    };
    let module = match naga::front::wgsl::parse_str(source) {
        Ok(module) => module,
        Err(error) => {
            let notes: String = error.notes().map(|note| format!("\n  {note}")).collect();
            bail!("{}{}{notes}", error.message(), error.labels().map(point_at).collect::<String>())
        }
    };
    let mut capabilities = Capabilities::empty();
    capabilities.set(Capabilities::SUBGROUP, form.subgroups);
    capabilities.set(Capabilities::SHADER_FLOAT16, form.half_floats);
    let mut validator = Validator::new(ValidationFlags::all(), capabilities);
    validator
        .subgroup_stages(ShaderStages::COMPUTE)
        .subgroup_operations(SubgroupOperationSet::all());
    if let Err(error) = validator.validate(&module) {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&it| it.source());
        let causes: Vec<_> = causes.map(ToString::to_string).collect();
        let spans: String = error.spans().map(|(span, label)| point_at((*span, label))).collect();
        bail!("{}{spans}", causes.join(": "));
    }
    let shared = module.global_variables.iter().filter(|it| it.1.space == AddressSpace::WorkGroup);
    let sizes = shared.map(|(_, variable)| module.types[variable.ty].inner.size(module.to_ctx()));
    let bytes: u32 = sizes.map(|size| size.next_multiple_of(16)).sum();
    let most = form.group_bytes();
    ensure!(bytes as usize <= most, "{bytes} bytes of group memory are over {most}");
    Ok(())
}
