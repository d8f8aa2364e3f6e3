// A flat pool: drifting water under a sheen that follows the camera.

#import racview::common::{Vertex, depth_of, fogged, frame, other_textures, texture_sampler, textures}
#import racview::liquid::{Point, lit, mixed, point_at, sight_line}

struct Pool {
    colour: vec4f,
    water_opacity: f32,
    sheen_opacity: f32,
    // Repeats a second.
    drift: f32,
}

@group(1) @binding(1) var<uniform> pool: Pool;

@vertex
fn vertex(vertex: Vertex) -> Point {
    return point_at(vertex, vertex.position);
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let water = textureSample(textures, texture_sampler, in.world.xy / 4.0 - fract(pool.drift * frame.time), 0).rgb;
    let sheen = textureSample(other_textures, texture_sampler, 0.5 - 0.45 * sight_line(in.world).xy, 0).rgb;
    let depth = depth_of(in.world);
    let under = mixed(vec4f(0.0), fogged(lit(water, pool.colour.rgb), depth, frame.fog), pool.water_opacity);
    return mixed(under, fogged(lit(sheen, pool.colour.rgb), depth, frame.fog), pool.sheen_opacity);
}
