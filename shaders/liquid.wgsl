// What the shaders of the liquids share.

#define_import_path racview::liquid

#import racview::common::{TAU, Vertex, depth_of, frame, is_orthographic, forward, stored_colour, unit, view}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) uv: vec2f,
    @location(2) colour: vec4f,
}

fn point_at(vertex: Vertex, world: vec3f) -> Point {
    return Point(view.clip_from_world * vec4f(world, 1.0), world, bitcast<vec2f>(vertex.words.xy), stored_colour(vertex.words.z));
}

// For a mesh of rings that goes with the camera.
fn endless_point(vertex: Vertex, height: f32) -> Point {
    return point_at(vertex, vec3f(vertex.position.xy + view.world_position.xy, height));
}

fn bob() -> f32 {
    return -sin(TAU * fract(frame.time / 6.0));
}

// The unit direction in which the camera sees a point.
fn sight_line(world: vec3f) -> vec3f {
    return select(unit(world - view.world_position), forward(), is_orthographic());
}

fn lit(texel: vec3f, colour: vec3f) -> vec3f {
    return min(texel * colour, vec3f(1.0));
}

// The console's layers, one over another, as one premultiplied colour.
fn mixed(under: vec4f, colour: vec3f, opacity: f32) -> vec4f {
    return mix(under, vec4f(colour, 1.0), min(opacity, 1.0));
}

fn added(under: vec4f, colour: vec3f, opacity: f32) -> vec4f {
    return vec4f(under.rgb + colour * opacity, under.a);
}
