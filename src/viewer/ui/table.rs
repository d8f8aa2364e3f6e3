//! Any [`Table`] on screen, and the ways to take it elsewhere. Only the cells in sight are laid out.

use serde_json::Value;
use strum::VariantArray;

use super::list;
use super::theme::{BODY, ROW};
use super::widgets::Button;
use crate::base::choice::title_of;
use crate::base::table::{Table, TableFormat};
use crate::viewer::capture::Capture;
use crate::viewer::files::AskPath;
use crate::viewer::prelude::*;

/// The rows that decide how wide a column is.
const SAMPLED_ROWS: usize = 200;
/// A generous mean, in points.
const LETTER_WIDTH: f32 = 7.6;

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Where each column starts, and where the last ends.
fn edges_of(table: &Table) -> Vec<f32> {
    let mut edges = vec![theme::PADDING];
    for (column, title) in table.columns.iter().enumerate() {
        let cells = table.rows.iter().take(SAMPLED_ROWS).map(|row| text_of(&row[column]).chars().count());
        let letters = cells.chain([title.chars().count()]).max().unwrap_or(0).min(40);
        edges.push(edges[column] + 18.0 + LETTER_WIDTH * letters as f32);
    }
    edges
}

/// Fills the room that is left. Gives the row that was clicked.
pub fn show(ui: &mut Ui, viewer: &Viewer, table: &Table, is_current: impl Fn(usize) -> bool) -> Option<usize> {
    let identity = (table.rows.as_ptr() as usize, table.rows.len(), &table.columns);
    let edges = viewer.cached("column edges", identity, || edges_of(table));
    let mut clicked = None;
    egui::ScrollArea::both().id_salt("table").auto_shrink(false).show_viewport(ui, |ui, sight| {
        let size = vec2(edges[table.columns.len()].max(sight.width()), ROW * (table.rows.len() + 1) as f32);
        let origin = ui.allocate_space(size).1.min;
        let band = |top: f32| Rect::from_min_size(origin + vec2(0.0, top), vec2(size.x, ROW));
        let first_column = edges.partition_point(|&edge| edge <= sight.left()).saturating_sub(1);
        let end_column = edges.partition_point(|&edge| edge < sight.right()).min(table.columns.len());
        let write = |band: Rect, colour, cell: &dyn Fn(usize) -> String| {
            for column in first_column..end_column {
                let mut room = band.with_min_x(origin.x + edges[column]).with_max_x(origin.x + edges[column + 1] - 8.0);
                text::paint_left(ui, &mut room, &cell(column), theme::regular(BODY), colour);
            }
        };
        let in_sight = table.rows.iter().enumerate().skip((sight.top() / ROW) as usize);
        for (index, row) in in_sight.take((sight.height() / ROW) as usize + 1) {
            let band = band(ROW * (index + 1) as f32);
            let label = row.iter().take(8).map(text_of).collect::<Vec<_>>().join(" ");
            if list::row(ui, band, index, &label, is_current(index)).clicked() {
                clicked = Some(index);
            }
            write(band, theme::TEXT, &|column| text_of(&row[column]));
        }
        // The titles stay in sight.
        ui.painter().rect_filled(band(sight.top()).expand2(vec2(0.0, 1.0)), 0.0, theme::BAR);
        let title = |name: &String| if name.starts_with("0x") { name.clone() } else { title_of(name) };
        write(band(sight.top()), theme::WEAK, &|column| title(&table.columns[column]));
    });
    clicked
}

/// A button whose menu copies or saves a table. `name` ends the file's name.
pub fn menu(ui: &mut Ui, viewer: &Viewer, name: &str, table: impl Fn() -> Table) {
    widgets::menu(ui, Button::new(icons::TABLE, "Table"), |ui| menu_items(ui, viewer, name, table));
}

/// The entries of that menu.
pub fn menu_items(ui: &mut Ui, viewer: &Viewer, name: &str, table: impl Fn() -> Table) {
    for &form in TableFormat::VARIANTS {
        if widgets::menu_choice(ui, icons::COPY, &format!("Copy as {form}")) {
            viewer.copy("the table", table().written(form).unwrap_or_default());
        }
    }
    if widgets::menu_choice(ui, icons::FLOPPY_DISK, "Save as CSV…") {
        let bytes = Arc::new(table().for_a_file(TableFormat::Csv).unwrap_or_default().into_bytes());
        let file = crate::viewer::files::named_after_level(viewer, &format!("-{name}.csv"));
        viewer.send(AskPath::new("Save the table", file, move |path| Capture::Bytes(bytes.clone(), path)));
    }
}
