//! Ways to feed text to the readers of what users share with each other. The fuzz targets and the seeded corruption
//! tests both use them. Each panics if bad input gets through, and otherwise tells whether the input was taken.

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use racview::Game;
use racview::internal::level::Kind;
use racview::internal::tools::import::Import;
use racview::internal::tools::names::ClassNames;
use racview::internal::tools::pvars::Layouts;
use racview::internal::tools::route::Route;
use racview::internal::view::link;
use racview::internal::view::saved::SavedView;

/// The class that the seeds describe.
const CLASS: i32 = 5;

/// The readers take a path.
fn as_a_file<T>(input: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    read(file.path())
}

/// A route file or a views file. A route that is taken must have a camera at every moment.
pub fn route(input: &[u8]) -> bool {
    let Ok(read) = as_a_file(input, Route::read) else { return false };
    let route = read.value;
    for tenth in 0..=10u8 {
        let camera = route.camera_at(route.seconds() * f32::from(tenth) / 10.0).unwrap();
        assert!(camera.eye.is_finite());
        assert!(camera.look_at.is_finite());
    }
    true
}

pub fn route_seeds() -> Vec<Vec<u8>> {
    vec![
        include_bytes!("../../stored/route-1.json").to_vec(),
        include_bytes!("../../../docs/route.json").to_vec(),
        include_bytes!("../../stored/bookmarks-1.json").to_vec(),
        include_bytes!("../../stored/bookmarks-3.json").to_vec(),
    ]
}

/// Pvar layouts in any of their forms. The fields that are taken must read from a block of any size.
pub fn layouts(input: &[u8]) -> bool {
    let Ok(import) = as_a_file(input, |path| Import::of_layouts(path, Some(Game::Rac4))) else { return false };
    let mut layouts = Layouts::default();
    import.add_layouts_to(&mut layouts);
    import.report(&ClassNames::default(), &layouts);
    let layout = layouts.of(Game::Rac4, Kind::Moby, CLASS);
    for block in [&[][..], &[1; 7], &[0xFF; 256]] {
        for field in layout.fields_for(block) {
            field.text(block);
        }
    }
    true
}

pub fn layout_seeds() -> Vec<Vec<u8>> {
    let forge = r#"[{"RCVersion": 4, "OClass": 5, "Name": "Lift", "Length": 32, "Overlay": [
        {"Name": "Speed", "DataType": "Float", "Offset": 0}, // A comment.
        {"Name": "Mode", "DataType": "Enum", "Offset": 4, "Options": {"Still": 0, "Moving": 1}},
        {"Name": "Track", "DataType": "SplineRef", "Offset": 8,
            "DisplayIf": [{"Field": "Mode", "Op": "in", "Values": ["1"]}]},
        {"Name": "Targets", "DataType": "Struct", "Offset": 12, "Count": 2, "DataSize": 8,
            "Fields": [{"Name": "Moby", "DataType": "MobyRef", "Offset": 0}]},
    ]}]"#;
    vec![
        forge.into(),
        include_bytes!("../../stored/pvar-layouts-1.json").to_vec(),
        include_bytes!("../../stored/pvar-layouts-2.json").to_vec(),
    ]
}

/// C++ headers, for [`layouts`].
pub fn header_seeds() -> Vec<Vec<u8>> {
    let plain = "struct update5 {\n/* 0x00 */ float speed;\n/* 0x08 */ mobylink door, *next;\nvec4 places[2][3];\n};";
    let rich = "#ifndef LIFT_H
#define LIFT_H
#define STOPS (2 + (1 << 1))
#if STOPS > 2 && defined(STOPS)
namespace lift { enum class Mode : u8 { Still, Moving = 0x4 }; constexpr int Doors = 6 / 3; }
#endif
#pragma pack(push, 2)
typedef struct Stop { s16 height; pathlink track; } Stop;
#pragma pack(pop)
using Timer = unsigned long long;
struct Base { int id; };
struct alignas(16) update5 : Base {
    lift::Mode mode = lift::Mode::Still;
    unsigned open : 1, locked : 3;
    union { Stop stops[STOPS]; char name[lift::Doors * 4]; };
    Timer wait __attribute__((aligned(8)));
    static int count;
    void (*call)(int);
    int next() const { return 1; }
};
#endif";
    vec![plain.into(), rich.into()]
}

/// A list of class names in any of its forms.
pub fn names(input: &[u8]) -> bool {
    let Ok(import) = as_a_file(input, |path| Import::of_names(path, Game::Rac4, Kind::Moby)) else { return false };
    let mut names = ClassNames::default();
    import.add_names_to(&mut names);
    for (_, _, name) in names.all(Game::Rac4) {
        assert!(!name.contains('\n'));
    }
    true
}

pub fn name_seeds() -> Vec<Vec<u8>> {
    vec![
        b"# Crates\n01F4=Crate\n01F5=Metal crate\n".to_vec(),
        b"Classes\nkind;class (hex);name\ntie;10;\"Tower; tall\"\nmoby;1F4;Crate\n".to_vec(),
        b"enum MobyId { MOBY_ID_CRATE = 0x1F4, MOBY_ID_BOLT, MOBY_ID_DOOR = (1 << 9) };".to_vec(),
    ]
}

/// What follows the `#` of an address. Hardly a changed link inflates, so any other input is made into one first.
pub fn link(input: &[u8]) -> bool {
    let mut text = String::from_utf8_lossy(input).into_owned();
    if !text.starts_with("view=") {
        let mut deflated = DeflateEncoder::new(Vec::new(), Compression::fast());
        deflated.write_all(input).unwrap();
        text = format!("view={}", BASE64_URL_SAFE_NO_PAD.encode(deflated.finish().unwrap()));
    }
    let Ok(read) = link::parse(&text) else { return false };
    read.value.view.check().unwrap();
    true
}

pub fn link_seeds() -> Vec<Vec<u8>> {
    let plain = r#"{"view": {"version": 3, "level": 1, "camera": {"eye": [1, 2, 3], "look_at": [4, 5, 6]}}}"#;
    let file: serde_json::Value = serde_json::from_str(include_str!("../../stored/bookmarks-3.json")).unwrap();
    let mut with_every_key = file["views"][0].clone();
    with_every_key["view"]["version"] = 3.into();
    let written = link::write(&SavedView::parse(plain).unwrap().value).unwrap();
    vec![plain.into(), with_every_key.to_string().into(), written.into()]
}
