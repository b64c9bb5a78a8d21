//! Source text as tokens that remember where they were written.

use std::fmt::Display;
use std::mem;
use std::rc::Rc;

use anyhow::{Error, Result, anyhow};

/// A word, a number, a run of spaces, a line's end or one other character.
#[derive(Clone)]
pub struct Token {
    pub text: Rc<str>,
    /// `file:line`.
    pub place: Rc<str>,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.into(), place: self.place.clone() }
    }

    pub fn error(&self, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.place)
    }
}

/// Drops comments, and follows the markers `#line NUMBER FILE`.
pub fn tokenize(source: &str) -> Vec<Token> {
    let (mut tokens, mut file, mut number) = (Vec::new(), "generated", 1);
    for line in source.lines() {
        if let Some(marker) = line.strip_prefix("#line ").and_then(|rest| rest.split_once(' ')) {
            (number, file) = (marker.0.parse().unwrap_or(1), marker.1);
            continue;
        }
        let code = line.split("//").next().unwrap_or_default().trim();
        let code = code.strip_suffix('\\').map_or_else(|| format!("{code}\n"), str::to_owned);
        tokens.extend(tokenize_at(&code, &format!("{file}:{number}").into()));
        number += 1;
    }
    tokens
}

pub fn tokenize_at(code: &str, place: &Rc<str>) -> Vec<Token> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut rest) = (Vec::new(), code);
    while let Some(first) = rest.chars().next() {
        let start = first.len_utf8();
        let length = match first {
            '#' if rest.starts_with("##") => Some(1),
            ' ' => rest[start..].find(|c| c != ' '),
            _ if first == '#' || is_word(first) => rest[start..].find(|c| !is_word(c)),
            _ => Some(0),
        };
        let (text, after) = rest.split_at(length.map_or(rest.len(), |length| start + length));
        tokens.push(Token { text: text.into(), place: place.clone() });
        rest = after;
    }
    tokens
}

pub fn text_of(tokens: &[Token]) -> String {
    tokens.iter().map(|token| &*token.text).collect()
}

pub fn trim(tokens: &[Token]) -> &[Token] {
    let start = tokens.iter().position(|token| !token.is_blank()).unwrap_or(tokens.len());
    let end = tokens.iter().rposition(|token| !token.is_blank()).map_or(start, |last| last + 1);
    &tokens[start..end]
}

/// Takes the first token.
pub fn take<'a>(tokens: &mut &'a [Token]) -> Option<&'a Token> {
    tokens.split_off_first()
}

/// Takes the tokens up to a line's end, and that.
pub fn take_line<'a>(tokens: &mut &'a [Token]) -> &'a [Token] {
    let length = tokens.iter().position(|token| token.is("\n")).map_or(tokens.len(), |end| end + 1);
    let line;
    (line, *tokens) = tokens.split_at(length);
    line
}

/// If the tokens start with the bracket `open`, takes them up to its partner, and splits what lies
/// between at each `separator` outside further brackets.
pub fn take_list<'a>(
    tokens: &mut &'a [Token],
    [open, separator, close]: [&str; 3],
) -> Result<Option<Vec<&'a [Token]>>> {
    let Some(first) = tokens.first().filter(|token| token.is(open)) else { return Ok(None) };
    let (mut parts, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, token) in tokens.iter().enumerate().skip(1) {
        if depth == 0 && (token.is(separator) || token.is(close)) {
            parts.push(trim(&tokens[mem::replace(&mut start, index + 1)..index]));
            if token.is(close) {
                *tokens = &tokens[start..];
                return Ok(Some(parts));
            }
        }
        depth += nesting(token);
    }
    Err(first.error(format!("`{open}` is never closed")))
}

/// How a token changes the depth of brackets.
pub fn nesting(token: &Token) -> i32 {
    match &*token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Replaces each parameter by its argument, and joins the words on either side of `##`.
pub fn substitute(body: &[Token], parameters: &[String], arguments: &[&[Token]]) -> Vec<Token> {
    let (mut result, mut joining) = (Vec::<Token>::new(), false);
    for token in body {
        if token.is("##") {
            joining = true;
            continue;
        }
        let index = parameters.iter().position(|name| token.is(name));
        for part in index.map_or(std::slice::from_ref(token), |index| arguments[index]) {
            match result.last_mut().filter(|_| mem::take(&mut joining)) {
                Some(last) => last.text = format!("{}{}", last.text, part.text).into(),
                None => result.push(token.with_text(&part.text)),
            }
        }
    }
    result
}
