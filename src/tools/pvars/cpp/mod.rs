//! The C++ headers in which Wrench describes pvars: `struct update500 { … };` is the block of moby class 500.

mod parse;

use std::collections::{BTreeMap, HashMap};

use super::{Field, FieldType, MAX_BYTES, MAX_FIELDS, PvarLayout};
use crate::base::id::Kind;

/// Types within types.
const MAX_DEPTH: usize = 16;

/// Every type that the headers declare, by name.
#[derive(Default)]
pub struct Types(HashMap<String, Type>);

enum Type {
    Record { members: Vec<Member>, is_union: bool, alignment: usize },
    Enum { base: String, meanings: BTreeMap<String, String> },
    Alias(Member),
}

#[derive(Clone, Default)]
struct Member {
    /// Empty for a base class, or for a struct or union with no name.
    name: String,
    type_name: String,
    is_pointer: bool,
    count: usize,
    bits: Option<usize>,
    alignment: usize,
    /// From a comment such as `/* 0x1c */`, which holds even after a type that is not known.
    stated_offset: Option<usize>,
}

/// A type as it lies in memory.
#[derive(Clone)]
struct Shape {
    size: usize,
    alignment: usize,
    /// One with no name is the value itself.
    fields: Vec<Field>,
}

impl Shape {
    fn of(field_type: FieldType, count: usize) -> Self {
        Self {
            size: field_type.size() * count,
            alignment: field_type.size(),
            fields: vec![Field::new("", 0, field_type, count)],
        }
    }
}

pub fn class_of(struct_name: &str) -> Option<(Kind, i32)> {
    let prefixes = [("update", Kind::Moby), ("camera", Kind::Camera), ("sound", Kind::Sound)];
    prefixes.into_iter().find_map(|(prefix, kind)| Some((kind, struct_name.strip_prefix(prefix)?.parse().ok()?)))
}

impl Types {
    /// Gives the names that the text declares.
    pub fn read(&mut self, text: &str) -> Vec<String> {
        parse::declarations(text, self)
    }

    /// With a warning if some of it had to be left out.
    pub fn layout(&self, name: &str) -> (PvarLayout, Option<String>) {
        let mut measurer = Measurer { types: self, unknown: None, shapes: HashMap::new() };
        let mut fields = measurer.shape(name, 0).map_or(Vec::new(), |shape| shape.fields);
        fields.retain(|field| !field.name.is_empty());
        let warning =
            measurer.unknown.map(|name| format!("the type {name} is not declared, so some fields are left out"));
        (PvarLayout { size: None, fields }, warning)
    }
}

struct Measurer<'a> {
    types: &'a Types,
    /// The first type that could not be measured.
    unknown: Option<String>,
    shapes: HashMap<String, Option<Shape>>,
}

impl Measurer<'_> {
    fn shape(&mut self, name: &str, depth: usize) -> Option<Shape> {
        if let Some(known) = self.shapes.get(name) {
            return known.clone();
        }
        // Wrench declares its links as plain integers, so their names come first.
        let shape = link(name).map(|kind| Shape::of(FieldType::Link(kind), 1)).or_else(|| {
            match self.types.0.get(name).filter(|_| depth < MAX_DEPTH) {
                Some(Type::Record { members, is_union, alignment }) => {
                    Some(self.record(members, *is_union, *alignment, depth))
                }
                Some(Type::Alias(member)) => self.member(member, depth),
                Some(Type::Enum { base, meanings }) => self.shape(base, depth + 1).map(|mut shape| {
                    shape.fields.iter_mut().for_each(|field| field.meanings.clone_from(meanings));
                    shape
                }),
                None => built_in(name),
            }
        });
        if shape.is_none() {
            self.unknown.get_or_insert_with(|| name.to_owned());
        }
        self.shapes.insert(name.to_owned(), shape.clone());
        shape
    }

    /// With its items repeated, and nothing named after it yet.
    fn member(&mut self, member: &Member, depth: usize) -> Option<Shape> {
        let item = if member.is_pointer {
            Shape::of(FieldType::Pointer, 1)
        } else {
            self.shape(&member.type_name, depth + 1)?
        };
        let size = item.size.checked_mul(member.count).filter(|&size| size <= MAX_BYTES)?;
        let fields = match &item.fields[..] {
            _ if member.count == 1 => item.fields,
            [value] if value.name.is_empty() && value.end() == item.size => {
                vec![Field { count: value.count * member.count, ..value.clone() }]
            }
            fields => {
                let copy = |i: usize| fields.iter().map(move |field| within(&format!("[{i}]"), i * item.size, field));
                (0..member.count).flat_map(copy).take(MAX_FIELDS).collect()
            }
        };
        Some(Shape { size, alignment: item.alignment.max(member.alignment), fields })
    }

    fn record(&mut self, members: &[Member], is_union: bool, alignment: usize, depth: usize) -> Shape {
        let (mut record, mut next, mut bits_left) =
            (Shape { size: 0, alignment: alignment.max(1), fields: Vec::new() }, Some(0), 0);
        for member in members {
            let Some(shape) = self.member(member, depth) else {
                next = None;
                continue;
            };
            // Bit fields that share a word are shown as that word, under the first one's name.
            if let Some(bits) = member.bits.filter(|&bits| bits <= bits_left) {
                bits_left -= bits;
                continue;
            }
            bits_left = member.bits.map_or(0, |bits| (8 * shape.size).saturating_sub(bits));
            let natural =
                if is_union { Some(0) } else { next.map(|next: usize| next.next_multiple_of(shape.alignment)) };
            let Some(offset) = natural.or(member.stated_offset).filter(|&offset| offset <= MAX_BYTES) else {
                continue;
            };
            let room = MAX_FIELDS - record.fields.len();
            record.fields.extend(shape.fields.iter().take(room).map(|field| within(&member.name, offset, field)));
            (record.size, record.alignment) =
                (record.size.max(offset + shape.size), record.alignment.max(shape.alignment));
            next = Some(offset + shape.size);
        }
        record.size = record.size.next_multiple_of(record.alignment);
        record
    }
}

/// A field of something that is called `outer` and lies at `offset`.
fn within(outer: &str, offset: usize, field: &Field) -> Field {
    let dot = if outer.is_empty() || field.name.is_empty() || field.name.starts_with('[') { "" } else { "." };
    Field {
        name: super::field::tidy_name(&format!("{outer}{dot}{}", field.name)),
        offset: offset + field.offset,
        ..field.clone()
    }
}

fn link(name: &str) -> Option<Kind> {
    Some(match name.strip_suffix("link")? {
        "moby" => Kind::Moby,
        "group" => Kind::MobyGroup,
        "tie" => Kind::Tie,
        "tiegroup" => Kind::TieGroup,
        "shrub" => Kind::Shrub,
        "shrubgroup" => Kind::ShrubGroup,
        "dirlight" => Kind::LightSet,
        "pointlight" => Kind::PointLight,
        "envsamplepoint" => Kind::EnvironmentPoint,
        "envtransition" => Kind::Transition,
        "cuboid" => Kind::Cuboid,
        "sphere" => Kind::Sphere,
        "cylinder" => Kind::Cylinder,
        "pill" => Kind::Pill,
        "camera" => Kind::Camera,
        "sound" => Kind::Sound,
        "path" => Kind::Path,
        "grind" => Kind::GrindPath,
        "area" => Kind::Area,
        _ => return None,
    })
}

/// The language's own types as the console has them, and the vectors that every header takes for granted.
fn built_in(name: &str) -> Option<Shape> {
    let words: Vec<&str> = name.split(' ').collect();
    let has = |word: &str| words.contains(&word);
    let signed = |signed, unsigned| if has("unsigned") { unsigned } else { signed };
    let wide = |field_type, count, alignment| Shape { alignment, ..Shape::of(field_type, count) };
    Some(match name {
        "float" | "f32" => Shape::of(FieldType::F32, 1),
        "bool" | "u8" | "uint8_t" => Shape::of(FieldType::U8, 1),
        "s8" | "int8_t" => Shape::of(FieldType::I8, 1),
        "u16" | "uint16_t" => Shape::of(FieldType::U16, 1),
        "s16" | "int16_t" => Shape::of(FieldType::I16, 1),
        "u32" | "uint32_t" => Shape::of(FieldType::U32, 1),
        "s32" | "int32_t" | "missionlink" | "shareddatalink" => Shape::of(FieldType::I32, 1),
        "u64" | "s64" | "uint64_t" | "int64_t" | "double" => wide(FieldType::U32, 2, 8),
        "vec2" => Shape::of(FieldType::F32, 2),
        "vec3" => Shape::of(FieldType::F32, 3),
        "vec4" | "vec4f" | "quat" => wide(FieldType::F32, 4, 16),
        _ if has("char") => Shape::of(signed(FieldType::I8, FieldType::U8), 1),
        _ if has("short") => Shape::of(signed(FieldType::I16, FieldType::U16), 1),
        _ if has("long") => wide(FieldType::U32, 2, 8),
        _ if has("int") || has("unsigned") || has("signed") => Shape::of(signed(FieldType::I32, FieldType::U32), 1),
        _ => return None,
    })
}
