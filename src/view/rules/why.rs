//! Every reason that an object is drawn or not, in words.

use super::{Hiding, Scene};
use crate::base::choice::Choice;
use crate::format::occlusion::ALWAYS_VISIBLE;
use crate::level::explain::{self, Explanation};
use crate::level::sight_line::SightLine;
use crate::level::{Kind, Object, Shape};
use crate::view::Layer;

/// The reasons that an object is drawn or not.
#[derive(Clone, Debug, PartialEq)]
pub struct Why {
    /// Why the game would not draw it from here. With none, it would.
    pub in_the_game: Vec<String>,
    /// Where racview's own switches make the picture differ from that.
    pub in_this_view: Vec<String>,
    /// The steps from the camera's cell to the object's bit.
    pub occlusion: Explanation,
}

/// The short answer to whether the game draws an object from where its camera stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Drawn,
    /// The mask hides it, and it could not be seen anyway.
    Culled,
    /// The mask hides it, though it is in sight.
    Hole,
    /// The mask shows it, but something else keeps it out of the picture.
    NotDrawn,
}

impl Verdict {
    /// One or two words, which go before the reasons.
    pub fn word(self) -> &'static str {
        match self {
            Self::Drawn => "Drawn",
            Self::Culled => "Culled",
            Self::Hole => "A hole",
            Self::NotDrawn => "Not drawn",
        }
    }
}

/// Why the game draws an object or not, told by what stands in the way.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub verdict: Verdict,
    /// Whole sentences, the main one first. There is at least one.
    pub reasons: Vec<String>,
    /// `None` for what the game never draws, such as a path, and where no rays were cast.
    pub sight: Option<SightLine>,
}

impl Scene<'_> {
    /// Casts rays from the view's standpoint, unless they were the last that were cast in this level.
    pub fn answer(&self, object: &Object) -> Answer {
        let mut reasons = self.reasons_besides_the_mask(object);
        let is_placed_scenery = object.id.kind.is_scenery() && object.shape != Shape::Broken;
        let (Some(ordinal), true) = (self.level.ordinal_of(object.id), is_placed_scenery) else {
            return Answer { verdict: Verdict::NotDrawn, reasons, sight: None };
        };
        let sight = self.loaded.sight_line(self.view.standpoint(), ordinal);
        let verdict = if self.is_hole(object, &sight) {
            reasons.push("Nothing stands in the way, yet the mask hides it. A player would see a hole.".to_owned());
            Verdict::Hole
        } else if !self.active.mask.shows(object.bit()) {
            reasons.insert(0, in_the_way(&sight).unwrap_or("The mask hides it.".to_owned()));
            Verdict::Culled
        } else if reasons.is_empty() {
            reasons.push(match in_the_way(&sight) {
                None => "It is in sight of the camera.".to_owned(),
                Some(blocked) if object.bit() == ALWAYS_VISIBLE => format!("{blocked} Occlusion never hides it."),
                Some(blocked) => format!("{blocked} The mask shows it all the same."),
            });
            Verdict::Drawn
        } else {
            Verdict::NotDrawn
        };
        Answer { verdict, reasons, sight: Some(sight) }
    }

    /// The answer as far as it is known without rays. It cannot tell a hole, or what stands in the way.
    pub fn quick_answer(&self, object: &Object) -> Answer {
        let mut reasons = self.why(object).in_the_game;
        let verdict = if !self.active.mask.shows(object.bit()) {
            Verdict::Culled
        } else if reasons.is_empty() {
            reasons.push("The mask shows it.".to_owned());
            Verdict::Drawn
        } else {
            Verdict::NotDrawn
        };
        Answer { verdict, reasons, sight: None }
    }

    /// Whether only the mask keeps a player from seeing an object.
    pub(super) fn is_hole(&self, object: &Object, sight: &SightLine) -> bool {
        !self.active.mask.shows(object.bit()) && sight.is_in_sight() && self.reasons_besides_the_mask(object).is_empty()
    }

    /// Every reason, without casting rays.
    pub fn why(&self, object: &Object) -> Why {
        let occlusion = explain::explain(self.level, object, &self.active);
        let mut in_the_game = self.reasons_besides_the_mask(object);
        if !occlusion.is_drawn {
            in_the_game.insert(0, format!("Occlusion hides it: bit {} is clear in the mask.", object.bit()));
        }
        let hiding = self.hiding(object);
        let switches = [
            (Hiding::LAYER, format!("The layer {} is off.", Layer::of(object.id.kind).label())),
            (Hiding::MISSION, "The view shows only another mission's mobys.".to_owned()),
            (Hiding::BY_HAND, "You hid it, or isolated other objects.".to_owned()),
            (Hiding::SPECIMEN, "A class is shown alone.".to_owned()),
        ];
        let mut in_this_view: Vec<String> =
            switches.into_iter().filter(|(reason, _)| hiding.contains(*reason)).map(|(_, text)| text).collect();
        if hiding.contains(Hiding::CHUNK) && self.chunk != self.level.chunk_at(self.view.standpoint()) {
            in_this_view.push("The view shows only another chunk.".to_owned());
        }
        if hiding.is_empty() && object.shape == Shape::Mesh && !in_the_game.is_empty() {
            let advice = "racview draws it all the same. With occlusion on and the game's detail, it would not.";
            in_this_view.push(
                if object.unseen.is_some() { "The layer Unseen is on, so racview draws it." } else { advice }
                    .to_owned(),
            );
        }
        Why { in_the_game, in_this_view, occlusion }
    }

    fn reasons_besides_the_mask(&self, object: &Object) -> Vec<String> {
        let mut reasons = Vec::new();
        match object.shape {
            Shape::Broken => return vec!["Its record is unusable.".to_owned()],
            Shape::Mesh => {}
            _ if object.id.kind.is_scenery() => reasons.push("Its class has no mesh.".to_owned()),
            _ => return vec!["The game draws nothing for it.".to_owned()],
        }
        if self.hiding(object).contains(Hiding::ABSENT) {
            reasons.push("The running game does not have it, or hides it.".to_owned());
        }
        reasons.extend(object.unseen.map(|why| format!("It starts hidden: {why}.")));
        if let Some((held, needed)) = self
            .level
            .chunk_at(self.view.standpoint())
            .zip(object.needed_chunk())
            .filter(|(held, needed)| held != needed)
        {
            reasons.push(format!("It is in chunk {needed}, and from here the game holds chunk {held}."));
        }
        // As when the camera faces it. The game measures along the view, so it reaches a little further at the sides.
        let distance = self.current(object).bounds.centre().distance(self.view.standpoint());
        let limit = if object.id.kind == Kind::Tfrag {
            self.level.far_plane + object.bounds.radius()
        } else {
            object.draw_distance
        };
        if distance > limit && limit > 0.0 {
            reasons.push(format!("It is {distance:.0} units away, beyond its draw distance of {limit:.0}."));
        }
        reasons
    }
}

/// A sentence that names what hides an object, unless it is in sight.
fn in_the_way(sight: &SightLine) -> Option<String> {
    let subject = match &sight.blockers[..] {
        _ if sight.is_in_sight() => return None,
        [] => return None,
        [only] => format!("{} stands", only.id),
        [first, second] => format!("{} and {} stand", first.id, second.id),
        [first, rest @ ..] => format!("{} and {} more stand", first.id, rest.len()),
    };
    Some(format!("{subject} between it and the camera."))
}
