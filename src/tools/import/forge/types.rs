//! What each of Forge's data types is made of.

use crate::base::id::Kind;
use crate::tools::pvars::FieldType;

/// How one value of a data type is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A whole number of this many bytes, unless its `DataSize` says otherwise.
    Integer(usize),
    /// A whole number that is never negative.
    Mask,
    /// Some numbers of one type.
    Fixed(FieldType, usize),
    Struct,
    /// A heading in Forge's inspector, or a value whose type another object decides.
    Nothing,
}

impl Form {
    /// `None` for a type that is not known.
    pub fn of(data_type: &str) -> Option<Self> {
        let link = |kind| Self::Fixed(FieldType::Link(kind), 1);
        Some(match data_type.to_lowercase().trim_end_matches("array") {
            "float" => Self::Fixed(FieldType::F32, 1),
            "vector2" => Self::Fixed(FieldType::F32, 2),
            "vector3" => Self::Fixed(FieldType::F32, 3),
            "vector4" => Self::Fixed(FieldType::F32, 4),
            "colorrgb" => Self::Fixed(FieldType::U8, 3),
            "colorrgba" => Self::Fixed(FieldType::U8, 4),
            "screenposition" => Self::Fixed(FieldType::I16, 2),
            // An offset, a size and flags, which pick a field of another moby.
            "mobyrefpvar" => Self::Fixed(FieldType::I16, 4),
            "sbyte" => Self::Fixed(FieldType::I8, 1),
            "byte" | "bool" | "team" => Self::Integer(1),
            "short" => Self::Integer(2),
            "integer" | "int" | "enum" | "fxtex" | "levelfxtex" | "alignment" | "bliptype" | "mobyrefstate" => {
                Self::Integer(4)
            }
            "raidsmobid" | "raidsmobbehavior" | "raidsdifficulty" => Self::Integer(4),
            // Path graphs are Forge's own, and no objects of a level.
            "pathgraphref" => Self::Integer(4),
            // The count of the texts that follow.
            "varstringcontainer" | "messagecontainer" => Self::Integer(4),
            "mask" | "padmask" | "raidsdifficultymask" => Self::Mask,
            "mobyref" => link(Kind::Moby),
            "cuboidref" => link(Kind::Cuboid),
            "splineref" | "pathref" => link(Kind::Path),
            "arearef" => link(Kind::Area),
            "mobygroupid" => link(Kind::MobyGroup),
            "tiegroupid" => link(Kind::TieGroup),
            "struct" => Self::Struct,
            "label" | "header" | "space" | "mobyrefpvarvalue" => Self::Nothing,
            _ => return None,
        })
    }

    /// The bytes of one value, where no `DataSize` is given.
    pub fn usual_size(self) -> usize {
        match self {
            Self::Integer(bytes) => bytes,
            Self::Mask => 4,
            Self::Fixed(field_type, count) => field_type.size() * count,
            Self::Struct | Self::Nothing => 0,
        }
    }

    /// The type of the numbers in a value of `size` bytes, and how many there are.
    pub fn numbers(self, size: usize, can_be_negative: bool) -> (FieldType, usize) {
        match (self, size) {
            (Self::Fixed(field_type, count), _) if size >= self.usual_size() => (field_type, count),
            (Self::Mask, 1) => (FieldType::U8, 1),
            (Self::Mask, 2) => (FieldType::U16, 1),
            (Self::Mask, 4) => (FieldType::U32, 1),
            (Self::Fixed(FieldType::Link(_), _), 1) => (FieldType::I8, 1),
            (_, 1) if can_be_negative => (FieldType::I8, 1),
            (_, 2) => (FieldType::I16, 1),
            (_, 4) => (FieldType::I32, 1),
            (_, 8) => (FieldType::U32, 2),
            _ => (FieldType::U8, size),
        }
    }
}
