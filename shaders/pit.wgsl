// A pit of lava: an opaque grid that waves run across.

#import racview::common::{TAU, Vertex, depth_of, fogged, frame, stored_colour, texture_sampler, textures}
#import racview::liquid::{Point, lit, point_at}

struct Pit {
    // The waves' phase, in turns.
    per_cell: vec2f,
    per_second: f32,
    wave_height: f32,
    // Of the texture, for each cell.
    repeats: f32,
}

@group(1) @binding(1) var<uniform> pit: Pit;

// A vertex's uv is its column and row, and its alpha is 0 if it lies still.
@vertex
fn vertex(vertex: Vertex) -> Point {
    let phase = dot(pit.per_cell, bitcast<vec2f>(vertex.words.xy)) + fract(pit.per_second * frame.time);
    let wave = pit.wave_height * stored_colour(vertex.words.z).a * sin(TAU * fract(phase));
    return point_at(vertex, vertex.position + vec3f(0.0, 0.0, wave));
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let texel = textureSample(textures, texture_sampler, pit.repeats * in.uv, 0).rgb;
    return vec4f(fogged(lit(texel, in.colour.rgb), depth_of(in.world), frame.fog), 1.0);
}
