//! The filter of the tree and of the palette: words, all of which an object must match.

use crate::base::parse::class_number;
use crate::tools::export::forge::occlusion_id;
use crate::tools::pvars::{Condition, PvarLayout};
use crate::viewer::library::Library;
use crate::viewer::prelude::*;

/// What can be typed.
pub const HELP: &str = "Every word must match.\n\
    crate   is part of a class's name\n\
    500   is a class, an index, a uid or an occlusion id\n\
    tie:317   is one object, and   class:500   or   0x1F4   a class\n\
    mobys, ties, paths   are kinds\n\
    index:3   uid:12   id:259   group:2   mission:1   chunk:0   bit:40\n\
    speed>2   and   0x1C=5   ask about a pvar\n\
    drawn   and   culled   ask what occlusion does now";

type ReadField = fn(&Object) -> Option<i32>;

enum Term {
    Object(ObjectId),
    /// A bare decimal number can be a class, an index, a uid or an occlusion id.
    Number(i32),
    Field(ReadField, i32),
    /// A word such as `ship` can also be in a name.
    Kind(Kind, String),
    Culled(bool),
    OcclusionId(i32),
    Pvar(Condition),
    Name(String),
}

/// What all instances of a class share.
struct ClassFacts {
    /// In lower case.
    name: String,
    layout: PvarLayout,
}

/// The words of a filter.
pub struct Query(Vec<Term>);

fn field(name: &str) -> Option<ReadField> {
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

/// A field's name and a value, such as `class:500`.
fn field_term(word: &str) -> Option<Term> {
    let (name, value) = word.split_once([':', '='])?;
    let value = class_number(value).ok()?;
    match name.replace(['-', '_'], "").as_str() {
        "id" | "occlusion" | "occlusionid" => Some(Term::OcclusionId(value)),
        name => Some(Term::Field(field(name)?, value)),
    }
}

fn kind_named(word: &str) -> Option<Kind> {
    if word == "terrain" {
        return Some(Kind::Tfrag);
    }
    word.parse().ok().or_else(|| word.strip_suffix('s')?.parse().ok())
}

fn term(word: &str) -> Term {
    if let Some(term) = field_term(word) {
        term
    } else if let Ok(id) = word.replace('=', ":").parse() {
        Term::Object(id)
    } else if let Ok(condition) = word.parse() {
        Term::Pvar(condition)
    } else if let Some(kind) = kind_named(word) {
        Term::Kind(kind, word.to_owned())
    } else if let Ok(number) = class_number(word) {
        if word.starts_with("0x") { Term::Field(|object| object.class, number) } else { Term::Number(number) }
    } else if word == "drawn" || word == "culled" {
        Term::Culled(word == "culled")
    } else {
        Term::Name(word.to_owned())
    }
}

impl Query {
    /// Any text is a query. A word that is nothing else is part of a name.
    pub fn parse(text: &str) -> Self {
        // "Tie class 500" is how the window itself writes a class.
        let text = text.to_lowercase().replace(": ", ":").replace(" = ", "=").replace("class ", "class:");
        Self(text.split_whitespace().map(term).collect())
    }

    /// Whether its result changes with the mask.
    pub fn follows_occlusion(&self) -> bool {
        self.0.iter().any(|term| matches!(term, Term::Culled(_)))
    }

    /// The ordinals of the open level's objects that match, by kind and class.
    pub fn run(&self, world: &World) -> Vec<usize> {
        let Some(scene) = world.scene() else { return Vec::new() };
        let (objects, game, library) = (&scene.level.objects, scene.level.game(), world.resource::<Library>());
        let class_of = |ordinal: usize| (objects[ordinal].id.kind, objects[ordinal].class);
        let mut ordinals: Vec<usize> = (0..objects.len()).collect();
        ordinals.sort_by_key(|&ordinal| class_of(ordinal));
        if self.0.is_empty() {
            return ordinals;
        }
        let mut matches = Vec::new();
        for run in ordinals.chunk_by(|&a, &b| class_of(a) == class_of(b)) {
            let first = &objects[run[0]];
            let class = ClassFacts {
                name: library.names().of(game, first).unwrap_or_default().to_lowercase(),
                layout: first.class.map(|class| library.layouts().of(game, first.id.kind, class)).unwrap_or_default(),
            };
            matches.extend(run.iter().filter(|&&ordinal| self.matches(&scene, &objects[ordinal], &class)));
        }
        matches
    }

    fn matches(&self, scene: &Scene, object: &Object, class: &ClassFacts) -> bool {
        let level = scene.level;
        self.0.iter().all(|term| match term {
            Term::Object(id) => object.id == *id,
            Term::Number(number) => {
                [object.class, Some(object.id.index as i32), object.uid, occlusion_id(level, object)]
                    .contains(&Some(*number))
            }
            Term::OcclusionId(id) => occlusion_id(level, object) == Some(*id),
            Term::Pvar(condition) => condition.holds(&class.layout, level.pvar_of(object)) == Some(true),
            Term::Field(field, value) => field(object) == Some(*value),
            Term::Kind(kind, word) => object.id.kind == *kind || class.name.split(' ').any(|own| own == word),
            Term::Culled(wanted) => scene.is_culled(object) == *wanted,
            Term::Name(part) => class.name.contains(part),
        })
    }
}
