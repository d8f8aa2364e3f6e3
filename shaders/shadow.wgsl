// Shadows, which darken what lies in their outlines and near the ground's plane. The blending does the work.

#import racview::common::{Vertex, forward, is_orthographic, view}

// How far above and below the ground a shadow reaches.
const SLAB: f32 = 0.2;
// What is left of a colour in shadow.
const SHADE: f32 = 0.75;

struct Corner {
    // Marking and darkening must meet the very same pixels.
    @builtin(position) @invariant clip: vec4f,
}

// A point of the ground, with the depth at which its line of sight is `height` above the ground.
fn lifted(vertex: Vertex, height: f32) -> Corner {
    let normal = bitcast<vec3f>(vertex.words.xyz);
    let clip = view.clip_from_world * vec4f(vertex.position, 1.0);
    let eye_height = select(dot(view.world_position - vertex.position, normal), -dot(forward(), normal), is_orthographic());
    // From below the ground it is moved out of the picture.
    if eye_height <= 1e-3 {
        return Corner(vec4f(2.0, 2.0, 0.0, 1.0));
    }
    let share = height * normal.z / eye_height;
    let depth = select(clip.z / max(1.0 - share, 0.25), clip.z + share * view.clip_from_view[2].z, is_orthographic());
    return Corner(vec4f(clip.xy, depth, clip.w));
}

@vertex
fn above(vertex: Vertex) -> Corner {
    return lifted(vertex, SLAB);
}

@vertex
fn below(vertex: Vertex) -> Corner {
    return lifted(vertex, -SLAB);
}

@fragment
fn mark() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, SHADE);
}

// The alpha grows by this share of itself, which takes a marked pixel just past 1.
@fragment
fn unmark() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.01 / SHADE - 1.0);
}
