//! Reading JSON with messages that name the key and the line, and writing it without losing what was not understood.

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use super::{Read, Stored, check_version};

/// With more unusable values than this, a file counts as damaged.
const MAX_FAULTS: usize = 20;

/// Warns of each key that is not known. `first_line` is where `text` starts in its file.
pub fn parse<T: DeserializeOwned>(text: &str, first_line: usize) -> Result<Read<T>> {
    let mut warnings = Vec::new();
    let mut warn = |key: serde_ignored::Path| {
        if warnings.len() < MAX_FAULTS {
            warnings.push(format!("the key {:?} is not known", key.to_string().replace("?.", "")));
        }
    };
    let mut reader = serde_json::Deserializer::from_str(text);
    match serde_path_to_error::deserialize(serde_ignored::Deserializer::new(&mut reader, &mut warn)) {
        Ok(value) => Ok(Read { value, warnings }),
        Err(error) => {
            let (key, error) = (error.path().to_string(), error.into_inner());
            let place = format!(" at line {} column {}", error.line(), error.column());
            let line = first_line + error.line().saturating_sub(1);
            Err(anyhow!("{key}, on line {line}: {}", error.to_string().trim_end_matches(&place)))
        }
    }
}

/// A value that cannot be used costs only itself and a warning.
pub fn decode_leniently<T: Stored + DeserializeOwned>(text: &str) -> Result<Read<T>> {
    check_version::<T>(text)?;
    let (mut json, mut warnings): (Value, _) = (serde_json::from_str(text)?, Vec::new());
    loop {
        let error = match serde_path_to_error::deserialize(&json) {
            Ok(value) => return Ok(Read { value, warnings }),
            Err(error) => error,
        };
        let segments: Vec<&Segment> = error.path().iter().collect();
        anyhow::ensure!(warnings.len() < MAX_FAULTS && remove(&mut json, &segments), "{error}");
        warnings.push(format!("{} is not used: {}", error.path(), error.inner()));
    }
}

/// Takes out the deepest value that is on a path.
fn remove(json: &mut Value, path: &[&Segment]) -> bool {
    match (json, path) {
        (Value::Object(object), [Segment::Map { key } | Segment::Enum { variant: key }, rest @ ..]) => {
            object.get_mut(key).is_some_and(|inner| remove(inner, rest)) || object.shift_remove(key).is_some()
        }
        (Value::Array(list), [Segment::Seq { index }, rest @ ..]) if *index < list.len() => {
            if !remove(&mut list[*index], rest) {
                list.remove(*index);
            }
            true
        }
        _ => false,
    }
}

/// The old text with only those values replaced that have changed.
pub fn encode_changes<T: Stored + Serialize>(value: &T, old: Option<&str>) -> Result<String> {
    let (mut json, before) = match old {
        Some(text) => (serde_json::from_str(text)?, serde_json::to_value(T::decode(text)?.value)?),
        None => (serde_json::json!({ "version": T::VERSION }), serde_json::json!({})),
    };
    copy_changes(&before, serde_json::to_value(value)?, &mut json);
    json["version"] = T::VERSION.into();
    Ok(format!("{json:#}\n"))
}

/// Does to `target` what turns `before` into `after`.
pub(super) fn copy_changes(before: &Value, after: Value, target: &mut Value) {
    match (before, after, target) {
        (Value::Object(before), Value::Object(after), Value::Object(target)) => {
            target.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
            for (key, value) in after {
                let old = before.get(&key).unwrap_or(&Value::Null);
                if *old != value || !before.contains_key(&key) {
                    copy_changes(old, value, target.entry(key).or_insert(Value::Null));
                }
            }
        }
        (Value::Null, after @ Value::Object(_), target @ Value::Object(_)) => {
            // The file has a key here of which nothing was understood, and what is under it must stay.
            copy_changes(&Value::Object(Default::default()), after, target);
        }
        (_, after, target) => *target = after,
    }
}
