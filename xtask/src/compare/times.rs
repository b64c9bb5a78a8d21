//! A file of figures: a line `# NAME: ABOUT` for each series, then a table with tabs that has a row for
//! each case and a column for each series.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::fs;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

/// A name, a size and a type, as `gpumat bench --list` gives them.
pub type Case = [String; 3];

/// One library's or backend's figures from one run.
pub struct Series {
    pub name: String,
    /// Its version, hardware and method, or why it is absent.
    pub about: String,
    pub values: HashMap<Case, f64>,
}

impl Series {
    pub fn absent(name: &str, reason: &str) -> Self {
        let reason = reason.lines().next().unwrap_or_default();
        Self { name: name.into(), about: format!("absent ({reason})"), values: HashMap::new() }
    }
}

#[derive(Default)]
pub struct Times {
    pub cases: Vec<Case>,
    pub series: Vec<Series>,
}

impl Times {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || fs::read_to_string(path)?.parse::<Self>();
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn get(&self, name: &str, case: &Case) -> Option<f64> {
        self.series.iter().find(|series| series.name == name)?.values.get(case).copied()
    }

    pub fn replace(&mut self, series: Series) {
        match self.series.iter_mut().find(|old| old.name == series.name) {
            Some(old) => *old = series,
            None => self.series.push(series),
        }
    }
}

impl FromStr for Times {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut times, mut lines) = (Self::default(), text.lines().peekable());
        while let Some(line) = lines.next_if(|line| line.starts_with("# ")) {
            let (name, about) =
                line[2..].split_once(": ").context(format!("no name in {line:?}"))?;
            let (name, about) = (name.into(), about.into());
            times.series.push(Series { name, about, values: HashMap::new() });
        }
        for line in lines.skip(1) {
            let cells: Vec<_> = line.split('\t').collect();
            let (case, values) = cells.split_first_chunk().context(format!("{line:?} is short"))?;
            ensure!(values.len() <= times.series.len(), "{line:?} has too many columns");
            let case: Case = case.map(String::from);
            for (series, value) in times.series.iter_mut().zip(values).filter(|it| !it.1.is_empty())
            {
                series.values.insert(case.clone(), value.parse().context(format!("in {line:?}"))?);
            }
            times.cases.push(case);
        }
        Ok(times)
    }
}

impl Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.series.iter().try_for_each(|it| writeln!(f, "# {}: {}", it.name, it.about))?;
        let names: String = self.series.iter().map(|it| format!("\t{}", it.name)).collect();
        writeln!(f, "case\tsize\ttype{names}")?;
        for case in &self.cases {
            let cell = |series: &Series| series.values.get(case).map(|it| format!("{it:.2}"));
            let cells: Vec<_> = self.series.iter().map(|it| cell(it).unwrap_or_default()).collect();
            writeln!(f, "{}", format!("{}\t{}", case.join("\t"), cells.join("\t")).trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str =
        "# A: one: 1\n# B: two\ncase\tsize\ttype\tA\tB\nx\t1x1\tu8c1\t\t2.50\ny\t1x1\tu8c1\t1.00\n";

    #[test]
    fn a_series_is_replaced_whole_and_the_others_are_kept() {
        let mut times: Times = TEXT.parse().unwrap();
        assert_eq!(times.to_string(), TEXT);
        times.replace(Series::absent("A", "no module\nmore"));
        let expected = TEXT.replace("one: 1", "absent (no module)").replace("\t1.00", "");
        assert_eq!(times.to_string(), expected);
    }

    #[test]
    fn a_damaged_file_is_refused() {
        for (good, bad) in
            [("2.50", "fast"), ("2.50", "2\t3"), ("y\t1x1\tu8c1\t", "y"), ("B: ", "")]
        {
            assert!(TEXT.replace(good, bad).parse::<Times>().is_err(), "{bad}");
        }
    }
}
