//! The tape measure. Its points are part of the view, so screenshots and bookmarks have them.

use super::prelude::*;
use super::ui::widgets::Button;
use super::viewport::Viewport;
use crate::base::phrases::exact_point;
use crate::view::MAX_TAPE_POINTS;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Measuring>().add_systems(
        LevelOpened,
        |opened: Res<Opened>, mut measuring: ResMut<Measuring>| {
            measuring.0 &= opened.reason() != OpenReason::New;
        },
    );
}

/// Whether a click in the view adds a point to the tape.
#[derive(Resource, Default)]
pub struct Measuring(pub bool);

/// Changes the tape.
pub enum Measure {
    Toggle,
    StartAt(Vec3),
    Add(Vec3),
    Clear,
}

impl Command for Measure {
    fn run(self, world: &mut World) -> Result<()> {
        match self {
            Self::Toggle => {
                world.resource_mut::<Measuring>().0 ^= true;
                // A lone point measures nothing.
                if world.view().tape.len() == 1 {
                    change_view(world, |view| view.tape.clear());
                }
            }
            Self::StartAt(point) => {
                world.resource_mut::<Measuring>().0 = true;
                change_view(world, |view| view.tape = vec![point]);
            }
            Self::Add(point) => change_view(world, |view| {
                if view.tape.len() < MAX_TAPE_POINTS && view.tape.last() != Some(&point) {
                    view.tape.push(point);
                }
            }),
            Self::Clear => change_view(world, |view| view.tape.clear()),
        }
        Ok(())
    }
}

/// The figures of one leg, each with its name.
fn leg(from: Vec3, to: Vec3) -> [(&'static str, String); 4] {
    let (across, rise) = ((to - from).truncate().length(), to.z - from.z);
    [
        ("Distance", format!("{:.2}", from.distance(to))),
        ("Across", format!("{across:.2}")),
        ("Height", format!("{rise:+.2}")),
        ("Slope", format!("{:.1}°", rise.atan2(across).to_degrees())),
    ]
}

fn total(points: &[Vec3]) -> String {
    let length: f32 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    format!("Total {length:.2} in {}", count(points.len() - 1, "leg"))
}

/// Every point with all its digits, and the legs between them.
fn as_text(points: &[Vec3]) -> String {
    let mut lines = vec![exact_point(points[0])];
    for ends in points.windows(2) {
        let figures = leg(ends[0], ends[1]).map(|(name, value)| format!("{name} {value}"));
        lines.push(format!("{}    {}", exact_point(ends[1]), figures.join("    ")));
    }
    if points.len() > 2 {
        lines.push(total(points));
    }
    lines.join("\n")
}

/// The tape's points, and `next` where a click would put another.
fn points_with(view: &View, next: Option<Vec3>) -> Vec<Vec3> {
    let mut points = view.tape.clone();
    points.extend(next.filter(|next| points.last().is_none_or(|last| last.distance(*next) > 1e-3)));
    points
}

/// Marks the points in the view.
pub fn paint_points(ui: &Ui, viewer: &Viewer, viewport: Viewport, next: Option<Vec3>) {
    for point in points_with(viewer.view(), next) {
        if let Some(place) = viewport.on_screen(viewer.view().camera, point) {
            ui.painter_at(viewport.rect).circle(place, 4.5, theme::colour(colours::TAPE), (1.5, Color32::BLACK));
        }
    }
}

/// Whether there is anything to say.
pub fn has_card(viewer: &Viewer) -> bool {
    viewer.resource::<Measuring>().0 || !viewer.view().tape.is_empty()
}

/// The figures of the last leg.
pub fn card(ui: &mut Ui, viewer: &Viewer, next: Option<Vec3>) {
    let (tape, points) = (&viewer.view().tape, points_with(viewer.view(), next));
    let mut remark = "It snaps to corners and edges, unless you hold Shift.".to_owned();
    match points[..] {
        [.., from, to] => {
            ui.columns(4, |columns| {
                for (column, (name, value)) in columns.iter_mut().zip(leg(from, to)) {
                    let (rect, response) =
                        column.allocate_exact_size(vec2(column.available_width(), 36.0), Sense::hover());
                    response.widget_info(|| {
                        egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("{name} {value}"))
                    });
                    let (mut above, mut below) = rect.split_top_bottom_at_fraction(0.42);
                    text::paint_left(column, &mut above, name, theme::regular(theme::SMALL), theme::WEAK);
                    text::paint_left(column, &mut below, &value, theme::bold(theme::TITLE), theme::TEXT);
                }
            });
            remark = if points.len() > 2 { total(&points) } else { format!("To {}", text::point(to)) };
        }
        _ => {
            _ = ui.label(text::strong(if tape.is_empty() {
                "Click a point to measure from"
            } else {
                "Click the next point"
            }))
        }
    }
    widgets::sides(
        ui,
        |ui| _ = ui.label(text::caption(remark)),
        |ui| {
            if viewer.resource::<Measuring>().0 && Button::new("", "Done").clicked(ui) {
                viewer.send(Measure::Toggle);
            }
            if !tape.is_empty() && widgets::icon_button(ui, icons::TRASH, "Clear the tape") {
                viewer.send(Measure::Clear);
            }
            if !tape.is_empty() && widgets::icon_button(ui, icons::COPY, "Copy the points") {
                viewer.copy("the measurement", as_text(tape));
            }
        },
    );
}
