// The ocean of RAC3 and RAC4. It is flat, and takes only its normal from the waves.

#import racview::common::{FOGGY, Fog, TAU, Vertex, depth_of, fogged, frame, is_orthographic, other_textures, texture_sampler, textures, unit}
#import racview::liquid::{Point, added, endless_point, lit, mixed, sight_line}

struct Ocean {
    base_colour: vec4f,
    top_colour: vec4f,
    fog: Fog,
    top_drift: vec2f,
    top_scale: f32,
    top_is_added: f32,
    height: f32,
    // Already divided by the steepest slope.
    shimmer: f32,
    // Radians for each unit in x and in y, radians a second, and the height.
    @align(16) waves: array<vec4f, 8>,
}

@group(1) @binding(1) var<uniform> ocean: Ocean;

@vertex
fn vertex(vertex: Vertex) -> Point {
    return endless_point(vertex, ocean.height);
}

// Of four waves, from the one numbered `first`.
fn slope(at: vec2f, first: u32) -> vec2f {
    let waves = transpose(mat4x4f(ocean.waves[first], ocean.waves[first + 1u], ocean.waves[first + 2u], ocean.waves[first + 3u]));
    let start = (vec4f(0.0, 1.0, 2.0, 3.0) + f32(first)) * TAU / 8.0;
    let rise = waves[3] * cos(waves[0] * at.x + waves[1] * at.y - waves[2] * frame.time + start);
    return vec2f(dot(rise, waves[0]), dot(rise, waves[1]));
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let depth = depth_of(in.world);
    let sight = sight_line(in.world);
    var rise = vec2f(0.0);
    if depth < 150.0 && !is_orthographic() {
        rise = slope(in.world.xy, 0u) * saturate((150.0 - depth) / 100.0) + slope(in.world.xy, 4u) * saturate(1.0 - depth / 50.0);
    }
    let mirrored = reflect(sight, unit(vec3f(-rise, 1.0)));
    // The mirror image is spread over the whole picture, so it needs no mipmaps.
    let base = textureSampleLevel(textures, texture_sampler, mirrored.xy / (2.0 * max(1.0 + mirrored.z, 0.01)), 0, 0.0).rgb;
    let top_uv = vec2f(-in.world.y, in.world.x) * ocean.top_scale + fract(ocean.top_drift * frame.time);
    let top = textureSample(other_textures, texture_sampler, top_uv, 0).rgb;
    let glint = max(1.0 - ocean.shimmer * dot(rise, unit(vec3f(sight.xy, 0.0)).xy), 0.0);

    var base_colour = lit(base, ocean.base_colour.rgb);
    var top_colour = lit(top, ocean.top_colour.rgb * glint);
    if (frame.switches & FOGGY) != 0u {
        base_colour = fogged(base_colour, depth, ocean.fog);
        top_colour = fogged(top_colour, depth, ocean.fog);
    }
    let under = mixed(vec4f(0.0), base_colour, ocean.base_colour.a);
    return select(mixed(under, top_colour, ocean.top_colour.a), added(under, top_colour, ocean.top_colour.a), ocean.top_is_added != 0.0);
}
