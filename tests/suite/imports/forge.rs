//! Horizon Forge's list of pvars.

use racview::Game;
use serde_json::{Value, json};

use super::Imported;

/// Imports a list in which class 5 has these fields.
fn overlay(fields: Value) -> Imported {
    Imported::from_bytes(json!([{"RCVersion": 4, "MobyOClass": 5, "Overlay": fields}]).to_string()).unwrap()
}

#[test]
fn the_list_reads_as_people_save_it() {
    let text = r#"// Crates
        [{"Name": "Crate", "RCVersion": 4, "OClass": "5", "Length": 16.0, "Overlay": [ /* ] */
            {"Name": "Speed", "DataType": "float"},
            {"name": "Track", "datatype": "SplineRef", "offset": 4.0, "Count": null},
            {"Name": "Tint", "DataType": "colorrgb", "Offset": "0x8"}, ]}]"#;
    let utf16: Vec<u8> = [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(), utf16] {
        assert_eq!(Imported::from_bytes(bytes).unwrap().fields(), ["Speed 0 f32 1", "Track 4 path 1", "Tint 8 u8 3"]);
    }
}

#[test]
fn a_value_that_cannot_be_used_costs_its_field() {
    let bad_values = [
        json!({"Offset": -4}),
        json!({"Offset": 8.5}),
        json!({"Offset": "eight"}),
        json!({"Offset": 1_u64 << 40}),
        json!({"Count": "many"}),
        json!({"DisplayIf": [{"Field": "Absent", "Op": "==", "Value": "1"}]}),
        json!({"DisplayIf": [{"Field": "Good", "Op": "~", "Value": "1"}]}),
    ];
    for mut bad in bad_values {
        bad["Name"] = json!("Bad");
        bad["DataType"] = json!("MobyRef");
        let imported = overlay(json!([{"Name": "Good", "DataType": "Byte", "Offset": 1}, bad]));
        assert_eq!(imported.fields(), ["Good 1 u8 1"], "{bad}");
        assert!(imported.warnings[0].contains("\"Bad\" is left out"), "{:?}", imported.warnings);
    }
}

#[test]
fn a_negative_version_is_for_every_game() {
    let imported = Imported::from_bytes(r#"[{"RCVersion": -1, "AmbientSoundType": 1}]"#).unwrap();
    assert_eq!(imported.layouts.all().map(|(key, _)| key.game).collect::<Vec<_>>(), Game::ALL);
}

#[test]
fn the_first_entry_for_all_modes_is_the_one_that_counts() {
    let entry = |name: &str, mode: Option<&str>| json!({"RCVersion": 4, "MobyOClass": 5, "CustomMode": mode, "Overlay": [{"Name": name, "DataType": "Float"}]});
    let list = json!([entry("Raids", Some("Raids")), entry("First", None), entry("Second", None)]);
    assert_eq!(Imported::from_bytes(list.to_string()).unwrap().fields(), ["First 0 f32 1"]);
}

#[test]
fn each_type_has_forges_size() {
    let cases = [
        (json!({"DataType": "ScreenPosition"}), &["x 0 i16 2"][..]),
        (json!({"DataType": "PathGraphRef"}), &["x 0 i32 1"]),
        (json!({"DataType": "Alignment", "DataSize": 1}), &["x 0 u8 1"]),
        (json!({"DataType": "PadMask", "DataSize": 2}), &["x 0 u16 1"]),
        (json!({"DataType": "MobyRefState", "DataSize": 1, "Min": -1}), &["x 0 i8 1"]),
        (json!({"DataType": "MobyRefPVar"}), &["x 0 i16 4"]),
        (json!({"DataType": "MobyRefPVarValue"}), &[]),
        (json!({"DataType": "MobyRefArray", "Count": 16}), &["x 0 moby 16"]),
        (json!({"DataType": "Vector3", "DataSize": 16, "Count": 2}), &["x[0] 0 f32 3", "x[1] 16 f32 3"]),
        (
            json!({"DataType": "Struct", "Count": 2, "Fields": [{"Name": "y", "DataType": "Float", "Offset": 4}]}),
            &["x[0].y 4 f32 1", "x[1].y 12 f32 1"],
        ),
    ];
    for (mut field, wanted) in cases {
        field["Name"] = json!("x");
        let imported = overlay(json!([field]));
        assert_eq!(imported.fields(), wanted);
        assert_eq!(imported.warnings, [""; 0]);
    }
}

#[test]
fn a_negative_option_of_one_byte_keeps_its_meaning() {
    let imported = overlay(json!([{"Name": "State", "DataType": "Enum", "DataSize": 1, "Options": {"Gone": -1}}]));
    assert_eq!(imported.values_in(&[0xFF]), ["State=-1 (Gone)"]);
}

#[test]
fn each_test_of_a_display_rule_is_forges() {
    let cases = [
        (json!({"Op": "==", "Value": "2"}), [false, false, true, false]),
        (json!({"Op": "!=", "Value": 2}), [true, true, false, true]),
        (json!({"Op": "<", "Value": "1"}), [true, false, false, false]),
        (json!({"Op": ">=", "Value": "2"}), [false, false, true, true]),
        (json!({"Op": "&", "Value": "3"}), [false, true, true, true]),
        (json!({"Op": "&=", "Value": "3"}), [false, false, false, true]),
        (json!({"Op": "In", "Values": ["0", "3"]}), [true, false, false, true]),
        (json!({"Field": "Flag", "Op": "==", "Value": "True"}), [false, true, true, true]),
    ];
    for (mut rule, wanted) in cases {
        rule.as_object_mut().unwrap().entry("Field").or_insert(json!("Mode"));
        let imported = overlay(json!([
            {"Name": "Mode", "DataType": "Byte"},
            {"Name": "Flag", "DataType": "Bool"},
            {"Name": "Extra", "DataType": "Byte", "Offset": 1, "DisplayIf": [rule]},
        ]));
        assert_eq!([0, 1, 2, 3].map(|mode| imported.values_in(&[mode, 0]).len() == 3), wanted, "{rule}");
    }
}

#[test]
fn a_rule_in_an_array_tests_its_own_item() {
    let case = |mode: &str| json!([{"Field": "Type", "Op": "==", "Value": mode}]);
    let imported = overlay(json!([{"Name": "Step", "DataType": "Struct", "Offset": 1, "Count": 2, "Fields": [
        {"Name": "Type", "DataType": "Byte"},
        {"Name": "Value", "DataType": "Byte", "Offset": 1, "DisplayIf": case("1")},
        {"Name": "Value", "DataType": "SByte", "Offset": 1, "DisplayIf": case("2")},
    ]}]));
    let wanted = ["Step[0].Type=1", "Step[0].Value=255", "Step[1].Type=2", "Step[1].Value=-1"];
    assert_eq!(imported.values_in(&[0, 1, 255, 2, 255]), wanted);
}

#[test]
fn a_short_list_that_would_make_a_huge_layout_is_refused() {
    for data_type in ["Byte", "Label"] {
        let mut field = json!({"Name": "x", "DataType": data_type});
        for _ in 0..4 {
            field = json!({"Name": "x", "DataType": "Struct", "DataSize": 0, "Count": 1000, "Fields": [field]});
        }
        let list = json!([{"RCVersion": 4, "MobyOClass": 5, "Overlay": [field]}]);
        let error = format!("{:#}", Imported::from_bytes(list.to_string()).err().unwrap());
        assert!(error.contains("past the limit"), "{error}");
    }
}
