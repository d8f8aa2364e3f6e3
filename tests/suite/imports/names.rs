//! Lists of class names, as people keep them.

use std::fs;

use racview::Game;
use racview::internal::level::Kind;
use racview::internal::tools::import::Import;
use racview::internal::tools::names::ClassNames;
use serde_json::json;

use crate::analysis::said;
use crate::common::{json_of, racview};

/// The names in a file, and the numbers of the lines that are warned of.
fn import(bytes: &[u8]) -> anyhow::Result<(Vec<String>, Vec<usize>)> {
    let (file, mut names) = (tempfile::NamedTempFile::new().unwrap(), ClassNames::default());
    fs::write(&file, bytes).unwrap();
    let import = Import::of_names(file.path(), Game::Rac1, Kind::Moby)?;
    import.add_names_to(&mut names);
    let all = names.all(Game::Rac1).map(|(kind, class, name)| format!("{kind} {class} {name}"));
    let line_of =
        |warning: &String| warning.split(", line ").nth(1).unwrap().split(':').next().unwrap().parse().unwrap();
    Ok((all.collect(), import.report(&names, &Default::default()).warnings.iter().map(line_of).collect()))
}

fn names_in(text: &str) -> Vec<String> {
    let (names, bad_lines) = import(text.as_bytes()).unwrap();
    assert_eq!(bad_lines, [0; 0], "{text}");
    names
}

fn refusal_of(text: &str) -> String {
    format!("{:#}", import(text.as_bytes()).unwrap_err())
}

#[test]
fn every_way_of_saving_a_list_gives_the_same_names() {
    let expected = (vec!["moby 16 Bolt, gold".to_owned(), "moby 500 Café crate".to_owned()], Vec::new());
    let lists = [
        "01F4=Café crate\n0010=Bolt, gold\n",
        "\u{feff}# Mobys\r\n\r\n 0x1f4 = Café  crate \r\n10=Bolt, gold",
        "500,Café crate\r16,\"Bolt, gold\"\r",
        "Class;Name\n0x1F4;Café crate\n;\n16;Bolt, gold\n",
        "My names\n\nName\tNotes\tClass ID\nCafé crate\ta=b\t500\nBolt, gold\t\t16.0\n",
        "sep=;\nkind;class;name\nMOBY;500;Café crate\n;16;Bolt, gold\n",
        "| Class | Name |\n|---|---|\n| 500 | Café crate |\n| 16 | Bolt, gold |\n",
    ];
    for list in lists {
        assert_eq!(import(list.as_bytes()).unwrap(), expected, "{list:?}");
    }
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(lists[0].encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(import(&utf16).unwrap(), expected);
}

#[test]
fn a_bad_line_is_reported_by_number_and_the_rest_load() {
    let crate_ = vec!["moby 500 Crate".to_owned()];
    assert_eq!(
        import(b"zz=Nothing\n01F4=Crate\n\n0002=\nwords\n0003=Caf\xe9\n").unwrap(),
        (crate_.clone(), vec![1, 4, 5, 6])
    );
    // In a table a class is decimal, so what looks like bare hexadecimal is refused and not misread.
    assert_eq!(import(b"class,name\n0010,Bolt\n1F4,Box\n500,Crate\n").unwrap(), (crate_.clone(), vec![2, 3]));
    assert_eq!(import(b"kind,class,name\ntfrag,1,Hill\nmoby,500,Crate\n").unwrap(), (crate_, vec![2]));
    assert!(import(b"\x00\x01 not a list").unwrap_err().to_string().contains("holds no class names"));
}

#[test]
fn a_name_is_one_line_for_one_game_and_kind() {
    let mut names = ClassNames::default();
    names.set(Game::Rac2, Kind::Tie, 7, " Tall\n\u{1b}tower ");
    assert_eq!(names.get(Game::Rac2, Kind::Tie, 7), Some("Tall tower"));
    assert_eq!([names.get(Game::Rac3, Kind::Tie, 7), names.get(Game::Rac2, Kind::Moby, 7)], [None, None]);
    names.set(Game::Rac2, Kind::Tie, 7, " ");
    assert_eq!(names.all(Game::Rac2).count(), 0);
}

#[test]
fn the_command_keeps_names_between_runs_and_reads_its_own_list() {
    let folder = tempfile::tempdir().unwrap();
    let command = |flags: &str| {
        let mut command = racview();
        command.current_dir(&folder).env("RACVIEW_CONFIG_DIR", "settings").arg("names").args(flags.split(' '));
        command
    };
    fs::write(folder.path().join("list.txt"), "01F4=+Crate\noops\n").unwrap();
    assert!(said(command("import list.txt --game rac1").assert().success()).1.contains("list.txt, line 2"));
    command("set 0x10 Tower --kind tie --game rac1").assert().success();
    let both =
        json!([{ "kind": "tie", "class": 16, "name": "Tower" }, { "kind": "moby", "class": 500, "name": "+Crate" }]);
    assert_eq!(json_of(&mut command("list --game rac1")), both);
    command("list --game rac1 -o names.csv").assert().success();
    command("import names.csv --game rac4").assert().success();
    assert_eq!(json_of(&mut command("list --game rac4")), both);
    command("import missing.txt --game rac4").assert().code(1);
}

#[test]
fn a_table_with_no_good_line_blames_its_first_row_and_not_its_header() {
    let error = import(b"kind;class;name\ntie;1.000;Tower\n").unwrap_err().to_string();
    assert!(error.contains("line 2: \"1.000\" is not a class"), "{error}");
}

#[test]
fn a_kind_is_never_taken_for_a_name() {
    for table in ["class,kind\n500,tie\n", "Kind;Class ID;Count\ntie;500;3\n"] {
        assert!(refusal_of(table).contains("line 2: the header has no column of names"), "{table}");
    }
    assert!(refusal_of("500,tie\n").contains("line 1: the name is missing"));
}

#[test]
fn a_kind_is_found_in_any_column() {
    let tables = [
        "class,kind,name\n500,tie,Tower\n",
        "500,tie,Tower\n",
        "Class,Type,Label\n500,Tie,Tower\n",
        "level,object,class,name\n1,tie:3,500,Tower\n",
        "Class (hex),Kind,Name\n01F4,tie,Tower\n",
    ];
    for table in tables {
        assert_eq!(names_in(table), ["tie 500 Tower"], "{table}");
    }
}

#[test]
fn a_row_for_another_game_is_left_out() {
    let table = b"game,class,name\nrac1,500,Crate\nrac2,501,Barrel\n";
    assert_eq!(import(table).unwrap(), (vec!["moby 500 Crate".to_owned()], vec![3]));
}

#[test]
fn two_names_for_one_class_are_reported() {
    assert_eq!(import(b"500,Crate\n500,Box\n").unwrap(), (vec!["moby 500 Box".to_owned()], vec![2]));
}

#[test]
fn of_a_header_only_the_enum_of_classes_is_read() {
    let header = "#ifndef MOBY_H\n#define MOBY_H\n#include <types.h>\n\
        enum MobyModeBit { MODE_NONE = (0x0000), MODE_HIDDEN = (0x0080) };\n\
        enum MobyId\n{\n  MOBY_ID_CRATE = 0x01F4, // wooden\n  MOBY_ID_BARREL,\n\
        #if 0\n  MOBY_ID_OLD = 7,\n#endif\n  MOBY_ID_ARMOR,_NO_HEAD = 0x10,\n};\n\
        typedef struct Moby { VECTOR position; } Moby;\nenum Flash { FLASH_HIT };\n#endif\n";
    assert_eq!(names_in(header), ["moby 16 ARMOR,_NO_HEAD", "moby 500 CRATE", "moby 501 BARREL"]);
}

#[test]
fn an_enum_is_read_in_each_form() {
    assert_eq!(names_in("enum Things { BOLT_A = 010, BOLT_B = BOLT_A + 2 };"), ["moby 8 BOLT_A", "moby 10 BOLT_B"]);
    assert_eq!(names_in("enum A { X }; typedef enum { TIE_CLASS_TOWER = 7 } T;"), ["tie 7 TOWER"]);
    assert_eq!(
        names_in("namespace dl { enum class OClass : short { Crate = 500 }; enum B { Y }; }"),
        ["moby 500 Crate"]
    );
}

#[test]
fn a_value_that_is_not_known_costs_the_names_that_depend_on_it() {
    let header = b"enum MobyId {\nA = BASE,\nB,\nC = 9,\n};";
    assert_eq!(import(header).unwrap(), (vec!["moby 9 C".to_owned()], vec![2, 3]));
}

#[test]
fn several_enums_of_which_none_is_for_classes_are_refused() {
    assert!(refusal_of("enum A { X };\nenum B { Y };").contains("A on line 1 and B on line 2"));
}

#[test]
fn a_comma_between_thousands_does_not_make_a_name() {
    assert!(refusal_of("1,200,Tower\n").contains("line 1: 1,200 may be one number"));
}
