//! Lists of class names, as people keep them.

use std::fs;

use racview::Game;
use racview::internal::level::Kind;
use racview::internal::tools::names::ClassNames;
use serde_json::json;

use super::said;
use crate::common::{json_of, racview};

/// The names in a file, and the numbers of its bad lines.
fn import(bytes: &[u8]) -> anyhow::Result<(Vec<String>, Vec<usize>)> {
    let (file, mut names) = (tempfile::NamedTempFile::new().unwrap(), ClassNames::default());
    fs::write(&file, bytes).unwrap();
    let report = names.import(Game::Rac1, Kind::Moby, file.path())?;
    let all = names.all(Game::Rac1).map(|(kind, class, name)| format!("{kind} {class} {name}"));
    Ok((all.collect(), report.bad_lines.iter().map(|line| line.number).collect()))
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
