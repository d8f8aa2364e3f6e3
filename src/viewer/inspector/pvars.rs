//! An object's parameters by name and type. A click on one opens its editor right beneath it.

use super::{Links, record};
use crate::tools::pvars::{Field, FieldType, word_name};
use crate::viewer::library::{Annotate, Library};
use crate::viewer::prelude::*;
use crate::viewer::ui::widgets::Button;
use crate::viewer::ui::{links, list};

const ROW_HEIGHT: f32 = 21.0;
/// The kinds that a field can name. A plain integer is tried as the first three.
const LINKED_KINDS: [Kind; 9] = [
    Kind::Path,
    Kind::Cuboid,
    Kind::Moby,
    Kind::Sphere,
    Kind::Cylinder,
    Kind::Area,
    Kind::MobyGroup,
    Kind::TieGroup,
    Kind::ShrubGroup,
];

/// The field that is being edited, as it has been typed so far.
#[derive(Default)]
struct Editing(Option<Edit>);

struct Edit {
    class: (Kind, i32),
    field: Field,
    is_new: bool,
}

/// The list of fields.
pub fn show(ui: &mut Ui, viewer: &Viewer, level: &Level, object: &Object) {
    let fix_ups = Links::of(viewer).and_then(|links| links.fix_ups.as_ref());
    let (Some(span), Some(number), Some(fix_ups)) = (object.pvar, object.class, fix_ups) else { return };
    let (class, block, library) = ((object.id.kind, number), level.pvar_of(object), viewer.resource::<Library>());
    let known = viewer.cached("pvar fields", (object.id, library.revision()), || {
        let layout = library.layouts().of(level.game(), object.id.kind, number);
        (fix_ups.fields_of(level, object, &layout), layout.misfit(block.len()))
    });
    let (fields, misfit) = &*known;
    if let Some(misfit) = misfit {
        widgets::warning(ui, format!("Its layout is not applied: {misfit}"));
    }
    ui.label(text::caption("Click a field to name it, or to read it as another type."));
    viewer.with_memory(|Editing(editing): &mut Editing| {
        editing.take_if(|edit| edit.class != class);
        for field in fields {
            let is_open = editing.as_ref().is_some_and(|edit| edit.field.offset == field.offset);
            if row(ui, viewer, level, field, block, is_open) {
                let name = if field.name == word_name(field.offset) { String::new() } else { field.name.clone() };
                *editing = (!is_open).then(|| Edit { class, field: Field { name, ..field.clone() }, is_new: true });
            }
            editing.take_if(|edit| edit.field.offset == field.offset && edit.show(ui, viewer, level, block));
        }
    });
    ui.add_space(theme::GAP);
    widgets::action_button(ui, viewer, "Compare all of its class", Action::ComparePvars);
    record::location(ui, viewer, level, span);
}

/// Tells whether it was clicked.
fn row(ui: &mut Ui, viewer: &Viewer, level: &Level, field: &Field, block: &[u8], is_open: bool) -> bool {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    ui.add_space(-ui.spacing().item_spacing.y);
    if !ui.is_rect_visible(rect) {
        return false;
    }
    let value = field.text(block);
    let response =
        list::row(ui, rect.expand2(vec2(10.0, 0.0)), field.offset, &format!("{} = {value}", field.name), is_open);
    let (mut left, mut right) = rect.split_left_right_at_fraction(0.46);
    text::paint_left(ui, &mut left, &field.name, theme::regular(12.0), theme::WEAK);
    let targets: Vec<ObjectId> = field.targets(block).into_iter().filter(|&id| level.object(id).is_some()).collect();
    if targets.is_empty() {
        text::paint_left(ui, &mut right, &value, theme::regular(12.0), theme::TEXT);
    } else {
        let builder = egui::UiBuilder::new().id_salt(field.offset).max_rect(right);
        let mut cell = ui.new_child(builder.layout(egui::Layout::left_to_right(egui::Align::Center)));
        for &id in targets.iter().take(4) {
            links::object(&mut cell, viewer, id);
        }
    }
    let tip = format!("{} at {}\n{}", field.field_type, word_name(field.offset), field.help);
    response.on_hover_text(tip.trim_end()).clicked()
}

impl Edit {
    /// Tells whether it is done.
    fn show(&mut self, ui: &mut Ui, viewer: &Viewer, level: &Level, block: &[u8]) -> bool {
        let (id, top, mut is_kept) = (egui::Id::new("field name"), ui.cursor().top(), false);
        let field = &mut self.field;
        if self.is_new {
            widgets::focus(ui.ctx(), id, 0..field.name.chars().count());
        }
        ui.add_space(4.0);
        widgets::card(ui, theme::tint(theme::WEAK), |ui| {
            is_kept = widgets::was_entered(&ui.add(widgets::field(&mut field.name, "Name this field").id(id)));
            type_and_count(ui, field);
            widgets::fact(ui, "Value", field.text(block));
            let bytes = block.get(field.offset..field.end().min(field.offset + 16)).unwrap_or_default();
            widgets::fact(ui, "Bytes", RichText::new(crate::tools::export::hex(bytes)).monospace());
            let readings = readings(level, field, block);
            if !readings.is_empty() {
                widgets::fact_with(ui, "It may be", |ui| links::objects(ui, viewer, &readings));
            }
            let keep = Button::new(icons::CHECK, "Keep for this class").show(ui);
            is_kept |= keep.on_hover_text("With no name, the field is forgotten").clicked();
        });
        if std::mem::take(&mut self.is_new) {
            ui.scroll_to_rect(ui.cursor().with_min_y(top - ROW_HEIGHT).with_max_y(ui.cursor().top()), None);
        }
        if is_kept {
            viewer.send(Annotate::NameField { kind: self.class.0, class: self.class.1, field: field.clone() });
        }
        is_kept
    }
}

fn type_and_count(ui: &mut Ui, field: &mut Field) {
    let mut field_type = field.field_type;
    let types = FieldType::NUMBERS.into_iter().map(|(own, _)| own).chain(LINKED_KINDS.map(FieldType::Link));
    widgets::pick(ui, "Read as", &mut field_type, types, |own| own.to_string());
    if field_type != field.field_type {
        field.count = ((field.end() - field.offset) / field_type.size()).max(1);
        field.field_type = field_type;
    }
    widgets::row(ui, "Count", |ui| ui.add(egui::DragValue::new(&mut field.count).range(1..=1024).speed(0.05)));
}

/// Only the class's code knows what an integer counts, so every reading is offered.
fn readings(level: &Level, field: &Field, block: &[u8]) -> Vec<ObjectId> {
    let mut readings = match (field.field_type, field.value(block).as_u64()) {
        (FieldType::Link(_), _) => field.targets(block),
        (FieldType::F32 | FieldType::Pointer, _) | (_, None) => Vec::new(),
        (_, Some(index)) => LINKED_KINDS[..3].iter().map(|&kind| ObjectId::new(kind, index as usize)).collect(),
    };
    readings.retain(|&id| level.object(id).is_some());
    readings
}
