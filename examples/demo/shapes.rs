//! The few solids that every model is made of. Z is up, and a model's front faces -Y.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use racview_pack::{Mesh, Vertex};

use crate::textures::Tex;

/// Surfaces get a vertex about this often, to hold their baked light.
const STEP: f32 = 2.0;

/// Joins meshes.
macro_rules! join {
    ($($mesh:expr),* $(,)?) => { [$($mesh),*].into_iter().collect::<racview_pack::Mesh>() };
}
pub(crate) use join;

pub trait Place: Sized {
    fn by(self, matrix: Affine3A) -> Mesh;

    fn at(self, x: f32, y: f32, z: f32) -> Mesh {
        self.by(Affine3A::from_translation(vec3(x, y, z)))
    }

    fn turned(self, about_z: f32) -> Mesh {
        self.by(Affine3A::from_rotation_z(about_z))
    }

    fn tilted(self, about_x: f32) -> Mesh {
        self.by(Affine3A::from_rotation_x(about_x))
    }

    fn scaled(self, x: f32, y: f32, z: f32) -> Mesh {
        self.by(Affine3A::from_scale(vec3(x, y, z)))
    }

    /// Copies, evenly around the Z axis.
    fn ring(self, count: usize) -> Mesh {
        let mesh = self.by(Affine3A::IDENTITY);
        (0..count).map(|i| mesh.clone().turned(TAU * i as f32 / count as f32)).collect()
    }

    fn glowing(self) -> Mesh {
        self.by(Affine3A::IDENTITY).with_vertices(|vertex| vertex.glows = true)
    }

    fn on_joint(self, joint: u8) -> Mesh {
        self.by(Affine3A::IDENTITY).with_vertices(|vertex| vertex.skin = Vertex::rigid(joint))
    }
}

impl Place for Mesh {
    fn by(self, matrix: Affine3A) -> Mesh {
        self.transformed(matrix)
    }
}

/// Values from 0 to 1 in this many steps.
pub fn steps(count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..=count).map(move |i| i as f32 / count as f32)
}

fn steps_over(length: f32) -> usize {
    (length / STEP).round().max(1.0) as usize
}

/// The texture coordinate at each point of a line, centred so that a long one stays in range.
fn coordinates(line: &[Vec3], span: Option<f32>) -> Vec<f32> {
    let mut lengths = vec![0.0];
    for pair in line.windows(2) {
        lengths.push(lengths[lengths.len() - 1] + pair[0].distance(pair[1]));
    }
    let total = lengths[lengths.len() - 1].max(1e-6);
    let is_loop = line[0].distance(line[line.len() - 1]) < 1e-3;
    let repeats =
        span.map_or(1.0, |span| if is_loop { (total / span).round().max(1.0) } else { total / span }).min(14.0);
    lengths.iter().map(|length| length / total * repeats - (repeats / 2.0).floor()).collect()
}

/// A smooth surface through rows of points: bottom to top, and left to right as seen from the front.
pub fn surface(rows: &[Vec<Vec3>], tex: Tex) -> Mesh {
    let (last_row, last) = (rows.len() - 1, rows[0].len() - 1);
    let length = |row: &&Vec<Vec3>| row.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>().to_bits();
    let widest = rows.iter().max_by_key(length).expect("a surface has rows");
    let us = coordinates(widest, tex.span());
    let vs = coordinates(&rows.iter().map(|row| row[0]).collect::<Vec<_>>(), tex.span());
    let is_loop = widest[0].distance(widest[last]) < 1e-3;
    let vertex = |row: usize, column: usize| {
        let at_seam = is_loop && column.is_multiple_of(last);
        let [left, right] = if at_seam { [last - 1, 1] } else { [column.saturating_sub(1), last.min(column + 1)] };
        let (below, above) = (&rows[row.saturating_sub(1)], &rows[last_row.min(row + 1)]);
        let across = [&rows[row], below, above].into_iter().find_map(|row| (row[right] - row[left]).try_normalize());
        let own = if at_seam { 0 } else { column };
        let normal = across.unwrap_or(Vec3::X).cross(above[own] - below[own]).normalize_or(Vec3::Z);
        Vertex { position: rows[row][own], normal, uv: vec2(us[column], 1.0 - vs[row]), ..Vertex::default() }
    };
    let mut mesh = Mesh::default();
    for (row, column) in (0..last_row).flat_map(|row| (0..last).map(move |column| (row, column))) {
        mesh.push_quad(tex.material(), [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, on)| vertex(row + up, column + on)));
    }
    mesh.triangles.retain(|triangle| {
        racview::internal::format::mesh::triangle_area(triangle.corners.map(|corner| corner.position)) > 1e-6
    });
    mesh
}

/// A surface from a function of two values, each from 0 to 1.
pub fn sheet([across, up]: [usize; 2], tex: Tex, point: impl Fn(f32, f32) -> Vec3) -> Mesh {
    surface(&steps(up).map(|v| steps(across).map(|u| point(u, v)).collect()).collect::<Vec<_>>(), tex)
}

pub fn panel(corner: Vec3, right: Vec3, up: Vec3, tex: Tex) -> Mesh {
    sheet([right, up].map(|side| steps_over(side.length())), tex, |u, v| corner + right * u + up * v)
}

/// An upright picture, standing on the origin.
pub fn card(width: f32, height: f32, tex: Tex) -> Mesh {
    sheet([1, 1], tex, |u, v| vec3((u - 0.5) * width, 0.0, v * height))
}

pub fn floor(half: Vec2, tex: Tex) -> Mesh {
    panel((-half).extend(0.0), Vec3::X * 2.0 * half.x, Vec3::Y * 2.0 * half.y, tex)
}

/// A box standing on the origin.
pub fn block(width: f32, depth: f32, height: f32, tex: Tex) -> Mesh {
    let sides =
        |wide: f32, deep: f32| panel(vec3(-wide, -deep, 0.0) / 2.0, Vec3::X * wide, Vec3::Z * height, tex).ring(2);
    let lid = floor(vec2(width, depth) / 2.0, tex);
    join![sides(width, depth), sides(depth, width).turned(FRAC_PI_2), lid.clone().at(0.0, 0.0, height), lid.tilted(PI)]
}

/// Carries an outline along a profile of offsets and heights. A sharp bend in the profile stays sharp.
fn sweep(profile: &[(f32, f32)], tex: Tex, outline: impl Fn(f32) -> Vec<Vec2>) -> Mesh {
    let mut runs = vec![vec![Vec2::from(profile[0])]];
    let mut heading: Option<Vec2> = None;
    for pair in profile.windows(2) {
        let (from, to) = (Vec2::from(pair[0]), Vec2::from(pair[1]));
        if heading.replace(to - from).is_some_and(|before| before.angle_to(to - from).abs() > 0.75) {
            runs.push(vec![from]);
        }
        // What is below the ground is rarely seen.
        let count = if to.y <= 0.0 && from.y < 0.0 { 1 } else { steps_over(from.distance(to)) };
        let last = runs.len() - 1;
        runs[last].extend(steps(count).skip(1).map(|part| from.lerp(to, part)));
    }
    let ring = |at: &Vec2| outline(at.x).into_iter().map(|point| point.extend(at.y)).collect();
    runs.iter().map(|run| surface(&run.iter().map(ring).collect::<Vec<_>>(), tex)).collect()
}

/// A profile of radii and heights, turned about the Z axis.
pub fn lathe(profile: &[(f32, f32)], sides: usize, tex: Tex) -> Mesh {
    sweep(profile, tex, |radius| steps(sides).map(|part| Vec2::from_angle(part * TAU) * radius).collect())
}

/// Walls around a rectangle with soft corners. The profile's offsets are outwards from it.
pub fn walls(half: Vec2, profile: &[(f32, f32)], tex: Tex) -> Mesh {
    const CORNER: f32 = 0.3;
    sweep(profile, tex, |offset| {
        let mut outline = Vec::new();
        for (side, out) in [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X].into_iter().enumerate() {
            let (along, reach) = (half[side % 2], half[1 - side % 2]);
            let length = (along + offset - CORNER).max(0.0);
            let point = |part: f32| out * (reach + offset).max(0.0) + out.perp() * length * (2.0 * part - 1.0);
            outline.extend(steps(steps_over(2.0 * along)).map(point));
        }
        outline.push(outline[0]);
        outline
    })
}

pub fn dome(radius: f32, sides: usize, tex: Tex) -> Mesh {
    let profile = steps((sides / 3).max(3)).map(|part| (Vec2::from_angle(part * FRAC_PI_2) * radius).into());
    lathe(&profile.collect::<Vec<_>>(), sides, tex)
}

pub fn ball(radius: f32, sides: usize, tex: Tex) -> Mesh {
    sheet([sides, sides * 2 / 3], tex, |u, v| {
        (Vec2::from_angle(u * TAU) * (v * PI).sin()).extend(-(v * PI).cos()) * radius
    })
}

pub fn hoop(radius: f32, thickness: f32, sides: usize, tex: Tex) -> Mesh {
    sheet([sides, 4], tex, |u, v| {
        let section = Vec2::from_angle(v * TAU) * thickness;
        (Vec2::from_angle(u * TAU) * (radius + section.x)).extend(section.y)
    })
}

pub fn pole(from: Vec3, to: Vec3, radius: f32, tex: Tex) -> Mesh {
    let rod = sheet([4, 1], tex, |u, v| (Vec2::from_angle(u * TAU) * radius).extend(v * from.distance(to)));
    rod.by(Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Z, (to - from).normalize()), from))
}

/// A wall along X whose underside and top are curves: each gives a point in X and Z for a value from 0 to 1.
pub fn span(depth: f32, count: usize, under: impl Fn(f32) -> Vec2, top: impl Fn(f32) -> Vec2, tex: Tex) -> Mesh {
    let place = |point: Vec2, across: f32| vec3(point.x, depth * (across - 0.5), point.y);
    let (face, deck) =
        (sheet([count, 2], tex, |u, v| place(under(u).lerp(top(u), v), 0.0)), [count, steps_over(depth)]);
    let face = face.with_vertices(|vertex| vertex.uv = projected(vertex.position, Vec3::Y, tex));
    join![face.ring(2), sheet(deck, tex, |u, v| place(top(u), v)), sheet(deck, tex, |u, v| place(under(u), 1.0 - v))]
}

/// Texture coordinates from the plane that a surface most nearly lies in.
pub fn projected(position: Vec3, normal: Vec3, tex: Tex) -> Vec2 {
    let planes = [vec2(position.y, -position.z), vec2(position.x, -position.z), position.truncate()];
    planes[normal.abs().max_position()] / tex.span().unwrap_or(1.0)
}
