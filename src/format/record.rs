//! Fixed-size records, each described once. Readers, writers and the inspector all use the same description.

use std::marker::PhantomData;

use anyhow::Result;
use bytemuck::Pod;
use serde_json::Value;

use super::bytes::{Bytes, Span};
use crate::Game;

/// Describes a record as a module of [`Field`] constants and a `LAYOUT`.
///
/// A size or an offset is one number, or one per game with `_` where a game lacks the field. A field's doc comment is
/// what the inspector shows as its meaning.
macro_rules! layout {
    ($(#[doc = $doc:literal])* $name:ident, size $size:tt {
        $($(#[doc = $meaning:literal])* $field:ident: $type:ty = $offset:tt,)*
    }) => {
        $(#[doc = $doc])*
        pub mod $name {
            use $crate::format::record::{Field, FieldInfo, Layout, layout, read_json};

            $(
                $(#[doc = $meaning])*
                #[allow(dead_code, reason = "the inspector shows fields that no reader needs")]
                pub const $field: Field<$type> = Field::new(layout!(@games $offset));
            )*

            pub static LAYOUT: Layout = Layout::new(layout!(@games $size), &[$(FieldInfo {
                name: stringify!($field),
                meaning: concat!($($meaning),*),
                type_name: stringify!($type),
                offsets: layout!(@games $offset),
                size: size_of::<$type>(),
                read: read_json::<$type>,
            },)*]);
        }
    };
    (@games [$($each:tt),*]) => { [$(layout!(@one $each)),*] };
    (@games $all:literal) => { [Some($all); 4] };
    (@one _) => { None };
    (@one $value:literal) => { Some($value) };
}
pub(crate) use layout;

type PerGame = [Option<usize>; 4];

/// One typed field of a record.
#[derive(Clone, Copy)]
pub struct Field<T> {
    offsets: PerGame,
    value: PhantomData<T>,
}

impl<T: Pod> Field<T> {
    pub const fn new(offsets: PerGame) -> Self {
        Self { offsets, value: PhantomData }
    }

    /// Where it is in its record, if this game has it.
    pub fn offset(self, game: Game) -> Option<usize> {
        game.pick(self.offsets)
    }
}

/// A field as the inspector sees it.
#[derive(Debug)]
pub struct FieldInfo {
    pub name: &'static str,
    pub meaning: &'static str,
    pub type_name: &'static str,
    pub offsets: PerGame,
    pub size: usize,
    pub read: fn(&[u8]) -> Value,
}

/// The fields of one kind of record, and its size in each game.
#[derive(Debug)]
pub struct Layout {
    sizes: PerGame,
    pub fields: &'static [FieldInfo],
}

impl Layout {
    /// Fails to compile when a field leaves its record, which is why [`Record::get`] cannot fail.
    pub const fn new(sizes: PerGame, fields: &'static [FieldInfo]) -> Self {
        let mut i = 0;
        while i < fields.len() * 4 {
            if let (Some(offset), Some(size)) = (fields[i / 4].offsets[i % 4], sizes[i % 4]) {
                assert!(offset + fields[i / 4].size <= size);
            }
            i += 1;
        }
        Self { sizes, fields }
    }

    pub fn size(&self, game: Game) -> usize {
        game.pick(self.sizes).expect("every game has a size for every record")
    }

    pub fn read<'a>(&'static self, game: Game, bytes: Bytes<'a>, offset: usize) -> Result<Record<'a>> {
        Ok(Record { bytes: bytes.slice(offset, self.size(game))?, game, layout: self })
    }

    /// `count` records that follow one another.
    pub fn read_table<'a>(
        &'static self,
        game: Game,
        bytes: Bytes<'a>,
        offset: usize,
        count: usize,
    ) -> Result<Vec<Record<'a>>> {
        Ok(bytes.rows(offset, count, self.size(game))?.map(|bytes| Record { bytes, game, layout: self }).collect())
    }
}

/// One record in a lump.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    bytes: Bytes<'a>,
    game: Game,
    layout: &'static Layout,
}

/// Where a record is, and how to read it again.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub span: Span,
    pub layout: &'static Layout,
}

impl Record<'_> {
    /// A field of this record's own layout. It is zero in a game that lacks it.
    #[inline]
    pub fn get<T: Pod>(self, field: Field<T>) -> T {
        field
            .offset(self.game)
            .map_or_else(T::zeroed, |at| bytemuck::pod_read_unaligned(&self.bytes.data()[at..at + size_of::<T>()]))
    }

    /// An unsigned field as a count or an offset.
    #[inline]
    pub fn usize<T: Pod + Into<u64>>(self, field: Field<T>) -> usize {
        self.get(field).into() as usize
    }

    pub fn origin(self) -> Origin {
        Origin { span: self.bytes.span(), layout: self.layout }
    }
}

/// A field type that JSON can hold without loss.
pub trait ToJson: Pod {
    fn to_json(self) -> Value;
}

macro_rules! integers_to_json {
    ($($type:ty),*) => {$(
        impl ToJson for $type {
            fn to_json(self) -> Value {
                self.into()
            }
        }
    )*};
}
integers_to_json!(u8, i8, u16, i16, u32, i32);

impl ToJson for f32 {
    /// The shortest decimal that gives this float back. JSON has no infinity or NaN, so those become text.
    fn to_json(self) -> Value {
        let text = self.to_string();
        text.parse().ok().and_then(serde_json::Number::from_f64).map_or(Value::String(text), Value::Number)
    }
}

impl<T: ToJson, const N: usize> ToJson for [T; N]
where
    [T; N]: Pod,
{
    fn to_json(self) -> Value {
        self.into_iter().map(T::to_json).collect()
    }
}

/// One value as JSON. There must be just as many bytes as it takes.
pub fn read_json<T: ToJson>(bytes: &[u8]) -> Value {
    bytemuck::pod_read_unaligned::<T>(bytes).to_json()
}
