//! The outliner's filter: words, all of which an object must match.

use crate::Level;
use crate::base::parse::class_number;
use crate::level::{Kind, Object, ObjectId};
use crate::tools::export::forge::occlusion_id;
use crate::tools::pvars::{Condition, PvarLayout};

enum Term {
    Object(ObjectId),
    /// A bare decimal number can be a class, an index, a uid or an occlusion id.
    Number(i32),
    Field(fn(&Object) -> Option<i32>, i32),
    /// A word such as `ship` can also be in a name.
    Kind(Kind, String),
    Culled(bool),
    OcclusionId(i32),
    Pvar(Condition),
    Name(String),
}

/// What all instances of a class share.
pub struct ClassFacts {
    /// In lower case.
    pub name: String,
    pub layout: PvarLayout,
}

/// The words of the list's filter.
pub struct Query(Vec<Term>);

pub const HELP: &str = "Words, all of which must match:\n\
    crate: part of a class's name\n\
    500: a class, an index, a uid or an occlusion id\n\
    0x1F4 or class:500: a class\n\
    tie:317: one object\n\
    mobys, ties, paths…: a kind\n\
    index:3  uid:12  group:2  mission:1  chunk:0  bit:40\n\
    id:259: an occlusion id, as Horizon Forge shows it\n\
    speed>2  0x1C=5: a pvar's value, by its name or offset\n\
    drawn, culled: by occlusion, right now";

fn field(name: &str) -> Option<fn(&Object) -> Option<i32>> {
    Some(match name {
        "class" => |object| object.class,
        "index" => |object| Some(object.id.index as i32),
        "uid" => |object| object.uid,
        "group" => |object| Some(object.group? as i32),
        "mission" => |object| object.mission,
        "chunk" => |object| Some(object.chunk.into()),
        "bit" => |object| Some(object.bit().into()),
        _ => return None,
    })
}

/// A name and a value, such as `class:500` or `speed>2`.
fn named_term(word: &str) -> Option<Term> {
    let own = word.split_once([':', '=']).and_then(|(name, value)| {
        let value = class_number(value).ok()?;
        match name.replace(['-', '_'], "").as_str() {
            "id" | "occlusion" | "occlusionid" => Some(Term::OcclusionId(value)),
            name => Some(Term::Field(field(name)?, value)),
        }
    });
    own.or_else(|| word.replace('=', ":").parse().ok().map(Term::Object)).or_else(|| word.parse().ok().map(Term::Pvar))
}

fn term(word: &str) -> Term {
    let kind = || {
        word.parse::<Kind>()
            .ok()
            .or_else(|| word.strip_suffix('s')?.parse().ok())
            .map(|kind| Term::Kind(kind, word.to_owned()))
    };
    named_term(word).or_else(kind).unwrap_or_else(|| match class_number(word) {
        Ok(class) if word.starts_with("0x") => Term::Field(|object| object.class, class),
        Ok(number) => Term::Number(number),
        Err(_) if word == "drawn" || word == "culled" => Term::Culled(word == "culled"),
        Err(_) => Term::Name(word.to_owned()),
    })
}

impl Query {
    pub fn parse(text: &str) -> Self {
        let text = text.to_lowercase().replace(": ", ":").replace(" = ", "=");
        Self(text.split_whitespace().map(term).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn follows_occlusion(&self) -> bool {
        self.0.iter().any(|term| matches!(term, Term::Culled(_)))
    }

    pub fn matches(&self, level: &Level, object: &Object, class: &ClassFacts, is_culled: bool) -> bool {
        let name = &class.name;
        self.0.iter().all(|term| match term {
            Term::Object(id) => object.id == *id,
            Term::Number(number) => {
                [object.class, Some(object.id.index as i32), object.uid, occlusion_id(level, object)]
                    .contains(&Some(*number))
            }
            Term::OcclusionId(id) => occlusion_id(level, object) == Some(*id),
            Term::Pvar(condition) => condition.holds(&class.layout, level.pvar_of(object)) == Some(true),
            Term::Field(field, value) => field(object) == Some(*value),
            Term::Kind(kind, word) => object.id.kind == *kind || name.split(' ').any(|own| own == word),
            Term::Culled(wanted) => is_culled == *wanted,
            Term::Name(part) => name.contains(part),
        })
    }
}
