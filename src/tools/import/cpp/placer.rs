//! Puts the members of one struct or union in their places, by GCC's rules.

use std::rc::Rc;

use super::shape::{Content, Part, Shape};
use super::syntax::{Member, Record, Refusal, Understood};
use crate::tools::pvars::{Bits, FieldType, MAX_BYTES};

/// A struct or a union whose members are being added in order.
pub struct Placer<'a> {
    record: &'a Record,
    parts: Vec<Part>,
    /// Where the next member can start, in bits. In a union it stays 0.
    next_bit: usize,
    /// Where the members so far end.
    end: usize,
    alignment: usize,
    /// What the offsets in comments count from. Those of an inner struct may count from the outer one's start.
    stated_start: usize,
    /// Whether a comment that puts a member further on means that the header leaves some members out.
    allows_gaps: bool,
}

impl<'a> Placer<'a> {
    pub fn new(record: &'a Record, is_nested: bool) -> Self {
        let first_stated = record.members.first().and_then(|first| first.stated_offset);
        Self {
            record,
            parts: Vec::new(),
            next_bit: 0,
            end: 0,
            alignment: record.attributes.alignment.unwrap_or(1),
            stated_start: if is_nested && record.base.is_none() { first_stated.unwrap_or(0) } else { 0 },
            allows_gaps: !record.is_union && (!is_nested || first_stated.is_some()),
        }
    }

    fn is_packed(&self) -> bool {
        self.record.attributes.is_packed || self.record.pack.is_some()
    }

    pub fn add_base(&mut self, base: Rc<Shape>, line: u32) -> Understood<()> {
        if !matches!(base.content, Content::Record { is_plain_base: true, .. }) || self.is_packed() {
            let why = "its base is empty, packed, padded at its end, or declares names of its own";
            return Err(Refusal::new(line, why));
        }
        self.alignment = self.alignment.max(base.alignment);
        self.end_at(8 * base.size);
        self.parts.push(Part { name: String::new(), offset: 0, shape: base, bits: None });
        Ok(())
    }

    pub fn add(&mut self, member: &Member, shape: Rc<Shape>) -> Understood<()> {
        if self.end > MAX_BYTES {
            return Err(Refusal::new(member.line, format!("it is past the limit of {MAX_BYTES} bytes")));
        }
        if let Some(width) = member.bits {
            return self.add_bits(member, shape, width);
        }
        let is_packed = self.record.attributes.is_packed || member.attributes.is_packed;
        let own_alignment = if is_packed { 1 } else { shape.alignment };
        let wanted_alignment = own_alignment.max(member.attributes.alignment.unwrap_or(1));
        let alignment = wanted_alignment.min(self.record.pack.unwrap_or(usize::MAX));
        let offset = self.with_gap(member, self.next_bit.div_ceil(8).next_multiple_of(alignment), alignment)?;

        let mut item = &*shape;
        while let Content::Array { item: inner, .. } = &item.content {
            item = inner;
        }
        if let Content::Record { stated_start, .. } = item.content
            && ![0, self.stated_start.saturating_add(offset)].contains(&stated_start)
        {
            return Err(Refusal::new(
                member.line,
                "the offsets in the comments of an inner struct do not fit its place",
            ));
        }
        self.alignment = self.alignment.max(alignment);
        self.end_at(8 * (offset + shape.size));
        if shape.field_count > 0 {
            self.parts.push(Part { name: member.name.clone(), offset, shape, bits: None });
        }
        Ok(())
    }

    /// A bit field follows the last one, unless it would then cross a boundary of its own type's size.
    fn add_bits(&mut self, member: &Member, shape: Rc<Shape>, width: usize) -> Understood<()> {
        let unit = 8 * shape.size;
        let is_integer = matches!(&shape.content, Content::Value(field)
            if field.count == 1 && ![FieldType::F32, FieldType::Pointer].contains(&field.field_type));
        if !is_integer || width > unit || self.is_packed() || member.attributes != Default::default() {
            return Err(Refusal::new(member.line, "a bit field is packed, aligned, or not of 32 bits or fewer"));
        }
        let mut start = self.next_bit;
        if width == 0 || start % unit + width > unit {
            start = start.next_multiple_of(unit);
        }
        // Comments give either the byte that a bit field starts in, or the word that holds it.
        let word = start / unit * shape.size;
        if member.stated_offset != Some(self.stated_start.saturating_add(start / 8)) {
            start = start.max(8 * self.with_gap(member, word, shape.size)?);
        }
        self.end_at(start + width);
        if !member.name.is_empty() && width > 0 {
            self.alignment = self.alignment.max(shape.alignment);
            let bits = Bits { first: (start % unit) as u8, count: width as u8 };
            let offset = start / unit * shape.size;
            self.parts.push(Part { name: member.name.clone(), offset, shape, bits: Some(bits) });
        }
        Ok(())
    }

    /// The offset that a member's comment states, if that can be so, or else the one that it has without a comment.
    fn with_gap(&self, member: &Member, natural: usize, alignment: usize) -> Understood<usize> {
        let Some(stated) = member.stated_offset else { return Ok(natural) };
        match stated.checked_sub(self.stated_start) {
            Some(offset) if offset == natural => Ok(offset),
            Some(offset) if self.allows_gaps && (natural..MAX_BYTES).contains(&offset) && offset % alignment == 0 => {
                Ok(offset)
            }
            _ => {
                let (name, natural) = (&member.name, self.stated_start.saturating_add(natural));
                let why =
                    format!("a comment puts `{name}` at {stated:#x}, but the members before it lead to {natural:#x}");
                Err(Refusal::new(member.line, why))
            }
        }
    }

    fn end_at(&mut self, bit: usize) {
        self.end = self.end.max(bit.div_ceil(8));
        if !self.record.is_union {
            self.next_bit = bit;
        }
    }

    pub fn finish(self) -> Shape {
        // In C++ even a struct with no members takes a byte.
        let size = self.end.max(usize::from(self.record.members.is_empty())).next_multiple_of(self.alignment);
        let sum =
            |of: fn(&Shape) -> usize| self.parts.iter().map(|part| of(&part.shape)).fold(0, usize::saturating_add);
        let is_plain_base = size > 0 && self.next_bit == 8 * size && !self.record.has_inner_names;
        Shape {
            size,
            alignment: self.alignment,
            field_count: sum(|shape| shape.field_count),
            weight: sum(|shape| shape.weight),
            depth: 1 + self.parts.iter().map(|part| part.shape.depth).max().unwrap_or(0),
            content: Content::Record { parts: self.parts, is_plain_base, stated_start: self.stated_start },
        }
    }
}
