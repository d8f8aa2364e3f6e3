// A square pool: three layers of water that drift different ways, under a sheen that is added.

#import racview::common::{Vertex, depth_of, fogged, frame, other_textures, texture_sampler, textures}
#import racview::liquid::{Point, added, lit, mixed, point_at, sight_line}

struct SquarePool {
    water: vec4f,
    sheen: vec4f,
    bob: f32,
    // In radians a second.
    bob_speed: f32,
}

// In repeats a second.
const DRIFT: f32 = 0.06;
const LAYER_OPACITY: f32 = 40.0 / 128.0;

@group(1) @binding(1) var<uniform> pool: SquarePool;

// The game works out the sheen's coordinates at the corners only. They ride in the colour.
@vertex
fn vertex(vertex: Vertex) -> Point {
    var out = point_at(vertex, vertex.position + vec3f(0.0, 0.0, pool.bob * sin(pool.bob_speed * frame.time)));
    out.colour = vec4f(sight_line(out.world).xy, 0.0, 0.0);
    return out;
}

// `across` runs from 0 to 1 over the square.
fn with_layer(under: vec4f, across: vec2f, depth: f32) -> vec4f {
    let texel = textureSample(textures, texture_sampler, 2.0 * across + fract(DRIFT * frame.time), 0).rgb;
    return mixed(under, fogged(lit(texel, pool.water.rgb), depth, frame.fog), LAYER_OPACITY);
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let depth = depth_of(in.world);
    var water = with_layer(vec4f(0.0), in.uv, depth);
    water = with_layer(water, vec2f(1.0 - in.uv.x, in.uv.y), depth);
    water = with_layer(water, 1.0 - in.uv, depth);
    let sheen = textureSample(other_textures, texture_sampler, in.colour.xy, 0);
    return added(water, fogged(lit(sheen.rgb, pool.sheen.rgb), depth, frame.fog), sheen.a * pool.sheen.a);
}
