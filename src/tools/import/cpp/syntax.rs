//! What a header declares, before any type is looked up or measured.

use std::rc::Rc;

use super::tokens::Token;
use crate::base::id::Kind;

/// Why a declaration cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub line: u32,
    pub why: Rc<str>,
    /// The number of the header that has the line, once that is known.
    pub file: Option<usize>,
}

/// A part of a header, or why it was refused.
pub type Understood<T> = Result<T, Refusal>;

impl Refusal {
    pub(super) fn new(line: u32, why: impl Into<String>) -> Self {
        Self { line, why: why.into().into(), file: None }
    }

    pub(super) fn if_in_doubt(tokens: &[Token]) -> Understood<()> {
        let why = "it depends on this #if, #pragma or macro, whose effect the header does not tell";
        tokens.iter().find_map(|token| token.doubt).map_or(Ok(()), |line| Err(Self::new(line, why)))
    }
}

/// The class whose pvars a struct describes, by Wrench's rule: `update500` is that of moby class 500.
pub fn class_of(struct_name: &str) -> Option<(Kind, i32)> {
    let prefixes = [("update", Kind::Moby), ("camera", Kind::Camera), ("sound", Kind::Sound)];
    prefixes.into_iter().find_map(|(prefix, kind)| Some((kind, struct_name.strip_prefix(prefix)?.parse().ok()?)))
}

/// The types of one header.
#[derive(Default)]
pub struct Header {
    pub declarations: Vec<Declaration>,
    /// Also those of declarations that were refused.
    pub enums: Vec<Rc<Enum>>,
}

/// A struct, a union, an enum or another name for a type.
pub struct Declaration {
    pub(super) scope: Scope,
    /// A type with no name gets one that no header could give it.
    pub name: String,
    pub line: u32,
    /// It is declared inside a struct.
    pub is_nested: bool,
    pub(super) definition: Understood<Definition>,
}

impl Declaration {
    /// Why it cannot be used, whatever other headers declare.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.definition.as_ref().err()
    }
}

/// The namespaces and structs around something, such as `game::Crate::`. The outermost scope is empty.
pub(super) type Scope = Rc<str>;

/// The full names that a name can stand for in a scope, the innermost first.
pub(super) fn full_names(scope: &str, name: &str) -> Vec<String> {
    if let Some(from_the_top) = name.strip_prefix("::") {
        return vec![from_the_top.to_owned()];
    }
    let ends = scope.rmatch_indices("::").map(|(at, _)| at + 2).chain([0]);
    ends.map(|end| format!("{}{name}", &scope[..end])).collect()
}

pub(super) enum Definition {
    Record(Record),
    Enum { base: Option<Rc<TypeName>>, values: Rc<Enum> },
    Alias(Member),
}

/// A struct, a class or a union.
pub(super) struct Record {
    pub base: Option<Rc<TypeName>>,
    pub members: Vec<Member>,
    pub is_union: bool,
    pub attributes: Attributes,
    /// The greatest alignment that `#pragma pack` allows its members.
    pub pack: Option<usize>,
    /// It declares types or constants, which a derived struct would see.
    pub has_inner_names: bool,
}

/// The values of an enum.
pub struct Enum {
    /// Empty if it has none.
    pub name: String,
    pub line: u32,
    pub values: Vec<Enumerator>,
}

/// One named value of an enum.
pub struct Enumerator {
    pub name: String,
    pub line: u32,
    pub value: Understood<i64>,
}

/// A use of a type.
pub(super) struct TypeName {
    pub scope: Scope,
    /// Such as `Pair`, `std::uint32_t` or `unsigned short`.
    pub name: String,
    pub line: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Attributes {
    pub alignment: Option<usize>,
    pub is_packed: bool,
}

/// A member of a struct, or what a typedef stands for.
pub(super) struct Member {
    /// Empty for an inner struct or union whose members count as the outer one's, and for unused bits.
    pub name: String,
    pub line: u32,
    /// `None` for a pointer, whose target does not matter.
    pub item: Option<Rc<TypeName>>,
    /// The product of an array's lengths.
    pub count: usize,
    pub bits: Option<usize>,
    pub attributes: Attributes,
    /// From a comment such as `/* 0x1c */`.
    pub stated_offset: Option<usize>,
}
