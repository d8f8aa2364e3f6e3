//! A place in a list of tokens.

use super::syntax::{Refusal, Understood};
use super::tokens::Token;

/// Reads tokens one after another. Past the last, every token is the empty text.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub tokens: &'a [Token<'a>],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Self { tokens, at: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub fn token(&self) -> Token<'a> {
        let end = || Token { line: self.tokens.last().map_or(1, |last| last.line), ..Token::default() };
        self.tokens.get(self.at).copied().unwrap_or_else(end)
    }

    pub fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    pub fn ahead(&self, steps: usize) -> &'a str {
        self.tokens.get(self.at + steps).map_or("", |token| token.text)
    }

    pub fn take(&mut self) -> &'a str {
        let text = self.peek();
        self.at = (self.at + 1).min(self.tokens.len());
        text
    }

    /// Takes the next token if it is this one.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Understood<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub fn word(&mut self) -> Understood<&'a str> {
        if self.token().is_word() { Ok(self.take()) } else { Err(self.unexpected()) }
    }

    /// Such as `a`, `a::b` or `::a`.
    pub fn path(&mut self) -> Understood<String> {
        let mut path = String::new();
        if self.eat("::") {
            path += "::";
        }
        path += self.word()?;
        while self.eat("::") {
            path += "::";
            path += self.word()?;
        }
        Ok(path)
    }

    /// Passes one token or, if it opens a bracket, all up to the bracket's end.
    pub fn skip_group(&mut self) {
        let mut depth = 0_usize;
        loop {
            match self.take() {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 || self.is_at_end() {
                return;
            }
        }
    }

    /// Stops before one of `ends` that is outside all brackets, or before the end of the enclosing block.
    pub fn skip_to(&mut self, ends: &[&str]) {
        while !self.is_at_end() && self.peek() != "}" && !ends.contains(&self.peek()) {
            self.skip_group();
        }
    }

    /// Passes a declaration of any kind, up to its semicolon or to the end of its function's body.
    pub fn skip_declaration(&mut self) {
        let is_type = ["struct", "class", "union", "enum", "typedef"].contains(&self.peek());
        let mut is_function = false;
        while !self.is_at_end() && self.peek() != "}" && !self.eat(";") {
            let (first, previous) = (self.peek(), self.tokens[self.at.saturating_sub(1)].text);
            self.skip_group();
            is_function |= first == "(" && !["__attribute__", "alignas", "_Alignas", "__declspec"].contains(&previous);
            let goes_on = [",", "{", ";"].contains(&self.peek()) || is_type && self.ahead(1) == ";";
            if first == "{" && is_function && !goes_on {
                return;
            }
        }
    }

    pub fn refuse(&self, why: impl Into<String>) -> Refusal {
        Refusal::new(self.token().line, why)
    }

    pub fn unexpected(&self) -> Refusal {
        match self.peek() {
            "" => self.refuse("the header ends inside it"),
            "<" => self.refuse("templates are not understood"),
            text => self.refuse(format!("`{}` is not understood here", text.chars().take(40).collect::<String>())),
        }
    }
}
