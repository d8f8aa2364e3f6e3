//! Finds the declarations of types in a header. Functions and variables are passed over.

mod declarators;
mod types;

use std::collections::{HashMap, HashSet};

use super::MAX_DEPTH;
use super::constants::evaluate;
use super::cursor::Cursor;
use super::syntax::{Declaration, Definition, Header, Member, Refusal, Scope, Understood, class_of, full_names};
use super::tokens::Token;
use declarators::Declarator;
use types::{Specifiers, is_keyword};

const TAGS: [&str; 4] = ["struct", "class", "union", "enum"];
/// Each name is looked up with its scope before it, so scopes must stay short.
const MAX_SCOPE_LENGTH: usize = 512;

struct Parser<'a> {
    cursor: Cursor<'a>,
    header: Header,
    scope: Scope,
    /// The names of the structs that the cursor is in.
    records: Vec<String>,
    /// By full name. One whose value is not known still hides those of outer scopes.
    constants: HashMap<String, Option<i64>>,
}

pub fn header(tokens: &[Token]) -> Header {
    let mut parser = Parser {
        cursor: Cursor::new(tokens),
        header: Header::default(),
        scope: "".into(),
        records: Vec::new(),
        constants: HashMap::new(),
    };
    let mut outer_scopes = Vec::new();
    while !parser.cursor.is_at_end() {
        if parser.cursor.eat("}") {
            parser.scope = outer_scopes.pop().unwrap_or_else(|| "".into());
        } else if let Some(scope) = parser.open_block(outer_scopes.len()) {
            outer_scopes.push(std::mem::replace(&mut parser.scope, scope));
        } else {
            parser.outer_declaration();
        }
    }
    parser.refuse_missed_classes();
    parser.header
}

/// Macros are written in capitals, and the compiler's own words start with two underscores.
fn looks_like_a_macro(name: &str) -> bool {
    name.starts_with("__") || name.len() > 2 && !name.contains(char::is_lowercase)
}

impl Parser<'_> {
    /// Enters `namespace name {` or `extern "C" {`, and gives the scope inside.
    fn open_block(&mut self, depth: usize) -> Option<Scope> {
        let mut cursor = self.cursor;
        let mut scope = self.scope.clone();
        if cursor.eat("extern") {
            cursor.take().strip_prefix('"')?;
        } else if cursor.take() != "namespace" {
            return None;
        } else if let Ok(name) = cursor.path() {
            scope = format!("{scope}{name}::").into();
        }
        if !cursor.eat("{") || depth >= MAX_DEPTH || scope.len() > MAX_SCOPE_LENGTH {
            return None;
        }
        self.cursor = cursor;
        Some(scope)
    }

    /// A declaration outside all structs. If any of it is not understood, all the types in it are refused.
    fn outer_declaration(&mut self) {
        let (start, scope, first_new) = (self.cursor.at, self.scope.clone(), self.header.declarations.len());
        let parsed = self.declaration();
        let is_parsed = parsed.is_ok();
        if !is_parsed {
            self.scope = scope;
            self.records.clear();
            self.cursor.at = start;
            self.cursor.skip_declaration();
        }
        let tokens = &self.cursor.tokens[start..self.cursor.at];
        let Err(refusal) = Refusal::if_in_doubt(tokens).and(parsed) else { return };
        for declaration in &mut self.header.declarations[first_new..] {
            declaration.definition = Err(refusal.clone());
        }
        if !is_parsed {
            // Without this, a use of one of these names would find another type that has it.
            for token in names_declared_by(tokens) {
                self.declare(token.text, token.line, Err(refusal.clone()));
            }
        }
    }

    /// A struct that a macro or an unbalanced brace has swallowed must not go unmentioned.
    fn refuse_missed_classes(&mut self) {
        let mut known: HashSet<String> = self.header.declarations.iter().map(|own| own.name.clone()).collect();
        self.scope = "".into();
        for window in self.cursor.tokens.windows(4) {
            let (name, is_definition) = match [0, 1, 2, 3].map(|i| window[i].text) {
                [tag, _, "{" | ":", _] if TAGS.contains(&tag) => (window[1], true),
                [word, "(", _, ","] => (window[2], looks_like_a_macro(word) && window[0].starts_line),
                _ => continue,
            };
            if is_definition && class_of(name.text).is_some() && known.insert(name.text.to_owned()) {
                let refusal = Refusal::new(name.line, "it stands inside something that is not understood");
                self.declare(name.text, name.line, Err(refusal));
            }
        }
    }

    fn declare(&mut self, name: &str, line: u32, definition: Understood<Definition>) {
        let (scope, is_nested) = (self.scope.clone(), !self.records.is_empty());
        self.header.declarations.push(Declaration { scope, name: name.to_owned(), line, is_nested, definition });
    }

    fn constant(&mut self) -> Understood<i64> {
        let value_of = |name: &str| *full_names(&self.scope, name).iter().find_map(|name| self.constants.get(name))?;
        evaluate(&mut self.cursor, &value_of)
    }

    /// A constant that must be followed by one of `ends`. The cursor stops before that end in any case.
    fn constant_before(&mut self, ends: &[&str]) -> Understood<i64> {
        let start = self.cursor.at;
        let mut value = self.constant();
        if value.is_ok() && !ends.contains(&self.cursor.peek()) {
            value = Err(self.cursor.unexpected());
        }
        self.cursor.at = start;
        self.cursor.skip_to(ends);
        value
    }

    /// One declaration up to its semicolon, such as `int a, *b[2];`. It gives those members that take room.
    fn declaration(&mut self) -> Understood<Vec<Member>> {
        let mut stated_offset = self.cursor.token().stated_offset.map(|offset| offset as usize);
        if self.skip_what_takes_no_room()? {
            return Ok(Vec::new());
        }
        if self.cursor.eat("using") {
            return self.using().map(|()| Vec::new());
        }
        let specifiers = self.specifiers()?;
        if self.cursor.peek() == ";" {
            return self.without_declarators(specifiers, stated_offset);
        }
        if specifiers.has_body && !specifiers.is_typedef && looks_like_a_macro(self.cursor.peek()) {
            return Err(self.cursor.unexpected());
        }
        let mut members = Vec::new();
        loop {
            let Declarator::Data(mut member) = self.declarator(&specifiers)? else { return Ok(members) };
            // `struct PACKED Pair { … };` would pass for a variable called Pair, with its value in braces.
            let may_be_a_body = specifiers.is_tagged && !specifiers.has_body && self.cursor.peek() == "{";
            if may_be_a_body {
                return Err(Refusal::new(member.line, format!("`{}` may be a macro", specifiers.item.name)));
            }
            if member.name.is_empty() && member.bits.is_none() {
                return Err(self.cursor.unexpected());
            }
            member.stated_offset = member.stated_offset.or(stated_offset.take());
            let value = self.initialiser()?;
            if specifiers.is_typedef {
                self.alias(member)?;
            } else if specifiers.is_static || self.records.is_empty() {
                let constant = if specifiers.is_const { value } else { None };
                self.constants.insert(format!("{}{}", self.scope, member.name), constant);
            } else {
                members.push(member);
            }
            if !self.cursor.eat(",") {
                self.cursor.expect(";")?;
                return Ok(members);
            }
        }
    }

    /// Passes an assertion, a friend, a constructor or the like, and tells whether there was one.
    fn skip_what_takes_no_room(&mut self) -> Understood<bool> {
        let mut cursor = self.cursor;
        while ["explicit", "inline", "constexpr"].contains(&cursor.peek()) {
            cursor.take();
        }
        let is_own_name = |name: &str| self.records.last().is_some_and(|own| own == name);
        match [cursor.peek(), cursor.ahead(1), cursor.ahead(2)] {
            ["virtual", ..] => return Err(cursor.refuse("compilers differ on where virtual functions put their table")),
            ["template", ..] => return Err(cursor.refuse("templates are not understood")),
            [";" | "static_assert" | "_Static_assert" | "friend" | "operator" | "~", ..] => {}
            ["using", "namespace", _] => {}
            [name, "(", next] if is_own_name(name) && next != "*" => {}
            _ => return Ok(false),
        }
        self.cursor.skip_declaration();
        Ok(true)
    }

    /// Such as `struct Pair { … };`, or `union { … };` inside a struct.
    fn without_declarators(&mut self, specifiers: Specifiers, stated_offset: Option<usize>) -> Understood<Vec<Member>> {
        if !specifiers.is_tagged || specifiers.attributes != Default::default() {
            // A lone name may be a macro that declares members, and an attribute before `struct` has no effect.
            return Err(Refusal::new(specifiers.item.line, "a declaration declares no member"));
        }
        self.cursor.take();
        let members = specifiers.is_nameless_record.then(|| Member {
            name: String::new(),
            line: specifiers.item.line,
            item: Some(specifiers.item),
            count: 1,
            bits: None,
            attributes: Default::default(),
            stated_offset,
        });
        Ok(members.into_iter().collect())
    }

    /// Passes `= …` or `{…}`, and gives the value if it is a whole number.
    fn initialiser(&mut self) -> Understood<Option<i64>> {
        if self.cursor.peek() == "{" {
            self.cursor.skip_group();
        } else if self.cursor.eat("=") {
            let start = self.cursor.at;
            let value = self.constant_before(&[",", ";"]).ok();
            // The comma of `f<a, b>()` would be taken for the start of another member.
            if self.cursor.peek() == "," && self.cursor.tokens[start..self.cursor.at].iter().any(|own| own.text == "<")
            {
                return Err(self.cursor.refuse("templates are not understood"));
            }
            return Ok(value);
        }
        Ok(None)
    }

    /// What follows `using`: `Name = type;` or `space::Name;`.
    fn using(&mut self) -> Understood<()> {
        let mut name = None;
        if self.cursor.ahead(1) == "=" {
            name = Some(self.cursor.word()?);
            self.cursor.take();
        }
        let specifiers = self.specifiers()?;
        let Declarator::Data(mut member) = self.declarator(&specifiers)? else { return Err(self.cursor.unexpected()) };
        if !member.name.is_empty() {
            return Err(self.cursor.unexpected());
        }
        self.cursor.expect(";")?;
        member.name = name.or(specifiers.item.name.rsplit("::").next()).unwrap_or_default().to_owned();
        self.alias(member)
    }

    fn alias(&mut self, member: Member) -> Understood<()> {
        if member.attributes.is_packed || member.bits.is_some() {
            return Err(Refusal::new(member.line, "a typedef cannot be packed. Put the attribute before its name"));
        }
        // `typedef struct Pair Pair;` gives C what C++ has already.
        let is_same_name = member.item.as_ref().is_some_and(|item| item.name == member.name);
        if is_same_name && (member.count != 1 || member.attributes.alignment.is_some()) {
            return Err(Refusal::new(member.line, format!("`{}` names two types", member.name)));
        }
        if !is_same_name {
            let (name, line) = (member.name.clone(), member.line);
            self.declare(&name, line, Ok(Definition::Alias(member)));
        }
        Ok(())
    }
}

/// The names that a declaration which is not understood seems to give to types.
fn names_declared_by<'a>(tokens: &'a [Token<'a>]) -> Vec<Token<'a>> {
    let (mut cursor, mut outermost) = (Cursor::new(tokens), Vec::new());
    while !cursor.is_at_end() {
        // Attributes and macros with arguments can stand anywhere.
        let is_call = cursor.token().is_word() && cursor.ahead(1) == "(" && cursor.ahead(2) != "*";
        if is_call {
            cursor.take();
        } else {
            outermost.push(cursor.token());
        }
        cursor.skip_group();
    }
    let is_name = |token: &&Token| token.is_word() && !is_keyword(token.text);
    let mut names = Vec::new();
    if let Some(tag) = outermost.iter().position(|token| TAGS.contains(&token.text)) {
        let words = outermost[tag..].iter().take_while(|token| token.is_word()).count();
        if outermost.get(tag + words).is_some_and(|next| ["{", ":"].contains(&next.text)) {
            names.extend(outermost[tag..tag + words].iter().filter(is_name));
        }
    }
    match outermost.iter().position(|token| token.text == "{") {
        _ if outermost.first().is_some_and(|first| first.text == "using") => names.extend(outermost.get(1)),
        _ if outermost.iter().all(|token| token.text != "typedef") => {}
        Some(body) => names.extend(outermost[body..].iter().filter(is_name)),
        None => names.extend(outermost.iter().rfind(is_name)),
    }
    names
}
