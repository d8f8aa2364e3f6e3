//! Enums that a user chooses from, on the command line and in the window.

use serde::Serialize;
use strum::{EnumMessage, VariantArray};

/// Its serialised names are what users type, and its doc comments are the help.
pub trait Choice: Copy + PartialEq + Serialize + VariantArray + EnumMessage {
    /// Such as `grind-paths`.
    fn name(self) -> String {
        serde_json::to_value(self).ok().and_then(|name| Some(name.as_str()?.to_owned())).unwrap_or_default()
    }

    /// Such as `Grind paths`.
    fn label(self) -> String {
        title_of(&self.name())
    }

    fn help(self) -> Option<&'static str> {
        self.get_documentation()
    }

    fn named(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|choice| choice.name().eq_ignore_ascii_case(name.trim()))
    }
}

impl<T: Copy + PartialEq + Serialize + VariantArray + EnumMessage> Choice for T {}

/// A name such as `grind-path` as the window shows it.
pub fn title_of(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if "-_".contains(letter) { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters.flat_map(char::to_lowercase)).collect()
}
