//! A page is not given the system's fonts.

use crate::platform::fonts::SystemFont;

pub fn installed_with_letter(_: char) -> Option<SystemFont> {
    None
}
