//! A source's macros and top-level declarations, and the values of its constant expressions.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::tokens::*;

/// A macro, or a declaration that may be a template.
pub struct Definition {
    pub parameters: Option<Vec<String>>,
    pub body: Vec<Token>,
}

#[derive(Default)]
pub struct Program {
    macros: HashMap<String, Definition>,
    pub declarations: HashMap<String, Definition>,
    /// Whether it says `#unsupported`.
    pub is_unsupported: bool,
}

/// For each open `#if`: whether its present branch is taken, and whether any was.
#[derive(Default)]
struct Branches(Vec<(bool, bool)>);

impl Branches {
    /// Whether a line is code in a branch that is taken.
    fn admit(&mut self, line: &[Token], program: &Program) -> Result<bool> {
        let directive = &line[0];
        let decided = match &*directive.text {
            "#if" => !self.are_taken(),
            "#elif" | "#else" | "#endif" => {
                self.0.pop().ok_or_else(|| directive.error("there is no `#if` before this"))?.1
            }
            _ => return Ok(self.are_taken()),
        };
        if !directive.is("#endif") {
            let taken = !decided && (directive.is("#else") || program.evaluate(&line[1..])? != 0);
            self.0.push((taken, decided || taken));
        }
        Ok(false)
    }

    fn are_taken(&self) -> bool {
        self.0.iter().all(|branch| branch.0)
    }
}

impl Program {
    pub fn read(mut tokens: &[Token]) -> Result<Self> {
        let (mut program, mut branches) = (Self::default(), Branches::default());
        let mut keeps_loads = false;
        while !tokens.is_empty() {
            let start = tokens;
            let line = take_line(&mut tokens);
            if !branches.admit(line, &program)? || trim(line).is_empty() {
                continue;
            }
            if line[0].is("#unsupported") {
                program.is_unsupported = true;
            } else if line[0].is("#keep_loads_in_place") {
                keeps_loads = true;
            } else if line[0].is("#define") {
                program.define(trim(&line[1..]))?;
            } else {
                // It ends with the first line that closes every bracket.
                let mut depth: i32 = line.iter().map(nesting).sum();
                while depth > 0 && !tokens.is_empty() {
                    depth += take_line(&mut tokens).iter().map(nesting).sum::<i32>();
                }
                ensure!(depth == 0, line[0].error("this declaration's brackets don't match"));
                program.declare(&start[..start.len() - tokens.len()])?;
            }
        }
        // NVIDIA's driver moves loads from read-only buffers to where their values are used.
        let access = if keeps_loads { "read_write" } else { "read" };
        program.define(trim(&tokenize(&format!("READ_ACCESS {access}"))))?;
        Ok(program)
    }

    fn define(&mut self, mut line: &[Token]) -> Result<()> {
        let Some(name) = take(&mut line) else { return Ok(()) };
        let parameters = take_list(&mut line, ["(", ",", ")"])?.map(names);
        let definition = Definition { parameters, body: trim(line).to_vec() };
        let earlier = self.macros.insert(name.text.to_string(), definition);
        ensure!(earlier.is_none(), name.error(format!("`{}` is defined twice", name.text)));
        Ok(())
    }

    fn declare(&mut self, tokens: &[Token]) -> Result<()> {
        let is_keyword =
            |it: &Token| ["fn", "const", "var", "struct", "alias"].contains(&&*it.text);
        let keyword = tokens.iter().position(is_keyword);
        let mut rest =
            &tokens[keyword.ok_or_else(|| tokens[0].error("expected a declaration"))? + 1..];
        take_list(&mut rest, ["<", ",", ">"])?;
        rest = &rest[rest.iter().take_while(|token| token.is_blank()).count()..];
        let name = take(&mut rest).ok_or_else(|| tokens[0].error("expected a name"))?;
        let head = &tokens[..tokens.len() - rest.len()];
        let parameters = take_list(&mut rest, ["<", ",", ">"])?.map(names);
        let definition = Definition { parameters, body: [head, rest].concat() };
        let earlier = self.declarations.insert(name.text.to_string(), definition);
        ensure!(earlier.is_none(), name.error(format!("`{}` is declared twice", name.text)));
        Ok(())
    }

    /// Keeps the branches that are taken.
    pub fn choose_branches(&self, mut tokens: &[Token]) -> Result<Vec<Token>> {
        let (mut kept, mut branches) = (Vec::new(), Branches::default());
        while !tokens.is_empty() {
            let line = take_line(&mut tokens);
            if branches.admit(line, self)? {
                kept.extend_from_slice(line);
            }
        }
        Ok(kept)
    }

    pub fn expand_macros(&self, tokens: &[Token]) -> Result<Vec<Token>> {
        self.expand_nested(tokens, 0)
    }

    fn expand_nested(&self, mut tokens: &[Token], depth: u32) -> Result<Vec<Token>> {
        let mut result = Vec::new();
        while let Some(token) = take(&mut tokens) {
            let Some(Definition { parameters, body }) = self.macros.get(&*token.text) else {
                result.push(token.clone());
                continue;
            };
            ensure!(depth < 64, token.error(format!("`{}` expands without end", token.text)));
            let (parameters, arguments) = match parameters {
                Some(parameters) => (&parameters[..], take_list(&mut tokens, ["(", ",", ")"])?),
                None => (&[][..], None),
            };
            let arguments = arguments.unwrap_or_default();
            check_count(token, parameters, arguments.len())?;
            let body: Vec<_> = body.iter().map(|part| token.with_text(&part.text)).collect();
            let body = substitute(&body, parameters, &arguments);
            result.extend(self.expand_nested(&body, depth + 1)?);
        }
        Ok(result)
    }

    /// The value of an integer or boolean expression, as naga works it out.
    pub fn evaluate(&self, expression: &[Token]) -> Result<i32> {
        let tokens = self.expand_macros(trim(expression))?;
        let text = text_of(&tokens);
        if let Ok(value) = text.trim_end_matches('u').parse() {
            return Ok(value);
        }
        let (mut source, mut seen) = (format!("const result = i32({text});"), Vec::new());
        let mut pending = tokens;
        while let Some(token) = pending.pop() {
            if let Some(constant) = self.constant(&token).filter(|_| !seen.contains(&token.text)) {
                let body = self.expand_macros(&constant.body)?;
                source += &text_of(&body);
                seen.push(token.text);
                pending.extend(body);
            }
        }
        let failed = |reason: &str| {
            let place = expression.first().map_or("", |token| &token.place);
            anyhow::anyhow!("{place}: `{text}` is not a constant of the module: {reason}")
        };
        let module = naga::front::wgsl::parse_str(&source).map_err(|it| failed(it.message()))?;
        let result = module.constants.iter().find(|it| it.1.name.as_deref() == Some("result"));
        match result.map(|(_, constant)| &module.global_expressions[constant.init]) {
            Some(naga::Expression::Literal(naga::Literal::I32(value))) => Ok(*value),
            _ => Err(failed("it is no number")),
        }
    }

    pub fn constant(&self, name: &Token) -> Option<&Definition> {
        self.declarations.get(&*name.text).filter(|declaration| declaration.body[0].is("const"))
    }
}

fn names(list: Vec<&[Token]>) -> Vec<String> {
    list.into_iter().map(text_of).collect()
}

pub fn check_count(name: &Token, parameters: &[String], arguments: usize) -> Result<()> {
    let expected = || format!("`{}` takes the arguments {}", name.text, parameters.join(", "));
    ensure!(parameters.len() == arguments, name.error(expected()));
    Ok(())
}
