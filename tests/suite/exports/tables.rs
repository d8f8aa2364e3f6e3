//! Text stays text in every form of table.

use racview::internal::base::table::Table;
use serde_json::{Value, json};

fn hostile() -> Table {
    let names = ["=1+1", " @cmd", "a|b\nc", "<b>\"x\", y</b>", "[x](y)\u{1b}[31m"];
    Table::new(["class_name", "x"], names.map(|name| [json!(name), json!(-1.5)]))
}

#[test]
fn csv_holds_no_formula_and_keeps_negative_numbers() {
    let csv = hostile().csv().unwrap();
    let rows: Vec<(String, String)> =
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect();
    let names: Vec<_> = rows.iter().map(|(name, _)| name).collect();
    assert_eq!(names[..4], ["'=1+1", "' @cmd", "a|b\nc", "<b>\"x\", y</b>"]);
    assert!(rows.iter().all(|(_, x)| x == "-1.5"));
}

#[test]
fn markdown_html_and_the_terminal_get_no_markup() {
    let markdown = hostile().markdown();
    let lines: Vec<_> = markdown.lines().collect();
    assert_eq!(lines[..2], ["| Class name | X |", "| --- | --: |"]);
    assert_eq!(lines[4..], [r"| a\|b c | -1.5 |", r#"| \<b\>"x", y\</b\> | -1.5 |"#, r"| \[x\](y) \[31m | -1.5 |"]);
    assert!(hostile().html().contains("<td>&lt;b&gt;\"x\", y&lt;/b&gt;</td>"));
    assert!(hostile().text().lines().count() == 6);
    assert!(!hostile().text().contains('\u{1b}'));
}

#[test]
fn empty_columns_can_be_dropped() {
    let table =
        Table::new(["a", "b", "c"], [[Value::Null, json!(1), Value::Null], [Value::Null, Value::Null, json!("x")]]);
    assert_eq!(table.without_empty_columns().json(), json!([{ "b": 1, "c": null }, { "b": null, "c": "x" }]));
}

#[test]
fn the_reports_give_their_tables_in_other_formats() {
    let desk = crate::outputs::Desk::new();
    desk.write("disc.iso", crate::common::disc_bytes(racview::Game::Rac3));
    for (command, start) in [
        ("info disc.iso --format csv", "level,name,unavailable\n1,"),
        ("info disc.iso --level 1 --format csv", "level,measure,count\n1,Terrain fragments,5\n"),
        ("verify disc.iso --level 1 --format csv", "level,fragments,ties,shrubs,mobys,cells,result\n1,5,"),
        ("classes disc.iso --format html", "<table>\n<tr><th>Kind</th>"),
    ] {
        let (printed, _) = crate::analysis::said(desk.run(command).success());
        assert!(printed.starts_with(start), "{command}: {printed}");
    }
}
