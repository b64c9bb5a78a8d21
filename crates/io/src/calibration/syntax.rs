//! YAML, XML and lines of `key: numbers` or `key=value`, each as a tree of keys.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::{Map, Value};

use super::Document;
use crate::error::Cause;
use crate::{Error, Result};

const MAX_BYTES: u64 = 16 << 20;
const MAX_XML_DEPTH: usize = 8;
/// The YAML parser has a limit like it, and limits on depth and aliases.
const MAX_XML_NODES: u32 = 100_000;

pub(super) fn read(path: &Path) -> Result<Document> {
    let keys = parse(path).map_err(Error::reading(path))?;
    Ok(Document::new(path.display().to_string(), keys))
}

fn parse(path: &Path) -> Result<Map<String, Value>, Cause> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)? as u64 == MAX_BYTES {
        return Err(format!("a calibration file must be under {} MiB", MAX_BYTES >> 20).into());
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err("it is not text, as a calibration file is".into());
    }
    let has_tab_indents = text.contains("\n\t");
    let text =
        text.replace("\r\n", "\n").replace('\r', "\n").replace('\t', "    ").replace('\u{a0}', " ");
    let tree = if text.trim_start().starts_with('<') {
        let options =
            roxmltree::ParsingOptions { nodes_limit: MAX_XML_NODES, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(text.trim_start(), options)?;
        xml(document.root_element(), MAX_XML_DEPTH)
    } else if let Some(lines) = plain_lines(&text)? {
        Value::Object(lines)
    } else {
        let hint = if has_tab_indents { "; indent it with spaces, not tabs" } else { "" };
        yaml(&text).map_err(|cause| format!("{cause}{hint}"))?
    };
    match tree {
        Value::Object(keys) if !keys.is_empty() => Ok(keys),
        _ => Err("it has no keys, as a calibration file does".into()),
    }
}

fn yaml(text: &str) -> Result<Value, Cause> {
    // Older OpenCV writes a directive with no "---" after it, which is not YAML.
    let text = text.replacen("%YAML", "#YAML", 1);
    // Aliases may make it no larger than a file could be.
    let budget = serde_saphyr::budget! { max_total_scalar_bytes: MAX_BYTES as usize };
    let parsed =
        serde_saphyr::from_str_with_options(&text, serde_saphyr::options! { budget: budget });
    // Its message can quote a whole value.
    parsed.map_err(|error| format!("{:.300}", error.without_snippet().to_string()).into())
}

fn xml(node: roxmltree::Node<'_, '_>, depth: usize) -> Value {
    let children = node.children().filter(|child| child.is_element() && depth > 0);
    let keys: Map<_, _> =
        children.map(|child| (child.tag_name().name().into(), xml(child, depth - 1))).collect();
    if !keys.is_empty() {
        return Value::Object(keys);
    }
    let pieces = node.children().filter(roxmltree::Node::is_text).filter_map(|it| it.text());
    Value::String(pieces.collect::<Vec<_>>().join(" ").trim().into())
}

/// The files of KITTI and Middlebury, or `None` if the text has other lines than theirs.
fn plain_lines(text: &str) -> Result<Option<Map<String, Value>>, Cause> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
    let entries = lines.filter(|line| !line.is_empty()).map(|line| {
        let (key, value) = line.split_once([':', '='])?;
        let is_word = key.trim().chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let is_flat = line.contains('=') || !value.contains(['[', '{', '!']);
        (is_word && is_flat && !value.is_empty()).then_some((key.trim(), value.trim()))
    });
    let Some(entries) = entries.collect::<Option<Vec<_>>>() else { return Ok(None) };
    let mut keys = Map::new();
    for (key, value) in entries {
        if keys.insert(key.into(), value.into()).is_some_and(|earlier| earlier != value) {
            return Err(format!("it has two different values for {key}").into());
        }
    }
    Ok(Some(keys))
}
