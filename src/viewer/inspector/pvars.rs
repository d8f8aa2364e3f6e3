//! An object's parameters by name and type, and the naming of them.

use egui::{RichText, Ui};

use crate::Level;
use crate::level::{Kind, Object, ObjectId};
use crate::tools::pvars::{Field, FieldType, word_name};
use crate::view::ClassId;
use crate::viewer::commands::{Annotate, Dialog, ShowDialog, SourceQuery};
use crate::viewer::inspector::record;
use crate::viewer::library::names::Library;
use crate::viewer::objects::selection::Links;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;

const ROW_HEIGHT: f32 = 18.0;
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

/// The field that is being looked at, as it has been typed so far, with its class.
#[derive(Default)]
pub struct PvarEditor(Option<(ClassId, Field)>);

impl PvarEditor {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, level: &Level, object: &Object) {
        let (Some(span), Some(number), Some(fix_ups)) = (object.pvar, object.class, viewer.get::<Links>().fix_ups())
        else {
            return;
        };
        let (class, block) = (ClassId { kind: Some(object.id.kind), class: number }, level.pvar_of(object));
        let layout = viewer.get::<Library>().layouts().of(level.game(), object.id.kind, number);
        record::location(ui, viewer, level, span);
        layout
            .misfit(block.len())
            .into_iter()
            .for_each(|misfit| widgets::warning(ui, format!("Its layout is not applied: {misfit}")));
        self.0.take_if(|(own, _)| *own != class);

        let fields = fix_ups.fields_of(level, object, &layout);
        let list = egui::ScrollArea::vertical()
            .id_salt("pvars")
            .auto_shrink([false, true])
            .max_height(11.0 * ROW_HEIGHT)
            .min_scrolled_height(11.0 * ROW_HEIGHT);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            list.show_rows(ui, ROW_HEIGHT, fields.len(), |ui, rows| {
                for field in &fields[rows] {
                    let is_open = self.0.as_ref().is_some_and(|(_, own)| own.offset == field.offset);
                    if row(ui, viewer, level, field, block, is_open) {
                        let name =
                            if field.name == word_name(field.offset) { String::new() } else { field.name.clone() };
                        self.0 = (!is_open).then(|| (class, Field { name, ..field.clone() }));
                    }
                }
            });
        });
        match &mut self.0 {
            Some((_, field)) => editor(ui, viewer, level, object, field),
            None => _ = ui.weak("Click a field to name it, or to read it as another type."),
        }
        if ui.button("Compare all of its class…").clicked() {
            viewer.send(SourceQuery::Pvars { class, is_whole_disc: false, words: None });
            viewer.send(ShowDialog::Open(Dialog::Pvars));
        }
    }
}

/// Tells whether its name was clicked.
fn row(ui: &mut Ui, viewer: &Viewer, level: &Level, field: &Field, block: &[u8], is_open: bool) -> bool {
    let shown = ui.horizontal(|ui| {
        let (size, layout) =
            (egui::vec2(0.45 * ui.available_width(), ROW_HEIGHT), egui::Layout::top_down_justified(egui::Align::LEFT));
        let name = ui
            .allocate_ui_with_layout(size, layout, |ui| {
                ui.add(egui::Button::selectable(is_open, RichText::new(&field.name).weak()).truncate().small())
            })
            .inner;
        let targets: Vec<ObjectId> =
            field.targets(block).into_iter().filter(|&id| level.object(id).is_some()).collect();
        if targets.is_empty() {
            ui.add(egui::Label::new(field.text(block)).truncate().selectable(true));
        }
        targets.into_iter().take(4).for_each(|id| widgets::stands_for(&ui.link(id.to_string()), id, viewer));
        name.on_hover_text(
            format!("{}: {} at {}\n{}", field.name, field.field_type, word_name(field.offset), field.help).trim_end(),
        )
        .clicked()
    });
    shown.inner
}

fn editor(ui: &mut Ui, viewer: &Viewer, level: &Level, object: &Object, field: &mut Field) {
    let block = level.pvar_of(object);
    ui.separator();
    let mut is_kept = false;
    widgets::facts(ui, "field", |ui| {
        let mut field_type = field.field_type;
        let types = FieldType::NUMBERS.into_iter().map(|(own, _)| own).chain(LINKED_KINDS.map(FieldType::Link));
        widgets::pick(ui, "Read as", &mut field_type, types, |own| own.to_string());
        if field_type != field.field_type {
            (field.count, field.field_type) = (((field.end() - field.offset) / field_type.size()).max(1), field_type);
        }
        widgets::row(ui, "Count", |ui| ui.add(egui::DragValue::new(&mut field.count).range(1..=1024).speed(0.05)));
        widgets::fact(ui, "Value", field.text(block));
        widgets::fact(
            ui,
            "Bytes",
            RichText::new(crate::tools::export::hex(
                block.get(field.offset..field.end().min(field.offset + 16)).unwrap_or_default(),
            ))
            .monospace(),
        );
        let name = egui::TextEdit::singleline(&mut field.name)
            .hint_text("Name this field")
            .desired_width(ui.available_width().min(160.0));
        is_kept = widgets::was_entered(&widgets::row(ui, "Name", |ui| ui.add(name)));
    });

    // Only the class's code knows what an integer counts, so every reading is offered.
    let mut readings: Vec<ObjectId> = match field.field_type {
        FieldType::Link(_) => field.targets(block),
        FieldType::F32 | FieldType::Pointer => Vec::new(),
        _ => field
            .value(block)
            .as_u64()
            .into_iter()
            .flat_map(|index| LINKED_KINDS[..3].iter().map(move |&kind| ObjectId::new(kind, index as usize)))
            .collect(),
    };
    readings.retain(|&id| level.object(id).is_some());
    if !readings.is_empty() {
        ui.weak("Follow it as");
        widgets::object_links(ui, &readings, viewer);
    }
    is_kept |= ui.button("Keep for this class").on_hover_text("With no name, the field is forgotten").clicked();
    if let Some(class) = object.class.filter(|_| is_kept) {
        viewer.send(Annotate::NameField { kind: object.id.kind, class, field: field.clone() });
    }
    ui.separator();
}
