//! The fonts that are installed.

use std::sync::{Arc, LazyLock};

use crate::platform::fonts::{SystemFont, has_letter};

/// The plainest face that has this letter. The first call reads the list of all fonts, which can take a second.
pub fn installed_with_letter(letter: char) -> Option<SystemFont> {
    static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_system_fonts();
        fonts
    });
    let mut faces: Vec<_> = INSTALLED.faces().collect();
    faces
        .sort_by_key(|face| (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), &face.post_script_name));
    let load = |bytes: &[u8], index| {
        has_letter(bytes, index, letter).then(|| SystemFont { bytes: Arc::new(bytes.to_vec()), index })
    };
    faces.iter().find_map(|face| INSTALLED.with_face_data(face.id, load)?)
}
