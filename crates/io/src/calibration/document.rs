//! Reading numbers, matrices and lenses out of a tree of keys.

use gpumat_core::Size;
use gpumat_core::camera::{Lens, Matrix3};
use serde_json::{Map, Value};

use crate::error::Cause;

/// The keys of a file, or of a part of one.
pub(super) struct Document {
    name: String,
    keys: Map<String, Value>,
}

impl Document {
    pub fn new(name: String, keys: Map<String, Value>) -> Self {
        Self { name, keys }
    }

    /// The keys of all, which must agree where they share one.
    pub fn merge(documents: &[Self]) -> Result<Self, Cause> {
        let mut keys = Map::new();
        for (key, value) in documents.iter().flat_map(|document| &document.keys) {
            let differs = |earlier: Value| numbers(&earlier).ok() != numbers(value).ok();
            if keys.insert(key.clone(), value.clone()).is_some_and(differs) {
                return Err(format!("the files have different values for {key}").into());
            }
        }
        Ok(Self::new("it".into(), keys))
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key)
    }

    /// The first of several spellings of a key that it has, or else the usual one.
    pub fn spelling<'a>(&self, spellings: &[&'a str]) -> &'a str {
        spellings.iter().find(|key| self.has(key)).unwrap_or(&spellings[0])
    }

    fn get(&self, key: &str) -> Result<&Value, Cause> {
        Ok(self.keys.get(key).ok_or_else(|| format!("{} lacks the key {key}", self.name))?)
    }

    fn wrong(&self, key: &str, fault: impl std::fmt::Display) -> Cause {
        let place = if self.name == "it" { String::new() } else { format!(" of {}", self.name) };
        format!("{key}{place} {fault}").into()
    }

    pub fn part(&self, key: &str) -> Result<Self, Cause> {
        let keys = self.get(key)?.as_object().ok_or_else(|| self.wrong(key, "has no keys"))?;
        Ok(Self::new(key.into(), keys.clone()))
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.keys.get(key)?.as_str().map(|text| text.trim().trim_matches('"'))
    }

    pub fn numbers(&self, key: &str) -> Result<Vec<f64>, Cause> {
        numbers(self.get(key)?).map_err(|fault| self.wrong(key, fault))
    }

    pub fn array<const N: usize>(&self, key: &str) -> Result<[f64; N], Cause> {
        Ok(self.matrix::<1, N>(key)?[0])
    }

    pub fn matrix<const ROWS: usize, const COLUMNS: usize>(
        &self,
        key: &str,
    ) -> Result<[[f64; COLUMNS]; ROWS], Cause> {
        let (numbers, needed) = (self.numbers(key)?, ROWS * COLUMNS);
        let fault = |_| format!("has {} numbers, but must have {needed}", numbers.len());
        let rows = if numbers.len() == needed { numbers.as_chunks().0 } else { &[] };
        rows.try_into().map_err(|error| self.wrong(key, fault(error)))
    }

    /// A rotation matrix, or three numbers along the axis whose length is the angle.
    pub fn rotation(&self, key: &str) -> Result<Matrix3, Cause> {
        let Ok(axis) = self.array::<3>(key) else { return self.matrix(key) };
        let turn = glam::DQuat::from_scaled_axis(axis.into());
        Ok(gpumat_core::camera::to_rows(glam::DMat3::from_quat(turn)))
    }

    pub fn counts<const N: usize>(&self, key: &str) -> Result<[usize; N], Cause> {
        let numbers = self.array::<N>(key)?;
        let is_count = |it: &f64| it.fract() == 0.0 && (1.0..=65_535.0).contains(it);
        match numbers.iter().find(|it| !is_count(it)) {
            None => Ok(numbers.map(|it| it as usize)),
            Some(it) => Err(self.wrong(key, format!("has {it}, not a count from 1 to 65535"))),
        }
    }

    /// A width and a height under one key.
    pub fn size(&self, key: &str) -> Result<Size, Cause> {
        self.counts(key).map(|[width, height]| Size::new(width, height))
    }

    /// The image size, under any of the usual keys.
    pub fn stated_size(&self) -> Result<Option<Size>, Cause> {
        for [width, height] in [["image_width", "image_height"], ["width", "height"]] {
            if self.has(width) || self.has(height) {
                return Ok(Some(Size::new(
                    self.counts::<1>(width)?[0],
                    self.counts::<1>(height)?[0],
                )));
            }
        }
        let key = self.spelling(&["resolution", "image_size", "imageSize"]);
        self.has(key).then(|| self.size(key)).transpose()
    }

    /// The lens whose coefficients are under `key`, and whose model is `distortion_model` if it has
    /// that key.
    pub fn lens(&self, key: &str, is_fisheye: bool) -> Result<Lens, Cause> {
        let usual = if is_fisheye { "fisheye" } else { "plumb_bob" };
        match self.text("distortion_model").unwrap_or(usual).to_lowercase().as_str() {
            "none" => return Ok(Lens::IDEAL),
            "equidistant" | "equi" | "fisheye" => return self.array(key).map(Lens::Fisheye),
            "plumb_bob" | "rational_polynomial" | "radtan" | "radial-tangential" => {}
            other => {
                let known = "plumb_bob, radtan, rational_polynomial or equidistant";
                return Err(self.wrong("distortion_model", format!("is {other}, not {known}")));
            }
        }
        let numbers = self.numbers(key)?;
        let at = |index: usize| numbers.get(index).copied().unwrap_or(0.0);
        match numbers.len() {
            0 | 4 | 5 => Ok(Lens::PlumbBob(std::array::from_fn(at))),
            8 | 12 | 14 if numbers[8..].iter().all(|&it| it == 0.0) => {
                Ok(Lens::Rational(std::array::from_fn(at)))
            }
            12 | 14 => {
                Err(self.wrong(key, "has thin-prism or tilt terms, which are not supported"))
            }
            count => Err(self.wrong(key, format!("has {count} numbers, not 4, 5, 8, 12 or 14"))),
        }
    }
}

/// All the numbers of a value, row by row.
fn numbers(value: &Value) -> Result<Vec<f64>, String> {
    let number = |word: &str| {
        let parsed = word.replace('−', "-").parse().ok().filter(|it: &f64| it.is_finite());
        parsed
            .ok_or_else(|| format!("has {:?}, which is not a finite number", format!("{word:.40}")))
    };
    match value {
        Value::Number(number) => Ok(number.as_f64().into_iter().collect()),
        Value::String(text) => {
            let words = text.split(|it: char| it.is_whitespace() || "[];".contains(it));
            let words = words.map(|word| word.trim_end_matches(','));
            words.filter(|word| !word.is_empty()).map(number).collect()
        }
        Value::Array(items) => {
            Ok(items.iter().map(numbers).collect::<Result<Vec<_>, _>>()?.concat())
        }
        Value::Object(keys) => {
            let data = numbers(keys.get("data").ok_or("lacks the key data")?)?;
            let side = |key| numbers(keys.get(key)?).ok()?.first().copied();
            match (side("rows"), side("cols")) {
                (Some(rows), Some(columns)) if rows * columns != data.len() as f64 => {
                    Err(format!("is {rows}x{columns}, but has {} numbers", data.len()))
                }
                _ => Ok(data),
            }
        }
        Value::Null | Value::Bool(_) => Err("has no numbers".into()),
    }
}
