//! A type as it lies in the console's memory. Arrays and inner structs are shared until the fields are listed, so
//! what a listing would cost is known before it is made.

use std::rc::Rc;

use crate::base::id::Kind;
use crate::tools::pvars::{Bits, Field, FieldType, tidy_name};

#[derive(Clone, PartialEq)]
pub struct Shape {
    pub size: usize,
    pub alignment: usize,
    /// How many fields it lists.
    pub field_count: usize,
    /// The sum of their [`Field::weight`].
    pub weight: usize,
    /// How many shapes deep it is.
    pub depth: usize,
    pub content: Content,
}

#[derive(Clone, PartialEq)]
pub enum Content {
    /// One field, which has no name yet.
    Value(Field),
    Array {
        item: Rc<Shape>,
        count: usize,
    },
    Record {
        parts: Vec<Part>,
        /// All compilers agree on what a struct that derives from it looks like.
        is_plain_base: bool,
        /// Where the offsets in its comments put its start, if they count from an outer struct's.
        stated_start: usize,
    },
}

/// A member of a struct, in its place.
#[derive(Clone, PartialEq)]
pub struct Part {
    pub name: String,
    pub offset: usize,
    pub shape: Rc<Shape>,
    pub bits: Option<Bits>,
}

impl Shape {
    pub fn of_field(field: Field, alignment: usize) -> Self {
        let (size, weight) = (field.end(), field.weight());
        Self { size, alignment, field_count: 1, weight, depth: 0, content: Content::Value(field) }
    }

    fn numbers(field_type: FieldType, count: usize, alignment: usize) -> Self {
        Self::of_field(Field::new("", 0, field_type, count), alignment)
    }

    pub fn number(field_type: FieldType) -> Self {
        Self::numbers(field_type, 1, field_type.size())
    }

    pub fn array(item: Rc<Self>, count: usize) -> Self {
        // An array of numbers is one field.
        let copies = if item.as_value().is_some() { count.min(1) } else { count };
        Self {
            size: item.size.saturating_mul(count),
            alignment: item.alignment,
            field_count: item.field_count.saturating_mul(copies),
            weight: item.weight.saturating_mul(copies),
            depth: item.depth + 1,
            content: Content::Array { item, count },
        }
    }

    /// The one field that it consists of, and how many times over.
    pub fn as_value(&self) -> Option<(&Field, usize)> {
        match &self.content {
            Content::Value(field) => Some((field, 1)),
            Content::Array { item, count } => item.as_value().map(|(field, inner)| (field, inner * count)),
            Content::Record { .. } => None,
        }
    }

    /// Adds the fields of a value of this shape that is called `name` and lies at `offset`.
    pub fn list_fields(&self, name: &str, offset: usize, bits: Option<Bits>, fields: &mut Vec<Field>) {
        if self.field_count == 0 {
            return;
        }
        if let Some((field, times)) = self.as_value() {
            let count = if bits.is_some() { 1 } else { field.count * times };
            fields.push(Field { name: tidy_name(name), offset, count, bits, ..field.clone() });
            return;
        }
        match &self.content {
            Content::Value(_) => {}
            Content::Array { item, count: 1 } => item.list_fields(name, offset, None, fields),
            Content::Array { item, count } => {
                for index in 0..*count {
                    item.list_fields(&format!("{name}[{index}]"), offset + index * item.size, None, fields);
                }
            }
            Content::Record { parts, .. } => {
                for part in parts {
                    let dot = if name.is_empty() || part.name.is_empty() { "" } else { "." };
                    part.shape.list_fields(
                        &format!("{name}{dot}{}", part.name),
                        offset + part.offset,
                        part.bits,
                        fields,
                    );
                }
            }
        }
    }

    /// The language's own types, such as `unsigned short`, with the console's sizes.
    pub fn of_keywords(name: &str) -> Option<Self> {
        let mut words: Vec<&str> = name.split(' ').collect();
        let is_unsigned = words.contains(&"unsigned");
        words.retain(|word| !["signed", "unsigned", "int"].contains(word));
        let integer = |signed, unsigned| Self::number(if is_unsigned { unsigned } else { signed });
        Some(match words[..] {
            ["bool"] => Self::number(FieldType::U8),
            ["char"] => integer(FieldType::I8, FieldType::U8),
            ["short"] => integer(FieldType::I16, FieldType::U16),
            [] => integer(FieldType::I32, FieldType::U32),
            ["float"] => Self::number(FieldType::F32),
            ["long"] | ["long", "long"] | ["double"] => Self::numbers(FieldType::U32, 2, 8),
            _ => return None,
        })
    }

    /// The types whose name states their size.
    pub fn of_sized_name(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("std::").unwrap_or(name) {
            "u8" | "uint8_t" => Self::number(FieldType::U8),
            "s8" | "int8_t" => Self::number(FieldType::I8),
            "u16" | "uint16_t" => Self::number(FieldType::U16),
            "s16" | "int16_t" => Self::number(FieldType::I16),
            "u32" | "uint32_t" | "size_t" | "uintptr_t" => Self::number(FieldType::U32),
            "s32" | "int32_t" | "intptr_t" => Self::number(FieldType::I32),
            "f32" => Self::number(FieldType::F32),
            "u64" | "s64" | "uint64_t" | "int64_t" => Self::numbers(FieldType::U32, 2, 8),
            "u128" | "s128" => Self::numbers(FieldType::U32, 4, 16),
            _ => return None,
        })
    }

    /// What Wrench's headers take for granted. A header that declares one of these has its own.
    pub fn of_wrench_name(name: &str) -> Option<Self> {
        Some(match name {
            "vec2" => Self::numbers(FieldType::F32, 2, 4),
            "vec3" => Self::numbers(FieldType::F32, 3, 4),
            "vec4" | "vec4f" | "quat" => Self::numbers(FieldType::F32, 4, 16),
            "missionlink" | "shareddatalink" => Self::number(FieldType::I32),
            _ => Self::of_link(name)?,
        })
    }

    /// Wrench declares its links as plain integers, so only their names tell what they lead to.
    pub fn of_link(name: &str) -> Option<Self> {
        let kind = match name.strip_suffix("link")? {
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
        };
        Some(Self::number(FieldType::Link(kind)))
    }
}
