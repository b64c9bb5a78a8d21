//! Fills the marked parts of the page.

use anyhow::{Context, Result};

use super::figures::Figures;
use super::tables;

const END: &str = "<!-- end -->";

/// Replaces what stands between each `<!-- compare: NAME -->` and the next end mark.
pub fn fill(page: &str, figures: &Figures) -> Result<String> {
    let parts = [
        ("summary", tables::summary(figures)),
        ("losses", tables::losses(figures)),
        ("memory", tables::memory(figures)),
        ("gpu", tables::gpu_cases(figures)),
        ("cpu", tables::cpu_cases(figures)),
        ("sources", tables::sources(figures)),
    ];
    parts.into_iter().try_fold(page.to_string(), |page, (name, text)| {
        let start = format!("<!-- compare: {name} -->");
        let (before, rest) = page.split_once(&start).context(format!("it lacks {start}"))?;
        let (_, after) = rest.split_once(END).context(format!("it lacks {END} after {start}"))?;
        Ok(format!("{before}{start}\n\n{}\n\n{END}{after}", text.trim_end()))
    })
}
