//! Every reason that an object is drawn or not, in words.

use super::detail::FAR_PLANE;
use super::{Hiding, Scene};
use crate::base::choice::Choice;
use crate::level::explain::{self, Explanation};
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

impl Scene<'_> {
    pub fn why(&self, object: &Object) -> Why {
        let occlusion = explain::explain(self.level, object, &self.active);
        let in_the_game = self.reasons_in_the_game(object, &occlusion);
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

    fn reasons_in_the_game(&self, object: &Object, occlusion: &Explanation) -> Vec<String> {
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
        if !occlusion.is_drawn {
            reasons.push(format!("Occlusion hides it: bit {} is clear in the mask.", object.bit()));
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
        let limit =
            if object.id.kind == Kind::Tfrag { FAR_PLANE + object.bounds.radius() } else { object.draw_distance };
        if distance > limit && limit > 0.0 {
            reasons.push(format!("It is {distance:.0} units away, beyond its draw distance of {limit:.0}."));
        }
        reasons
    }
}
