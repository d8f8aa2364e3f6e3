//! The part of a declaration before its names: a type, which may be a whole struct or enum.

use std::rc::Rc;

use super::super::MAX_DEPTH;
use super::super::syntax::{Attributes, Definition, Enum, Enumerator, Record, Refusal, TypeName, Understood};
use super::{MAX_SCOPE_LENGTH, Parser, TAGS};

/// The words that the language's own types are made of.
const NUMBER_WORDS: [&str; 10] =
    ["signed", "unsigned", "char", "short", "int", "long", "float", "double", "bool", "void"];
const QUALIFIERS: [&str; 9] =
    ["const", "constexpr", "volatile", "mutable", "inline", "static", "extern", "typedef", "virtual"];
/// No compiler for the console aligns data further.
const MAX_ALIGNMENT: i64 = 4096;

pub(super) fn is_keyword(word: &str) -> bool {
    NUMBER_WORDS.contains(&word) || QUALIFIERS.contains(&word) || TAGS.contains(&word)
}

/// What the names of one declaration share.
pub(super) struct Specifiers {
    pub item: Rc<TypeName>,
    pub attributes: Attributes,
    pub is_typedef: bool,
    pub is_static: bool,
    pub is_const: bool,
    /// The type is written with `struct`, `class`, `union` or `enum`.
    pub is_tagged: bool,
    /// The type is defined on the spot.
    pub has_body: bool,
    pub is_nameless_record: bool,
}

impl Parser<'_> {
    pub(super) fn specifiers(&mut self) -> Understood<Specifiers> {
        let line = self.cursor.token().line;
        let (mut qualifiers, mut number_words, mut name) = (Vec::new(), Vec::new(), None);
        let mut attributes = Attributes::default();
        let (mut tag, mut has_body) = (None, false);
        loop {
            self.attributes(&mut attributes)?;
            let word = self.cursor.peek();
            let has_type = name.is_some() || !number_words.is_empty();
            if QUALIFIERS.contains(&word) && word != "virtual" {
                qualifiers.push(self.cursor.take());
            } else if NUMBER_WORDS.contains(&word) && name.is_none() && number_words.len() < 4 {
                number_words.push(self.cursor.take());
            } else if has_type {
                break;
            } else if TAGS.contains(&word) {
                let declared = self.header.declarations.len();
                name = Some(self.tagged_type()?);
                tag = Some(word);
                has_body = self.header.declarations.len() > declared;
            } else if word == "virtual" {
                return Err(self.cursor.unexpected());
            } else {
                name = Some(self.cursor.path()?);
            }
        }
        let name = name.unwrap_or_else(|| number_words.join(" "));
        Ok(Specifiers {
            attributes,
            is_typedef: qualifiers.contains(&"typedef"),
            is_static: qualifiers.contains(&"static"),
            is_const: qualifiers.contains(&"const") || qualifiers.contains(&"constexpr"),
            is_tagged: tag.is_some(),
            has_body,
            is_nameless_record: name.starts_with('#') && tag != Some("enum"),
            item: Rc::new(TypeName { scope: self.scope.clone(), name, line }),
        })
    }

    /// Reads any number of `alignas(N)`, `__attribute__((aligned(N)))` and `__attribute__((packed))`.
    pub(super) fn attributes(&mut self, attributes: &mut Attributes) -> Understood<()> {
        loop {
            if self.cursor.eat("alignas") || self.cursor.eat("_Alignas") {
                self.alignment(attributes)?;
            } else if self.cursor.eat("__attribute__") {
                self.cursor.expect("(")?;
                self.cursor.expect("(")?;
                while !self.cursor.eat(")") {
                    let unexpected = self.cursor.unexpected();
                    match self.cursor.take().trim_matches('_') {
                        "aligned" => self.alignment(attributes)?,
                        "packed" => attributes.is_packed = true,
                        "unused" | "," => {}
                        _ => return Err(unexpected),
                    }
                }
                self.cursor.expect(")")?;
            } else {
                return Ok(());
            }
        }
    }

    fn alignment(&mut self, attributes: &mut Attributes) -> Understood<()> {
        self.cursor.expect("(")?;
        let bytes = self.constant()?;
        if !(1..=MAX_ALIGNMENT).contains(&bytes) || bytes.count_ones() != 1 {
            return Err(self.cursor.refuse(format!("{bytes} is not an alignment")));
        }
        if attributes.alignment.replace(bytes as usize).is_some_and(|earlier| earlier != bytes as usize) {
            return Err(self.cursor.refuse("compilers differ on which of two alignments counts"));
        }
        self.cursor.expect(")")
    }

    /// Reads from `struct`, `class`, `union` or `enum` on, declares the type if it has a body, and gives its name.
    fn tagged_type(&mut self) -> Understood<String> {
        let (start, first) = (self.cursor.at, self.cursor.token());
        let tag = self.cursor.take();
        let is_scoped = tag == "enum" && (self.cursor.eat("class") || self.cursor.eat("struct"));
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let name = if ["{", ":"].contains(&self.cursor.peek()) { format!("#{start}") } else { self.cursor.path()? };
        self.cursor.eat("final");

        let mut base = None;
        // After an enum's name, a colon can also start the width of a bit field.
        if self.cursor.peek() == ":" && !self.cursor.ahead(1).starts_with(|letter: char| letter.is_ascii_digit()) {
            self.cursor.take();
            _ = self.cursor.eat("public") || self.cursor.eat("protected") || self.cursor.eat("private");
            if TAGS.contains(&self.cursor.peek()) || self.cursor.peek() == "virtual" {
                return Err(self.cursor.unexpected());
            }
            base = Some(self.base()?);
        } else if self.cursor.peek() != "{" {
            return if attributes == Attributes::default() { Ok(name) } else { Err(self.cursor.unexpected()) };
        }
        if self.records.len() >= MAX_DEPTH || self.scope.len() + name.len() > MAX_SCOPE_LENGTH {
            return Err(self.cursor.refuse("its types are nested too deeply"));
        }
        if name.contains("::") {
            return Err(self.cursor.refuse("it is defined outside its own scope"));
        }
        self.cursor.expect("{")?;

        let definition = if tag == "enum" {
            let values = self.enumerators(&name, first.line, is_scoped)?;
            self.attributes(&mut attributes)?;
            if attributes != Attributes::default() {
                return Err(self.cursor.refuse("an enum has an attribute"));
            }
            Definition::Enum { base, values }
        } else {
            let mut record = self.members(&name)?;
            if self.cursor.tokens[start..self.cursor.at].iter().any(|token| token.pack != first.pack) {
                return Err(Refusal::new(first.line, "#pragma pack changes inside it"));
            }
            self.attributes(&mut attributes)?;
            record.pack = first.pack.map(usize::from);
            Definition::Record(Record { base, is_union: tag == "union", attributes, ..record })
        };
        self.declare(&name, first.line, Ok(definition));
        Ok(name)
    }

    /// The base of a struct, or the type of an enum's values.
    fn base(&mut self) -> Understood<Rc<TypeName>> {
        let line = self.cursor.token().line;
        let mut words = Vec::new();
        while NUMBER_WORDS.contains(&self.cursor.peek()) && words.len() < 4 {
            words.push(self.cursor.take());
        }
        let name = if words.is_empty() { self.cursor.path()? } else { words.join(" ") };
        Ok(Rc::new(TypeName { scope: self.scope.clone(), name, line }))
    }

    /// Reads up to and including the closing brace.
    fn members(&mut self, name: &str) -> Understood<Record> {
        let names_before = self.header.declarations.len() + self.constants.len();
        let inner_scope = format!("{}{name}::", self.scope).into();
        let outer_scope = std::mem::replace(&mut self.scope, inner_scope);
        self.records.push(name.to_owned());
        let mut members = Vec::new();
        while !self.cursor.eat("}") {
            if self.cursor.eat("public") || self.cursor.eat("protected") || self.cursor.eat("private") {
                self.cursor.expect(":")?;
            } else {
                members.extend(self.declaration()?);
            }
        }
        self.records.pop();
        self.scope = outer_scope;
        let has_inner_names = self.header.declarations.len() + self.constants.len() > names_before;
        Ok(Record {
            base: None,
            members,
            is_union: false,
            attributes: Attributes::default(),
            pack: None,
            has_inner_names,
        })
    }

    /// Reads up to and including the closing brace. A value that cannot be worked out costs only its meaning.
    fn enumerators(&mut self, enum_name: &str, line: u32, is_scoped: bool) -> Understood<Rc<Enum>> {
        let inner_scope = format!("{}{enum_name}::", self.scope).into();
        let outer_scope = std::mem::replace(&mut self.scope, inner_scope);
        let mut values: Vec<Enumerator> = Vec::new();
        while !self.cursor.eat("}") {
            let (start, line) = (self.cursor.at, self.cursor.token().line);
            let mut name = self.cursor.word()?.to_owned();
            // Lists that were made from prose have names such as `BLUE_ARMOR,_NO_HEAD`.
            while self.has_comma_in_name() {
                name += self.cursor.take();
                name += self.cursor.take();
            }
            let value = if self.cursor.eat("=") {
                self.constant_before(&[",", "}"])
            } else {
                values.last().map_or(Ok(0), |last| last.value.clone().map(|value| value.saturating_add(1)))
            };
            let value = Refusal::if_in_doubt(&self.cursor.tokens[start..self.cursor.at]).and(value);
            self.constants.insert(format!("{}{name}", self.scope), value.clone().ok());
            if !is_scoped {
                self.constants.insert(format!("{outer_scope}{name}"), value.clone().ok());
            }
            values.push(Enumerator { name, line, value });
            if self.cursor.peek() != "}" {
                self.cursor.expect(",")?;
            }
        }
        self.scope = outer_scope;
        let name = if enum_name.starts_with('#') { "" } else { enum_name };
        let values = Rc::new(Enum { name: name.to_owned(), line, values });
        self.header.enums.push(values.clone());
        Ok(values)
    }

    fn has_comma_in_name(&self) -> bool {
        let [comma, rest, after, ..] = &self.cursor.tokens[self.cursor.at..] else { return false };
        let is_joined = comma.text == "," && rest.touches_previous && rest.text.starts_with('_');
        // With a value after it, `A,_B = 9` would give A a number that nobody meant.
        is_joined && after.text == "="
    }
}
