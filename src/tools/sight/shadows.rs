//! What triangles hide from one point. Most lines from a point end at the same few, so those are tried before any ray.

use glam::{Vec3, Vec4};

use crate::level::ray::Obstacle;

const MAX_SHADOWS: usize = 64;

/// The space behind a triangle, as four planes: one for each edge, and the triangle's own.
#[derive(Clone, Copy)]
pub struct Shadow {
    /// Each plane's normal, one axis at a time, so that all four are tested at once.
    axes: [Vec4; 3],
    least: Vec4,
    object: usize,
}

impl Shadow {
    /// The corners count from the point, as all offsets here do.
    fn new([a, b, c]: [Vec3; 3], object: usize) -> Option<Self> {
        let volume = a.cross(b).dot(c);
        let [first, second, third] = [a.cross(b), b.cross(c), c.cross(a)].map(|normal| normal * volume.signum());
        let face = first + second + third;
        let axes = [0, 1, 2].map(|axis| Vec4::new(first[axis], second[axis], third[axis], face[axis]));
        // Rounding must never hide what lies on the triangle itself.
        (volume.abs() > 1e-6).then(|| Self { axes, least: Vec4::W * volume.abs() * 1.001, object })
    }

    #[inline]
    fn along_normals(&self, offset: Vec3) -> Vec4 {
        self.axes[0] * offset.x + self.axes[1] * offset.y + self.axes[2] * offset.z
    }

    /// How far it is from a place in the shadow to the way out, in one direction.
    pub fn length_from(&self, offset: Vec3, direction: Vec3) -> f32 {
        let (depths, rates) = (self.along_normals(offset) - self.least, self.along_normals(direction));
        Vec4::select(rates.cmplt(Vec4::ZERO), -depths / rates, Vec4::INFINITY).min_element().max(0.0)
    }
}

/// The shadows that have been met so far, the most useful first.
#[derive(Default)]
pub struct Shadows(Vec<Shadow>);

impl Shadows {
    /// One that covers a place, and is not cast by the object that is being looked for.
    #[inline]
    pub fn over(&mut self, offset: Vec3, object: usize) -> Option<&Shadow> {
        let covers = |shadow: &Shadow| shadow.along_normals(offset).cmpge(shadow.least).all();
        let rank = self.0.iter().position(|shadow| covers(shadow) && shadow.object != object)?;
        self.0.swap(rank, rank / 2);
        Some(&self.0[rank / 2])
    }

    /// Remembers what an obstacle hides from `point`. A triangle with holes in its texture casts no shadow.
    pub fn add(&mut self, point: Vec3, obstacle: &Obstacle) -> Option<Shadow> {
        let shadow = Shadow::new(obstacle.solid_triangle?.map(|corner| corner - point), obstacle.object)?;
        self.0.truncate(MAX_SHADOWS - 1);
        self.0.push(shadow);
        let last = self.0.len() - 1;
        self.0.swap(last, last / 2);
        Some(shadow)
    }
}
