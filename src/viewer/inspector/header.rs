//! What every page of the inspector starts with: a picture, a name, and what can be done.

use crate::view::ClassId;
use crate::viewer::actions::menu;
use crate::viewer::camera::Navigate;
use crate::viewer::library::Annotate;
use crate::viewer::prelude::*;
use crate::viewer::ui::pictures;
use crate::viewer::ui::widgets::Button;

const PICTURE_SIDE: f32 = 68.0;
const BUTTON_SIDE: f32 = 24.0;

/// The top of a page.
pub struct Header<'a> {
    pub title: String,
    pub subtitle: String,
    /// It stands in for the picture.
    pub icon: &'a str,
    pub model: Option<usize>,
    /// The class that the title can name.
    pub class: Option<(Kind, i32)>,
}

/// The class whose name is being typed, and the text as typed. The stored name has its spaces tidied.
#[derive(Default)]
struct Naming {
    typed: Option<((Kind, i32), String)>,
    /// The field has yet to take the keyboard.
    is_new: bool,
}

impl Header<'_> {
    /// `buttons` fills the line under the name.
    pub fn show(self, ui: &mut Ui, viewer: &Viewer, level: &Level, buttons: impl FnOnce(&mut Ui)) {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = theme::PADDING;
            let picture = |ui: &Ui| pictures::of_model(ui, viewer, level, self.model?);
            let tile = pictures::tile(ui, egui::Vec2::splat(PICTURE_SIDE), "Its picture", self.icon, picture);
            if let (Some((kind, class)), Some(_)) = (self.class, self.model)
                && tile.on_hover_text("Show the class alone").clicked()
            {
                viewer.send(Navigate::ShowClass(ClassId { kind: Some(kind), class }));
            }
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
                viewer.with_memory(|naming: &mut Naming| self.title(ui, viewer, level, naming));
                ui.add(
                    egui::Label::new(RichText::new(&self.subtitle).size(12.0).color(theme::WEAK))
                        .truncate()
                        .selectable(true),
                );
                ui.add_space(3.0);
                ui.horizontal(buttons);
            });
        });
    }

    fn title(&self, ui: &mut Ui, viewer: &Viewer, level: &Level, Naming { typed: naming, is_new }: &mut Naming) {
        let id = egui::Id::new("class name");
        naming.take_if(|(class, _)| Some(*class) != self.class);
        if let Some(((kind, class), name)) = naming {
            if std::mem::take(is_new) {
                widgets::focus(ui.ctx(), id, 0..name.chars().count());
            }
            let field = ui.add(widgets::field(name, "Give it a name").id(id).margin(vec2(6.0, 3.0)));
            // At every key, since a click or a new level can take the field away before it is left.
            if field.changed() {
                viewer.send(Annotate::NameClass { kind: *kind, class: *class, name: name.clone() });
            }
            if !field.has_focus() {
                *naming = None;
            }
            return;
        }
        ui.horizontal(|ui| {
            ui.label(text::line(
                ui,
                &self.title,
                theme::bold(theme::TITLE),
                theme::TEXT,
                ui.available_width() - BUTTON_SIDE,
            ));
            if let Some((kind, class)) = self.class
                && Button::icon(icons::PENCIL_SIMPLE, "Name its class").height(22.0).clicked(ui)
            {
                let name = viewer.names().get(level.game(), kind, class).unwrap_or_default().to_owned();
                *is_new = true;
                *naming = Some(((kind, class), name));
                ui.ctx().request_repaint();
            }
        });
    }
}

/// An action as a small icon.
pub fn action(ui: &mut Ui, viewer: &Viewer, action: Action) {
    Button::icon(action.entry().icon, action.entry().label).height(BUTTON_SIDE).runs(ui, viewer, action);
}

/// What can be done with any selection.
pub fn selection_buttons(ui: &mut Ui, viewer: &Viewer) {
    use Action::*;
    for each in [Frame, Hide, Isolate] {
        action(ui, viewer, each);
    }
    widgets::menu(ui, Button::icon(icons::DOTS_THREE, "More to do with it").height(BUTTON_SIDE), |ui| {
        menu::actions(
            ui,
            viewer,
            &[SelectClass, ShowClass, FindClass, ComparePvars, CopySelection, CopySelectionAsJson],
        );
    });
}
