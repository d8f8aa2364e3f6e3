// Lines of any width, and flat faces with marked edges.

struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) colour: vec4f,
    // Its width, and its opacity behind other things.
    @location(3) look: vec2f,
}

struct LineFragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec4f,
}

// Moves `point` along the line to just inside the near plane, if it is outside.
fn ahead(point: vec4f, other: vec4f) -> vec4f {
    let own = 0.99 * point.w - point.z;
    return select(point, mix(point, other, own / (own - (0.99 * other.w - other.z))), own < 0.0);
}

fn line_corner(line: Line, corner: u32, opacity: f32) -> LineFragment {
    let a = frame.clip_from_world * vec4f(line.start, 1.0);
    let b = frame.clip_from_world * vec4f(line.end, 1.0);
    if opacity == 0.0 || (a.z > 0.99 * a.w && b.z > 0.99 * b.w) {
        return LineFragment(vec4f(2.0, 2.0, 0.0, 1.0), vec4f(0.0));
    }
    let start = ahead(a, b);
    let end = ahead(b, a);
    let along = (end.xy / end.w - start.xy / start.w) * frame.viewport;
    let across = vec2f(-along.y, along.x) / max(length(along), 1e-6) * line.look.x * frame.pixel_scale / frame.viewport;
    let clip = pulled(select(start, end, corner >= 2u));
    let offset = across * select(-clip.w, clip.w, (corner & 1u) == 1u);
    return LineFragment(vec4f(clip.xy + offset, clip.zw), premultiplied(line.colour.rgb, line.colour.a * opacity));
}

@vertex
fn line_in_front(line: Line, @builtin(vertex_index) corner: u32) -> LineFragment {
    return line_corner(line, corner, 1.0);
}

@vertex
fn line_behind(line: Line, @builtin(vertex_index) corner: u32) -> LineFragment {
    return line_corner(line, corner, line.look.y);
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
fn face(@location(0) position: vec3f, @location(1) colour: vec4f, @location(2) edges: vec4f) -> FaceFragment {
    return FaceFragment(pulled(frame.clip_from_world * vec4f(position, 1.0)), colour, edges);
}

// `colours::COLLISION_BACK`.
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
