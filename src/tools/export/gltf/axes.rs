//! From the game's axes (Z up) to glTF's (Y up), and from any matrix to the transforms that a node may have.

use glam::{Affine3A, DMat3, DVec3, Mat3, Quat, Vec3};

/// A quarter turn about X, so winding is kept.
pub fn vector(game: Vec3) -> Vec3 {
    Vec3::new(game.x, game.z, -game.y)
}

pub fn rotation(game: Quat) -> Quat {
    Quat::from_vec4(vector(game.xyz()).extend(game.w))
}

pub fn scale(game: Vec3) -> Vec3 {
    Vec3::new(game.x, game.z, game.y)
}

pub fn matrix(game: Affine3A) -> Affine3A {
    let [x, y, z, translation] = game.to_cols_array_2d().map(|column| vector(column.into()).into());
    Affine3A::from_cols(x, z, -y, translation)
}

/// Scales, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };
}

/// A node cannot shear, but a turned child of a stretched node can: this gives the node's transform and, only for
/// a matrix that shears, the child's rotation. A mirror becomes a negative scale.
pub fn split(matrix: Affine3A) -> (Transform, Option<Quat>) {
    // A singular value decomposition by Jacobi's method: turn pairs of axes until all three are square to each other.
    let (mut axes, mut turned) = (Mat3::from(matrix.matrix3).as_dmat3(), DMat3::IDENTITY);
    for (i, j) in [(0, 1), (1, 2), (2, 0)].into_iter().cycle().take(30) {
        let (a, b) = (axes.col(i), axes.col(j));
        if a.dot(b).abs() > 2e-6 * a.length() * b.length() {
            let angle = (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan() / 2.0;
            let turn = DMat3::from_axis_angle(DVec3::AXES[3 - i - j], angle);
            axes *= turn;
            turned *= turn;
        }
    }
    let basis = basis_along(axes);
    let scale = DVec3::from_array([0, 1, 2].map(|i| axes.col(i).dot(basis.col(i)))).as_vec3();
    let quaternion = |turn: DMat3| Quat::from_mat3(&turn.as_mat3()).normalize();
    let outer = Transform { translation: matrix.translation.into(), rotation: quaternion(basis), scale };
    (outer, (turned != DMat3::IDENTITY).then(|| quaternion(turned.transpose())))
}

/// A rotation whose axes lie along these square ones, any of which may have collapsed.
fn basis_along(axes: DMat3) -> DMat3 {
    let length = |&i: &usize| axes.col(i).length();
    let longest = (0..3).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
    let [next, last] = [1, 2].map(|step| (longest + step) % 3);
    let first = axes.col(longest).normalize_or(DVec3::AXES[longest]);
    let along_next = axes.col(next).reject_from_normalized(first);
    let across_last = axes.col(last).cross(first);
    let second = if along_next.length() > 1e-6 * across_last.length() { along_next } else { across_last };
    let second = second.try_normalize().unwrap_or_else(|| first.any_orthonormal_vector());
    let mut basis = DMat3::ZERO;
    *basis.col_mut(longest) = first;
    *basis.col_mut(next) = second;
    *basis.col_mut(last) = first.cross(second);
    basis
}
