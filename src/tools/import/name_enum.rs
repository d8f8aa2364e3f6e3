//! Class names from a C enum, such as `enum MobyId { MOBY_ID_CLANK = 0x000A, … }` in libdl's `moby.h`.

use anyhow::{Result, bail};

use super::cpp::{self, Enum, Enumerator};
use super::{NameEntry, NamedClass};
use crate::base::id::Kind;
use crate::base::phrases::short_list;
use crate::tools::search::placements::KINDS;

/// What follows the kind in the name of an enum of classes, once case and underscores are gone.
const CLASS_WORDS: [&str; 8] = ["id", "ids", "class", "classes", "classid", "classids", "oclass", "oclasses"];

/// `None` for a text that declares no enum. A header has other enums too, so only those for classes are read.
pub fn read(text: &str, usual_kind: Kind) -> Result<Option<Vec<NamedClass>>> {
    if !text.contains("enum") || !text.contains('{') {
        return Ok(None);
    }
    let header = cpp::Reader::default().read(text)?;
    let enums: Vec<&Enum> = header.enums.iter().map(|own| &**own).filter(|own| !own.values.is_empty()).collect();
    let mut chosen: Vec<(&Enum, Kind)> =
        enums.iter().filter_map(|&own| Some((own, kind_of(own, usual_kind)?))).collect();
    if chosen.is_empty() {
        // An enum that could not be read may be the one that is meant.
        let mut refused = header.declarations.iter().filter_map(|own| own.refusal());
        match (&enums[..], refused.next()) {
            ([], None) => return Ok(None),
            ([only], None) => chosen.push((only, usual_kind)),
            (_, Some(refusal)) => bail!("no enum of classes can be read. Line {}: {}", refusal.line, refusal.why),
            _ => {
                let places: Vec<String> =
                    enums.iter().map(|own| format!("{} on line {}", own.name, own.line)).collect();
                bail!(
                    "it has several enums: {}. Call the one for classes MobyId, or copy it to a file",
                    short_list(&places)
                );
            }
        }
    }
    let mut lines = Vec::new();
    for (own, kind) in chosen {
        let prefix = prefix_of(own).map_or("", |(prefix, _)| prefix);
        lines.extend(own.values.iter().map(|value| named_class(value, kind, prefix)));
    }
    Ok(Some(lines))
}

fn named_class(value: &Enumerator, kind: Kind, prefix: &str) -> NamedClass {
    let name = value.name.strip_prefix(prefix).unwrap_or(&value.name).to_owned();
    let entry = match &value.value {
        Ok(class) => match i32::try_from(*class) {
            Ok(class) => Ok(NameEntry { kind: Some(kind), class, name }),
            Err(_) => Err(format!("{class} is not a class")),
        },
        Err(refusal) => Err(format!("{name} is left out. Line {}: {}", refusal.line, refusal.why)),
    };
    NamedClass { line: value.line as usize, entry }
}

/// The kind of class that an enum is for, by its own name or by what its values' names start with.
fn kind_of(values: &Enum, usual_kind: Kind) -> Option<Kind> {
    let said = kind_in(&values.name).or_else(|| prefix_of(values).map(|(_, kind)| kind))?;
    Some(said.unwrap_or(usual_kind))
}

/// For a name such as `MobyId`, `TIE_CLASS_` or `OClass`, the kind in it, if it has one.
fn kind_in(name: &str) -> Option<Option<Kind>> {
    let plain = name.to_lowercase().trim_end_matches("_t").replace('_', "");
    let kind = KINDS.into_iter().find(|kind| plain.starts_with(&kind.to_string()));
    let rest = &plain[kind.map_or(0, |kind| kind.to_string().len())..];
    // Anything has ids, so without a kind it takes the word "class".
    (CLASS_WORDS.contains(&rest) && (kind.is_some() || rest.contains("class"))).then_some(kind)
}

/// The start that most of an enum's names share, if it only says that they are classes, as `MOBY_ID_` does.
fn prefix_of(values: &Enum) -> Option<(&str, Option<Kind>)> {
    let sample = &values.values.get(values.values.len() / 2)?.name;
    let starts = sample.rmatch_indices('_').map(|(at, _)| &sample[..=at]).filter(|start| start.len() < sample.len());
    let is_shared = |start: &&str| {
        2 * values.values.iter().filter(|value| value.name.starts_with(start)).count() > values.values.len()
    };
    starts.filter_map(|start| Some((start, kind_in(start)?))).find(|(start, _)| is_shared(start))
}
