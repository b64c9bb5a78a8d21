//! Gathers what a kernel uses into plain WGSL, with templates instantiated and loops unrolled.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use gpumat_kernels::KernelSpec;

use super::program::{Program, check_count};
use super::tokens::*;

pub struct Linker<'a> {
    program: &'a Program,
    spec: &'a KernelSpec,
    /// The declarations that are used.
    pub names: BTreeSet<String>,
    pub output: Vec<Token>,
}

impl<'a> Linker<'a> {
    pub fn link(program: &'a Program, spec: &'a KernelSpec) -> Result<Self> {
        let mut linker = Self { program, spec, names: BTreeSet::new(), output: Vec::new() };
        linker.refer_to(&Token { text: "main".into(), place: "generated".into() }, &mut &[][..])?;
        Ok(linker)
    }

    /// Adds the declaration that `name` refers to, if any, and gives the name of its instance. It
    /// takes a template's arguments from `rest`.
    fn refer_to(&mut self, name: &Token, rest: &mut &[Token]) -> Result<Token> {
        let program = self.program;
        let Some(declaration) = program.declarations.get(&*name.text) else {
            return Ok(name.clone());
        };
        let (mut instance, mut values) = (name.text.to_string(), Vec::new());
        let parameters = declaration.parameters.as_deref().unwrap_or_default();
        if !parameters.is_empty() {
            let Some(arguments) = take_list(rest, ["<", ",", ">"])? else {
                return Ok(name.clone());
            };
            check_count(name, parameters, arguments.len())?;
            for argument in arguments {
                let value = self.template_argument(argument)?;
                instance += &format!("_{}", value.replace('-', "minus"));
                values.push(tokenize_at(&value, &name.place));
            }
        }
        if self.names.insert(instance.clone()) {
            let values: Vec<_> = values.iter().map(Vec::as_slice).collect();
            let mut body = substitute(&declaration.body, parameters, &values);
            if let Some(own) = body.iter_mut().find(|token| token.text == name.text) {
                own.text = instance.as_str().into();
            }
            let body = program.expand_macros(&program.choose_branches(&body)?)?;
            let body = self.resolve(&body)?;
            self.output.extend(body);
        }
        Ok(name.with_text(&instance))
    }

    /// The name of a buffer, type or function, or a number.
    fn template_argument(&self, argument: &[Token]) -> Result<String> {
        match argument {
            [word] if self.program.constant(word).is_none() => Ok(word.text.to_string()),
            _ => Ok(self.program.evaluate(argument)?.to_string()),
        }
    }

    fn resolve(&mut self, mut tokens: &[Token]) -> Result<Vec<Token>> {
        let mut result = Vec::<Token>::new();
        while let Some(token) = take(&mut tokens) {
            match &result[..] {
                [.., block, dot] if block.is("p") && dot.is(".") => {
                    result.truncate(result.len() - 2);
                    result.extend(tokenize_at(&self.parameter(&token.text), &token.place));
                }
                [.., dot] if dot.is(".") => result.push(token.clone()),
                _ if token.is("UNROLL") => result.extend(self.unroll(token, &mut tokens)?),
                _ => result.push(self.refer_to(token, &mut tokens)?),
            }
        }
        Ok(result)
    }

    /// An array in a uniform buffer would be padded, so the block has a field for each word.
    fn parameter(&self, name: &str) -> String {
        let Some(param) = self.spec.params.iter().find(|param| param.name == name) else {
            return format!("p.{name}");
        };
        let words: Vec<_> = (0..param.words()).map(|index| format!("p.{name}_{index}")).collect();
        if param.length.is_some() { format!("array({})", words.join(", ")) } else { words.concat() }
    }

    /// Takes `for (var i = START; i < END; i += STEP) { BODY }`, and repeats its body.
    fn unroll(&mut self, keyword: &Token, tokens: &mut &[Token]) -> Result<Vec<Token>> {
        let malformed =
            || keyword.error("expected `UNROLL for (var i = START; i < END; i += STEP) { ... }`");
        let mut list = |brackets: [&str; 3]| {
            let skipped = tokens.iter().take_while(|it| it.is_blank() || it.is("for")).count();
            *tokens = &tokens[skipped..];
            take_list(tokens, brackets)?.ok_or_else(malformed)
        };
        let (header, body) = (list(["(", ";", ")"])?, list(["{", "", "}"])?[0]);
        let [start, condition, update] = header[..] else { return Err(malformed()) };
        let value_after = |part: &[Token], sign: &str| {
            let index = part.iter().position(|token| token.is(sign)).ok_or_else(malformed)?;
            self.program.evaluate(&part[index + 1..])
        };
        let end = if text_of(condition).contains(" <= ") {
            value_after(condition, "=")? + 1
        } else {
            value_after(condition, "<")?
        };
        let step = if text_of(update).ends_with("++") { 1 } else { value_after(update, "=")? };
        let is_rising = text_of(update).ends_with("++") || text_of(update).contains(" += ");
        ensure!(is_rising && step > 0, malformed());
        let count = (value_after(start, "=")?..end).step_by(step as usize).count();
        ensure!(
            !body.iter().any(|token| token.is("break") || token.is("continue")),
            keyword.error("an unrolled loop cannot hold `break` or `continue`")
        );

        let code = |text: &str| tokenize_at(text, &keyword.place);
        let (start, update) = (self.resolve(start)?, self.resolve(update)?);
        let round = [code("{\n"), self.resolve(body)?, code("\n}"), update, code(";\n")].concat();
        Ok([vec![code("{"), start, code(";\n")], vec![round; count], vec![code("}")]]
            .concat()
            .concat())
    }
}
