//! Horizon Forge's list of pvars, `pvar_overlay.json`, in its older and its newer form.

mod fields;
mod json;
mod types;

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::Import;
use crate::Game;
use crate::base::id::Kind;
use crate::platform::store::ClassKey;
use crate::tools::names;
use fields::FieldReader;
use json::Entry;
pub use json::as_strict_json;

const CLASS_KEYS: [(&str, Kind); 4] = [
    ("OClass", Kind::Moby),
    ("MobyOClass", Kind::Moby),
    ("CameraType", Kind::Camera),
    ("AmbientSoundType", Kind::Sound),
];

/// Adds the list's layouts and class names. `chosen` is the game of the entries that name none.
pub fn read(json: &str, chosen: Option<Game>, import: &mut Import) -> Result<()> {
    let values: Vec<Value> = serde_json::from_str(json).context("it is not valid JSON")?;
    let mut entries: Vec<(usize, Entry)> = (1..).zip(values.iter().map(Entry)).collect();
    // Forge takes the first entry for a class, and one for a custom mode only in maps of that mode.
    entries.sort_by_key(|(_, entry)| !entry.text("CustomMode").is_empty());
    let mut seen = BTreeSet::new();
    for (number, entry) in entries {
        let keys = match classes_of(entry, chosen) {
            Ok(keys) => keys,
            Err(error) => {
                import.warnings.push(format!("entry {number} is not imported: {error}"));
                continue;
            }
        };
        let new_keys: Vec<ClassKey> = keys.iter().copied().filter(|&key| seen.insert(key)).collect();
        if new_keys.is_empty() && entry.list("Overlay").is_ok_and(|fields| !fields.is_empty()) {
            import.warnings.push(format!("entry {number} is not imported: another entry is for {}", keys[0]));
        }
        for key in new_keys {
            add_class(key, entry, import)?;
        }
    }
    Ok(())
}

/// The class that an entry is for. A negative version makes it one class in every game.
fn classes_of(entry: Entry, chosen: Option<Game>) -> Result<Vec<ClassKey>> {
    let games = match entry.integer("RCVersion")? {
        Some(version) if version < 0 => Game::ALL.to_vec(),
        Some(version @ 1..=4) => vec![Game::ALL[version as usize - 1]],
        Some(version) => bail!("there is no game with the RCVersion {version}"),
        None => vec![chosen.context("it names no game. Choose one with --game")?],
    };
    for (key, kind) in CLASS_KEYS {
        if let Some(class) = entry.integer(key)? {
            let class = class.try_into().with_context(|| format!("its {key} is not a class"))?;
            return Ok(games.into_iter().map(|game| ClassKey { game, kind, class }).collect());
        }
    }
    bail!("it names no class")
}

fn add_class(key: ClassKey, entry: Entry, import: &mut Import) -> Result<()> {
    let name = names::tidy(entry.text("Name"));
    if !name.is_empty() {
        import.names.insert(key, name);
    }
    let mut reader = FieldReader::default();
    let length = entry.size("Length").and_then(|length| reader.read_all(entry).map(|()| length));
    import.spend(reader.weight)?;
    match length {
        Ok(length) => {
            for warning in reader.warnings {
                import.warnings.push(format!("{key}: {warning}"));
            }
            import.add_layout(key, length.filter(|&length| length > 0), reader.fields);
        }
        Err(error) => import.warnings.push(format!("{key} is not imported: {error}")),
    }
    Ok(())
}
