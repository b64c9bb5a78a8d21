//! The figures of a case, as a row of a table or as JSON.

use gpumat::BackendKind;
use serde_json::{Value, json};

use super::case::Case;
use super::timing::Measured;

pub fn record(case: &Case, backend: BackendKind, measured: &Measured, cost: Option<f64>) -> Value {
    let rounded = |figure: f64| (figure * 1e3).round() / 1e3;
    let mut record = json!({
        "case": case.name,
        "size": case.size,
        "type": case.types,
        "backend": backend.name(),
        "microseconds": rounded(measured.timing.microseconds),
        "copy_microseconds": measured.copy.map(rounded),
    });
    if let Some(bytes) = measured.timing.memory {
        record["memory_bytes"] = bytes.into();
    }
    if let Some(cost) = cost {
        record["relative_cost"] = rounded(cost).into();
    }
    record
}

pub struct Table {
    /// The widths of the columns that name a case.
    widths: [usize; 3],
    sweep: bool,
}

impl Table {
    pub fn new<'a>(cases: impl Iterator<Item = &'a Case>, sweep: bool) -> Self {
        let widen = |widths: [usize; 3], case: &Case| {
            std::array::from_fn(|column| widths[column].max(case.label()[column].len()))
        };
        Self { widths: cases.fold([4; 3], widen), sweep }
    }

    fn line(
        &self,
        [name, size, types]: [&str; 3],
        [time, copy, memory, cost]: [&str; 4],
    ) -> String {
        let [name_width, size_width, types_width] = self.widths;
        let label = format!("{name:name_width$}  {size:size_width$}  {types:types_width$}");
        format!("{label}  {time:>11}  {copy:>9}  {memory:>10}  {cost:>7}").trim_end().into()
    }

    pub fn label(&self, case: &Case) -> String {
        self.line(case.label(), [""; 4])
    }

    pub fn header(&self) -> String {
        let cost = if self.sweep { "× tuned" } else { "" };
        self.line(["case", "size", "type"], ["time µs", "copy µs", "memory MiB", cost])
    }

    pub fn row(
        &self,
        case: &Case,
        Measured { timing, copy }: &Measured,
        cost: Option<f64>,
    ) -> String {
        let memory = timing.memory.map(|bytes| bytes as f64 / f64::from(1 << 20));
        let figures = [Some(timing.microseconds), *copy, memory, cost]
            .map(|figure| figure.map(|figure| format!("{figure:.1}")).unwrap_or_default());
        self.line(case.label(), figures.each_ref().map(String::as_str))
    }
}
