// Lines of any width, and flat faces with marked edges.

#import racview::common::{Vertex, frame, is_orthographic, premultiplied, pulled, view}

struct LineFragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec4f,
}

// How far a point is inside the near plane. In perspective that is drawn in a little, to leave room for `pulled`.
fn inside(point: vec4f) -> f32 {
    return select(0.99, 0.99999, is_orthographic()) * point.w - point.z;
}

// Moves `point` along the line to the near plane, if it is outside.
fn ahead(point: vec4f, other: vec4f) -> vec4f {
    return select(point, mix(point, other, inside(point) / (inside(point) - inside(other))), inside(point) < 0.0);
}

// A vertex holds both ends, the colour, the width, the opacity behind other things, and which corner it is.
fn line_corner(vertex: Vertex, is_behind: bool) -> LineFragment {
    let look = unpack2x16unorm(vertex.more_words.x);
    let opacity = select(1.0, look.y, is_behind);
    let a = view.clip_from_world * vec4f(vertex.position, 1.0);
    let b = view.clip_from_world * vec4f(bitcast<vec3f>(vertex.words.xyz), 1.0);
    if opacity == 0.0 || (inside(a) < 0.0 && inside(b) < 0.0) {
        return LineFragment(vec4f(2.0, 2.0, 0.0, 1.0), vec4f(0.0));
    }
    let start = ahead(a, b);
    let end = ahead(b, a);
    let along = (end.xy / end.w - start.xy / start.w) * view.viewport.zw;
    let across = vec2f(-along.y, along.x) / max(length(along), 1e-6) * 16.0 * look.x * frame.pixel_scale / view.viewport.zw;
    let corner = vertex.more_words.y;
    let clip = pulled(select(start, end, corner >= 2u));
    let offset = across * select(-clip.w, clip.w, (corner & 1u) == 1u);
    let colour = unpack4x8unorm(vertex.words.w);
    return LineFragment(vec4f(clip.xy + offset, clip.zw), premultiplied(colour.rgb, colour.a * opacity));
}

@vertex
fn line_in_front(vertex: Vertex) -> LineFragment {
    return line_corner(vertex, false);
}

@vertex
fn line_behind(vertex: Vertex) -> LineFragment {
    return line_corner(vertex, true);
}

@fragment
fn line_colour(in: LineFragment) -> @location(0) vec4f {
    return in.colour;
}

struct FaceFragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec4f,
    @location(1) edges: vec4f,
}

@vertex
fn face(vertex: Vertex) -> FaceFragment {
    let clip = pulled(view.clip_from_world * vec4f(vertex.position, 1.0));
    return FaceFragment(clip, unpack4x8unorm(vertex.words.x), unpack4x8unorm(vertex.words.y));
}

// The stripes on the back of a collision face.
const BACK = vec3f(120.0, 30.0, 40.0) / 255.0;

@fragment
fn face_colour(in: FaceFragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let step = fwidth(in.edges.xyz) * frame.pixel_scale;
    let away = smoothstep(vec3f(0.0), step + 1e-6, in.edges.xyz);
    // Faces of a few pixels would be all edge.
    let edge = (1.0 - min(away.x, min(away.y, away.z))) * (1.0 - smoothstep(0.1, 0.4, max(step.x, step.z)));
    var colour = in.colour.rgb;
    if !is_front && in.edges.w > 0.5 {
        let is_stripe = fract((in.clip.x + in.clip.y) / (8.0 * frame.pixel_scale)) < 0.5;
        colour = mix(colour * 0.5, BACK, select(0.55, 0.95, is_stripe));
    }
    return premultiplied(colour * (1.0 - 0.45 * edge), mix(in.colour.a, max(in.colour.a, 0.6), edge));
}
