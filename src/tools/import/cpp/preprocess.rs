//! Follows a header's directives and expands its macros. Other headers are not included, so a condition on a name that
//! this one does not define cannot be decided: the tokens under it are kept, and marked as in doubt.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::constants::{self, evaluate};
use super::cursor::Cursor;
use super::tokens::{Token, Tokens};
use super::{MAX_DEPTH, MAX_TOKENS};
use crate::base::limits;

/// The pragmas that are known to leave the layout of data alone.
const HARMLESS_PRAGMAS: [&str; 10] =
    ["once", "wrench", "GCC", "clang", "warning", "message", "comment", "region", "endregion", "mark"];

#[derive(Clone)]
enum Macro<'a> {
    Undefined,
    Text(Rc<[Token<'a>]>),
    /// It takes arguments, and is not expanded.
    Function,
    /// It was defined or undefined under the condition on this line.
    InDoubt(u32),
}

/// Whether the compiler sees a stretch of text.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Yes,
    No,
    /// That depends on the condition on this line.
    Perhaps(u32),
}

impl Seen {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::No, _) | (_, Self::No) => Self::No,
            (Self::Yes, either) | (either, _) => either,
        }
    }

    fn opposite(self) -> Self {
        match self {
            Self::Yes => Self::No,
            Self::No => Self::Yes,
            perhaps => perhaps,
        }
    }
}

/// An `#if` whose `#endif` has not come yet.
struct Conditional {
    branch: Seen,
    /// What the branches so far leave for an `#else`.
    rest: Seen,
}

#[derive(Default)]
struct Preprocessor<'a> {
    macros: HashMap<&'a str, Macro<'a>>,
    conditionals: Vec<Conditional>,
    pack: Option<u8>,
    pushed_packs: Vec<Option<u8>>,
    /// The line of a pragma that may change all that follows it.
    doubt: Option<u32>,
    tokens_read: usize,
}

/// The tokens that the compiler would see. They are added to `tokens_read`.
pub fn run<'a>(text: &'a str, tokens_read: &mut usize) -> Result<Vec<Token<'a>>> {
    let input: Vec<Token> = Tokens::new(text).take(MAX_TOKENS + 1).collect();
    limits::check("words and signs in headers", input.len(), MAX_TOKENS)?;
    let mut preprocessor = Preprocessor { tokens_read: *tokens_read, ..Preprocessor::default() };
    preprocessor.macros.insert("__cplusplus", Macro::Text([Token { text: "199711", ..Token::default() }].into()));

    let mut output = Vec::new();
    let mut lines = input.chunk_by(|_, next| !next.starts_line).peekable();
    while let Some(line) = lines.next() {
        if line[0].text == "#" {
            preprocessor.directive(line, lines.peek().copied().unwrap_or_default())?;
        } else if preprocessor.seen() != Seen::No {
            for &token in line {
                preprocessor.expand(token, &mut Vec::new(), &mut output)?;
            }
        }
    }
    *tokens_read = preprocessor.tokens_read;
    Ok(output)
}

fn texts<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    tokens.iter().map(|token| token.text).collect()
}

/// Whether a directive asks for the absence of just the name that the next line defines.
fn is_guard(line: &[Token], next_line: &[Token]) -> bool {
    let (["#", "ifndef", name] | ["#", "if", "!", "defined", name] | ["#", "if", "!", "defined", "(", name, ")"]) =
        texts(line)[..]
    else {
        return false;
    };
    texts(next_line).starts_with(&["#", "define", name])
}

impl<'a> Preprocessor<'a> {
    fn seen(&self) -> Seen {
        self.conditionals.last().map_or(Seen::Yes, |conditional| conditional.branch)
    }

    fn directive(&mut self, line: &[Token<'a>], next_line: &[Token]) -> Result<()> {
        let [_, keyword, arguments @ ..] = line else { return Ok(()) };
        match keyword.text {
            "if" | "ifdef" | "ifndef" => {
                let mut holds = self.condition(keyword, arguments)?;
                if holds != Seen::No && is_guard(line, next_line) {
                    holds = Seen::Yes;
                }
                let outer = self.seen();
                self.conditionals.push(Conditional { branch: outer.and(holds), rest: outer.and(holds.opposite()) });
            }
            "elif" | "elifdef" | "elifndef" | "else" => {
                let holds = self.condition(keyword, arguments)?;
                if let Some(conditional) = self.conditionals.last_mut() {
                    conditional.branch = conditional.rest.and(holds);
                    conditional.rest = conditional.rest.and(holds.opposite());
                }
            }
            "endif" => _ = self.conditionals.pop(),
            _ if self.seen() == Seen::No => {}
            "define" | "undef" => self.define(keyword, arguments),
            "pragma" if !self.follow_pragma(arguments) => self.doubt = self.doubt.or(Some(keyword.line)),
            _ => {}
        }
        Ok(())
    }

    fn define(&mut self, keyword: &Token, arguments: &[Token<'a>]) {
        let [name, body @ ..] = arguments else { return };
        let definition = match (self.seen(), body.first()) {
            (Seen::Perhaps(line), _) => Macro::InDoubt(line),
            _ if keyword.text == "undef" => Macro::Undefined,
            (_, Some(first)) if first.text == "(" && first.touches_previous => Macro::Function,
            _ => Macro::Text(body.into()),
        };
        self.macros.insert(name.text, definition);
    }

    /// False if the pragma's effect on the layout of data cannot be told.
    fn follow_pragma(&mut self, arguments: &[Token]) -> bool {
        let bytes = |text: &str| constants::number(text).filter(|bytes| [1, 2, 4, 8, 16].contains(bytes));
        match texts(arguments)[..] {
            [name, ..] if HARMLESS_PRAGMAS.contains(&name) => {}
            _ if self.seen() != Seen::Yes => return false,
            ["pack", "(", ")"] => self.pack = None,
            ["pack", "(", "push", ")"] => self.pushed_packs.push(self.pack),
            ["pack", "(", "pop", ")"] => self.pack = self.pushed_packs.pop().unwrap_or(self.pack),
            ["pack", "(", "push", ",", size, ")"] if bytes(size).is_some() => {
                self.pushed_packs.push(self.pack);
                self.pack = bytes(size).map(|bytes| bytes as u8);
            }
            ["pack", "(", size, ")"] if bytes(size).is_some() => self.pack = bytes(size).map(|bytes| bytes as u8),
            _ => return false,
        }
        true
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        match self.macros.get(name)? {
            Macro::Undefined => Some(false),
            Macro::Text(_) | Macro::Function => Some(true),
            Macro::InDoubt(_) => None,
        }
    }

    fn condition(&mut self, keyword: &Token, arguments: &[Token<'a>]) -> Result<Seen> {
        let is_defined = arguments.first().and_then(|name| self.is_defined(name.text));
        let holds = match keyword.text {
            "else" => Some(true),
            "ifdef" | "elifdef" => is_defined,
            "ifndef" | "elifndef" => is_defined.map(|is_defined| !is_defined),
            _ => self.value_of(arguments)?.map(|value| value != 0),
        };
        Ok(match holds {
            Some(true) => Seen::Yes,
            Some(false) => Seen::No,
            None => Seen::Perhaps(keyword.line),
        })
    }

    fn value_of(&mut self, mut tokens: &[Token<'a>]) -> Result<Option<i64>> {
        let mut expanded = Vec::new();
        while let [first, rest @ ..] = tokens {
            tokens = rest;
            if first.text != "defined" {
                self.expand(*first, &mut Vec::new(), &mut expanded)?;
                continue;
            }
            let name = match rest {
                [open, name, _close, after @ ..] if open.text == "(" => {
                    tokens = after;
                    name
                }
                [name, after @ ..] => {
                    tokens = after;
                    name
                }
                [] => return Ok(None),
            };
            let Some(is_defined) = self.is_defined(name.text) else { return Ok(None) };
            expanded.push(Token { text: if is_defined { "1" } else { "0" }, ..*first });
        }
        // A name that is left over has no value, so the doubt about the text around it adds nothing.
        for token in &mut expanded {
            token.doubt = None;
        }
        let mut cursor = Cursor::new(&expanded);
        let value = evaluate(&mut cursor, &|_| None).ok();
        Ok(if cursor.is_at_end() { value } else { None })
    }

    /// `expanding` holds the macros that this token came from.
    fn expand(&mut self, token: Token<'a>, expanding: &mut Vec<&'a str>, output: &mut Vec<Token<'a>>) -> Result<()> {
        self.tokens_read = limits::check("words and signs in headers", self.tokens_read + 1, MAX_TOKENS)?;
        if ["_Pragma", "__pragma"].contains(&token.text) {
            self.doubt = self.doubt.or(Some(token.line));
        }
        let doubt = match self.macros.get(token.text).cloned() {
            _ if expanding.contains(&token.text) => None,
            Some(Macro::Text(body)) if expanding.len() < MAX_DEPTH => {
                let mut stated_offset = token.stated_offset;
                expanding.push(token.text);
                for &inner in body.iter() {
                    let inner = Token { line: token.line, stated_offset: stated_offset.take(), ..inner };
                    self.expand(inner, expanding, output)?;
                }
                expanding.pop();
                return Ok(());
            }
            Some(Macro::Text(_) | Macro::Function) => Some(token.line),
            Some(Macro::InDoubt(line)) => Some(line),
            Some(Macro::Undefined) | None => None,
        };
        let condition = if let Seen::Perhaps(line) = self.seen() { Some(line) } else { None };
        output.push(Token { doubt: condition.or(doubt).or(self.doubt), pack: self.pack, ..token });
        Ok(())
    }
}
