//! Reads the declarations of plain data from C++. Anything else is passed over.

use std::collections::BTreeMap;

use super::{MAX_DEPTH, Member, Type, Types};
use crate::base::parse::try_class_number;

const NUMBER_WORDS: [&str; 6] = ["signed", "unsigned", "char", "short", "int", "long"];

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    /// A name, a number or one sign.
    Word(&'a str),
    /// A comment that holds only an offset.
    Offset(usize),
}

fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return tokens };
        let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        if let Some(comment) = text.strip_prefix("/*") {
            let (inside, rest) = comment.split_once("*/").unwrap_or((comment, ""));
            let offset = inside.trim().strip_prefix("0x").and_then(|digits| usize::from_str_radix(digits, 16).ok());
            tokens.extend(offset.map(Token::Offset));
            text = rest;
        } else if text.starts_with("//") || first == '#' {
            text = &text[text.find(['\n', '\r']).unwrap_or(text.len())..];
        } else {
            let length = if is_name(first) {
                text.find(|letter| !is_name(letter)).unwrap_or(text.len())
            } else {
                first.len_utf8()
            };
            tokens.push(Token::Word(&text[..length]));
            text = &text[length..];
        }
    }
}

/// Adds the text's types, and gives their names.
pub(super) fn declarations(text: &str, types: &mut Types) -> Vec<String> {
    let mut parser = Parser { tokens: tokens(text).into_iter().peekable(), types, declared: Vec::new(), offset: None };
    while parser.peek().is_some() {
        if parser.eat("typedef") {
            for alias in parser.statement(0).into_iter().filter(|alias| alias.name != alias.type_name) {
                parser.declare(alias.name.clone(), Type::Alias(alias));
            }
        } else if matches!(parser.peek(), Some("struct" | "class" | "union" | "enum")) {
            parser.statement(0);
        } else {
            parser.next();
        }
    }
    parser.declared
}

struct Parser<'a> {
    tokens: std::iter::Peekable<std::vec::IntoIter<Token<'a>>>,
    types: &'a mut Types,
    declared: Vec<String>,
    /// Of the last such comment.
    offset: Option<usize>,
}

impl<'a> Parser<'a> {
    fn peek(&mut self) -> Option<&'a str> {
        loop {
            match *self.tokens.peek()? {
                Token::Word(word) => return Some(word),
                Token::Offset(offset) => self.offset = Some(offset),
            }
            self.tokens.next();
        }
    }

    fn next(&mut self) -> Option<&'a str> {
        let word = self.peek();
        self.tokens.next();
        word
    }

    fn eat(&mut self, word: &str) -> bool {
        self.peek() == Some(word) && self.next().is_some()
    }

    fn name(&mut self) -> Option<&'a str> {
        self.peek().filter(|word| word.starts_with(|letter: char| letter.is_alphabetic() || letter == '_'))?;
        self.next()
    }

    fn number(&mut self) -> Option<i32> {
        let sign = if self.eat("-") { -1 } else { 1 };
        try_class_number(self.next()?)?.checked_mul(sign)
    }

    fn declare(&mut self, name: String, declared: Type) {
        self.declared.push(name.clone());
        self.types.0.insert(name, declared);
    }

    fn alignment(&mut self) -> usize {
        let bytes = (self.eat("alignas") && self.eat("(")).then(|| self.number().filter(|_| self.eat(")")));
        bytes.flatten().unwrap_or(1).clamp(1, 256) as usize
    }

    /// Up to the end of a statement, or of a function's body, or to just before the end of the enclosing block.
    fn skip(&mut self) {
        let mut depth = 0_usize;
        while let Some(word) = self.peek().filter(|&word| word != "}" || depth > 0) {
            self.next();
            depth = depth + usize::from(word == "{") - usize::from(word == "}");
            if depth == 0 && matches!(word, ";" | "}") {
                return;
            }
        }
    }

    /// A type and the members that are declared with it, as in `int a, *b[2];`.
    fn statement(&mut self, depth: usize) -> Vec<Member> {
        self.peek();
        let (mut stated_offset, alignment, mut members) = (self.offset.take(), self.alignment(), Vec::new());
        while self.eat("const") || self.eat("volatile") {}
        let is_block = matches!(self.peek(), Some("struct" | "union"));
        let type_name = self.type_name(depth);
        while let Some(type_name) = &type_name {
            let mut member = Member {
                type_name: type_name.clone(),
                count: 1,
                alignment,
                stated_offset: stated_offset.take(),
                ..Member::default()
            };
            // A pointer to a function has its star and its name in brackets.
            let is_bracketed = self.eat("(");
            while self.eat("*") || self.eat("const") {
                member.is_pointer = true;
            }
            member.name = self.name().unwrap_or_default().to_owned();
            while self.eat("[") {
                match self.number().filter(|&count| count >= 0 && self.eat("]")) {
                    Some(count) => member.count = member.count.saturating_mul(count as usize),
                    None => (member.type_name, member.is_pointer) = (format!("of {}", member.name), false),
                }
            }
            member.bits = self.eat(":").then(|| self.number().unwrap_or(0).max(0) as usize);
            let is_function = !is_bracketed && self.peek() == Some("(");
            let is_nameless_block = is_block && type_name.starts_with('#');
            members.extend((!is_function && (!member.name.is_empty() || is_nameless_block)).then_some(member));
            if !self.eat(",") {
                break;
            }
        }
        self.skip();
        members
    }

    fn type_name(&mut self, depth: usize) -> Option<String> {
        let first = self.name()?;
        match first {
            "static" | "using" | "typedef" | "friend" | "template" => None,
            "struct" | "class" | "union" | "enum" => {
                self.eat("class");
                let alignment = self.alignment();
                // No name in a header can start so.
                let name = self.name().map_or_else(|| format!("#{}.{depth}", self.types.0.len()), str::to_owned);
                let mut base = None;
                if depth < MAX_DEPTH && self.eat(":") {
                    self.eat("public");
                    base = self.type_name(MAX_DEPTH);
                }
                if depth < MAX_DEPTH && self.eat("{") {
                    let declared = if first == "enum" {
                        self.enumerators(base)
                    } else {
                        self.members(base, first == "union", alignment, depth)
                    };
                    self.declare(name.clone(), declared);
                }
                Some(name)
            }
            _ => {
                let mut name = first.to_owned();
                while let Some(word) =
                    self.peek().filter(|word| NUMBER_WORDS.contains(&first) && NUMBER_WORDS.contains(word))
                {
                    name = format!("{name} {word}").chars().take(64).collect();
                    self.next();
                }
                Some(name)
            }
        }
    }

    fn members(&mut self, base: Option<String>, is_union: bool, alignment: usize, depth: usize) -> Type {
        let mut members: Vec<Member> =
            base.map(|type_name| Member { type_name, count: 1, ..Member::default() }).into_iter().collect();
        while self.peek().is_some() && !self.eat("}") {
            if self.eat("public") || self.eat("private") || self.eat("protected") {
                self.eat(":");
            } else {
                members.extend(self.statement(depth + 1));
            }
        }
        Type::Record { members, is_union, alignment }
    }

    fn enumerators(&mut self, base: Option<String>) -> Type {
        let (mut meanings, mut value) = (BTreeMap::new(), Some(0));
        while let Some(name) = self.next().filter(|&word| word != "}") {
            value = if self.eat("=") { self.number() } else { value };
            // A value that is worked out is not followed.
            while self.peek().is_some_and(|word| word != "}") && !self.eat(",") {
                (value, _) = (None, self.next());
            }
            meanings.extend(value.filter(|_| meanings.len() < 256).map(|value| (value.to_string(), name.to_owned())));
            value = value.and_then(|value| value.checked_add(1));
        }
        Type::Enum { base: base.unwrap_or("int".to_owned()), meanings }
    }
}
