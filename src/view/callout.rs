//! A note on a picture, with a line to an object or a point.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::id::ObjectId;
use crate::base::phrases::exact_point;
use crate::base::{limits, parse};

/// A picture has room for no more than these.
pub const MAX_CALLOUTS: usize = 64;
pub const MAX_CALLOUT_LETTERS: usize = 400;

/// Text with a leader line. On the command line it is `TARGET=TEXT`, or `TARGET@RIGHT,DOWN=TEXT` with its offset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callout {
    pub target: CalloutTarget,
    pub text: String,
    /// From the target to the middle of the text, rightwards and downwards, in heights of the picture. With none, the
    /// text finds a free place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<Vec2>,
}

/// What a callout points at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum CalloutTarget {
    Object(ObjectId),
    Point(Vec3),
}

impl Callout {
    /// Refuses one from outside that could not be drawn.
    pub fn check(&self) -> Result<()> {
        limits::check("letters in a callout", self.text.chars().count(), MAX_CALLOUT_LETTERS)?;
        let point = if let CalloutTarget::Point(point) = self.target { point } else { Vec3::ZERO };
        let offset = self.offset.unwrap_or_default().extend(0.0);
        ensure!(
            limits::is_sane(point) && limits::is_sane(offset),
            "coordinates must be within ±{}",
            limits::COORDINATE
        );
        Ok(())
    }
}

impl FromStr for Callout {
    type Err = anyhow::Error;

    fn from_str(typed: &str) -> Result<Self> {
        let (place, text) = typed.split_once('=').context("expected TARGET=TEXT, such as tie:66=The water tower")?;
        let (target, offset) = match place.split_once('@') {
            Some((target, offset)) => (target, Some(parse_offset(offset)?)),
            None => (place, None),
        };
        let callout = Self { target: target.parse()?, text: text.trim().to_owned(), offset };
        callout.check()?;
        Ok(callout)
    }
}

fn parse_offset(text: &str) -> Result<Vec2> {
    let numbers =
        text.split_once(',').and_then(|(x, y)| Some(Vec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    numbers.context("expected two numbers after the @, such as 0.2,-0.1")
}

impl fmt::Display for Callout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.target.fmt(f)?;
        if let Some(offset) = self.offset {
            write!(f, "@{},{}", offset.x, offset.y)?;
        }
        write!(f, "={}", self.text)
    }
}

impl FromStr for CalloutTarget {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.starts_with(char::is_alphabetic) && text.contains(':') && !text.contains(',') {
            Ok(Self::Object(text.parse()?))
        } else {
            Ok(Self::Point(
                parse::position(text).context("a callout points at an object, such as tie:66, or at X,Y,Z")?,
            ))
        }
    }
}

impl fmt::Display for CalloutTarget {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Object(id) => id.fmt(f),
            Self::Point(point) => f.write_str(&exact_point(*point)),
        }
    }
}
