// RAC1's grids, lava and ice: one texture, which can flow and can fade from each of its pictures to the next.

#import racview::common::{FOGGY, Fog, Vertex, depth_of, fogged, frame, texture_sampler, textures}
#import racview::liquid::{Point, bob, lit, mixed, point_at}

struct Coating {
    fog: Fog,
    opacity: f32,
    rise: f32,
    pictures_per_second: f32,
    picture_count: f32,
    // What each second adds to v.
    flow: f32,
    has_own_fog: f32,
}

@group(1) @binding(1) var<uniform> coating: Coating;

@vertex
fn vertex(vertex: Vertex) -> Point {
    return point_at(vertex, vertex.position + vec3f(0.0, 0.0, coating.rise * bob()));
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let steps = frame.time * coating.pictures_per_second;
    let pictures = vec2u(u32(steps), u32(steps) + 1u) % u32(coating.picture_count);
    let uv = in.uv + vec2f(0.0, fract(coating.flow * frame.time));
    let first = textureSample(textures, texture_sampler, uv, pictures.x).rgb;
    let second = textureSample(textures, texture_sampler, uv, pictures.y).rgb;
    let colour = lit(mix(first, second, fract(steps)), in.colour.rgb);
    var fog = frame.fog;
    if coating.has_own_fog != 0.0 && (frame.switches & FOGGY) != 0u {
        fog = coating.fog;
    }
    return mixed(vec4f(0.0), fogged(colour, depth_of(in.world), fog), coating.opacity);
}
