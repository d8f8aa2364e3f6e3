//! Horizon Forge's list of pvars, `pvar_overlay.json`.

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Field, FieldType, Imported, MAX_BYTES, MAX_FIELDS};
use crate::Game;
use crate::base::id::Kind;
use crate::base::parse;

/// Structs within structs.
const MAX_DEPTH: usize = 4;

/// Forge reads its keys in any letter case, and its numbers from text too.
struct Entry<'a>(&'a Value);

impl<'a> Entry<'a> {
    fn get(&self, key: &str) -> Option<&'a Value> {
        self.0.as_object()?.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    fn text(&self, key: &str) -> &'a str {
        self.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    fn number(&self, key: &str) -> Option<usize> {
        let value = self.get(key)?;
        let number = value.as_u64().or_else(|| parse::try_class_number(value.as_str()?)?.try_into().ok());
        number.filter(|&number| number <= MAX_BYTES as u64).map(|number| number as usize)
    }

    fn list(&self, key: &str) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        self.get(key).and_then(Value::as_array).into_iter().flatten().map(Entry)
    }
}

pub fn read(text: &str, chosen: Option<Game>) -> Result<Imported> {
    let entries: Vec<Value> = serde_json::from_str(&as_strict_json(text)).context("it is not valid JSON")?;
    let mut imported = Imported::default();
    for (number, entry) in (1..).zip(entries.iter().map(Entry)) {
        let game =
            entry.number("RCVersion").and_then(|version| Game::ALL.get(version.checked_sub(1)?).copied()).or(chosen);
        let keys = [
            ("OClass", Kind::Moby),
            ("MobyOClass", Kind::Moby),
            ("CameraType", Kind::Camera),
            ("AmbientSoundType", Kind::Sound),
        ];
        let class = keys.into_iter().find_map(|(key, kind)| Some((kind, entry.number(key)? as i32)));
        let Some((game, (kind, class))) = game.zip(class) else {
            imported.warnings.push(format!("entry {number} names no game or no class"));
            continue;
        };
        if imported.names.get(game, kind, class).is_none() {
            imported.names.set(game, kind, class, entry.text("Name"));
        }
        let mut reader = Reader { fields: Vec::new(), warnings: Vec::new(), steps_left: 4 * MAX_FIELDS };
        entry.list("Overlay").for_each(|field| reader.add(&field, "", 0, 0));
        imported.warnings.extend(reader.warnings.iter().take(5).map(|warning| format!("class {class}: {warning}")));
        let layout = imported.layouts.entry(game, kind, class);
        layout.size = entry.number("Length").filter(|&length| length > 0).or(layout.size);
        layout.fields.extend(reader.fields.into_iter().take(MAX_FIELDS.saturating_sub(layout.fields.len())));
    }
    Ok(imported)
}

struct Reader {
    fields: Vec<Field>,
    warnings: Vec<String>,
    steps_left: usize,
}

impl Reader {
    fn add(&mut self, entry: &Entry, prefix: &str, base: usize, depth: usize) {
        let Some(steps_left) = self.steps_left.checked_sub(1) else { return };
        self.steps_left = steps_left;
        let (name, data_type) = (format!("{prefix}{}", entry.text("Name")), entry.text("DataType").to_lowercase());
        let (count, size) = (entry.number("Count").unwrap_or(1).max(1), entry.number("DataSize"));
        let offset = base + entry.number("Offset").unwrap_or(0);
        if entry.get("Fields").is_some() && depth < MAX_DEPTH {
            for item in 0..count.min(256) {
                let prefix = if count > 1 { format!("{name}[{item}].") } else { format!("{name}.") };
                entry
                    .list("Fields")
                    .take(self.steps_left)
                    .for_each(|inner| self.add(&inner, &prefix, offset + item * size.unwrap_or(0), depth + 1));
            }
            return;
        }
        if ["label", "header", "space"].contains(&data_type.as_str()) {
            return;
        }
        let (field_type, items) = type_of(&data_type, size).unwrap_or_else(|| {
            self.warnings.push(format!("{name:?} has the unknown type {data_type:?}, and is read as a whole number"));
            (sized(size.unwrap_or(4)), 1)
        });
        let options = entry.get("Options").and_then(Value::as_object).into_iter().flatten();
        let meanings = options.map(|(meaning, value)| (value.to_string(), super::field::tidy_name(meaning))).collect();
        self.fields.push(Field {
            meanings,
            help: entry.text("Tooltip").to_owned(),
            ..Field::new(&name, offset, field_type, items * count)
        });
    }
}

fn sized(bytes: usize) -> FieldType {
    match bytes {
        1 => FieldType::U8,
        2 => FieldType::I16,
        _ => FieldType::I32,
    }
}

/// The type of the items of one value, and how many it has.
fn type_of(data_type: &str, size: Option<usize>) -> Option<(FieldType, usize)> {
    let link = |kind| (FieldType::Link(kind), 1);
    Some(match data_type.trim_end_matches("array") {
        "float" => (FieldType::F32, 1),
        "vector2" => (FieldType::F32, 2),
        "vector3" => (FieldType::F32, 3),
        "vector4" => (FieldType::F32, 4),
        "colorrgb" => (FieldType::U8, 3),
        "colorrgba" => (FieldType::U8, 4),
        "sbyte" => (FieldType::I8, 1),
        "byte" | "bool" | "team" => (sized(size.unwrap_or(1)), 1),
        "short" => (FieldType::I16, 1),
        "integer" | "int" | "enum" | "mask" | "fxtex" | "levelfxtex" => (sized(size.unwrap_or(4)), 1),
        "mobyref" => link(Kind::Moby),
        "cuboidref" => link(Kind::Cuboid),
        "splineref" | "pathref" => link(Kind::Path),
        "arearef" => link(Kind::Area),
        "mobygroupid" => link(Kind::MobyGroup),
        "tiegroupid" => link(Kind::TieGroup),
        _ => return None,
    })
}

/// Forge's reader allows comments, and a comma after the last item. Each becomes spaces, so lines keep their numbers.
fn as_strict_json(text: &str) -> String {
    let (mut bytes, mut at, mut last_comma) = (text.as_bytes().to_vec(), 0, None);
    while at < bytes.len() {
        let rest = &text.as_bytes()[at..];
        let length = match rest {
            [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2),
            [b'"', ..] => {
                let mut is_escaped = true;
                rest.iter()
                    .position(|&byte| {
                        !std::mem::replace(&mut is_escaped, false) && {
                            is_escaped = byte == b'\\';
                            byte == b'"'
                        }
                    })
                    .map_or(rest.len(), |end| end + 1)
            }
            _ => 1,
        };
        match rest[0] {
            b'/' if length > 1 => {
                bytes[at..at + length].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ')
            }
            b',' => last_comma = Some(at),
            b']' | b'}' => last_comma.take().into_iter().for_each(|comma| bytes[comma] = b' '),
            byte if !byte.is_ascii_whitespace() => last_comma = None,
            _ => {}
        }
        at += length;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
