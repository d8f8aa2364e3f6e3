//! Enums that a user chooses from, on the command line and in the window.

use strum::{EnumMessage, VariantArray};

/// An enum that derives strum's `IntoStaticStr`, `VariantArray` and `EnumMessage`. The names that strum gives its
/// variants are what users type, and their doc comments are the help.
pub trait Choice: Copy + PartialEq + Into<&'static str> + VariantArray + EnumMessage {
    /// What a user types for it, such as `grind-paths`.
    fn name(self) -> &'static str {
        self.into()
    }

    /// What the window calls it, such as `Grind paths`.
    fn label(self) -> String {
        title_of(self.name())
    }

    /// Its doc comment, if it has one.
    fn help(self) -> Option<&'static str> {
        self.get_documentation()
    }

    /// The variant with this name, in any letter case.
    fn named(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|choice| choice.name().eq_ignore_ascii_case(name.trim()))
    }
}

impl<T: Copy + PartialEq + Into<&'static str> + VariantArray + EnumMessage> Choice for T {}

/// A name such as `grind-path` as the window shows it.
pub fn title_of(name: &str) -> String {
    let words = name.replace(['-', '_'], " ").to_lowercase();
    let mut letters = words.chars();
    letters.next().map_or_else(String::new, |first| first.to_uppercase().chain(letters).collect())
}
