// The sea of RAC1 and RAC2. The game draws a band ahead of a camera near the water; this is an endless plane that
// looks the same from there, and whose distances grow with the camera's height.

#import racview::common::{Vertex, depth_of, fogged, frame, is_orthographic, other_textures, texture_sampler, textures, view}
#import racview::liquid::{Point, added, bob, endless_point, lit, mixed}

struct Sea {
    // With the texture's colour multiplied in.
    band_near: vec4f,
    band_far: vec4f,
    wall_top: vec4f,
    ripples_near: vec4f,
    ripples_far: vec4f,
    height: f32,
    rise: f32,
    behind: f32,
    reach: f32,
    tile_size: f32,
    // 0 if they do not fade.
    ripple_fade: f32,
    wall_drop: f32,
    has_fog: f32,
}

@group(1) @binding(1) var<uniform> sea: Sea;

@vertex
fn vertex(vertex: Vertex) -> Point {
    return endless_point(vertex, sea.height + sea.rise * bob());
}

fn seen(colour: vec3f, depth: f32) -> vec3f {
    return mix(min(colour, vec3f(1.0)), fogged(min(colour, vec3f(1.0)), depth, frame.fog), sea.has_fog);
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    // A map is coloured as the water right under a camera.
    let camera = select(view.world_position, vec3f(0.0, 0.0, in.world.z), is_orthographic());
    let offset = in.world.xy - camera.xy;
    let away = select(length(offset), 0.0, is_orthographic());
    let above = camera.z - in.world.z;
    let depth = depth_of(in.world);

    let reach = max(max(sea.reach, 1.0), 4.0 * above);
    var band = mix(sea.band_near, sea.band_far, saturate((away + sea.behind) / (reach + sea.behind)));
    if away > reach && above > sea.wall_drop {
        // Where the line of sight crosses the wall that the game stands at the band's far edge.
        band = mix(band, sea.wall_top, saturate(above * (1.0 - reach / away) / (above - sea.wall_drop)));
    }
    var colour = mixed(vec4f(0.0), seen(band.rgb, depth), band.a);

    let distance = select(length(vec3f(offset - 1.0, above)), sea.tile_size, is_orthographic());
    var ripples = mix(sea.ripples_near, sea.ripples_far, saturate(distance / max(2.0 * sea.tile_size, 3.0 * above)));
    if sea.ripple_fade > 0.0 {
        ripples *= saturate(1.0 - above / sea.ripple_fade);
    }
    let uv = ((offset - 1.0) / 2.0 + 0.4 * camera.xy) / sea.tile_size;
    let drift = fract(0.04 * frame.time);
    let first = textureSample(textures, texture_sampler, 2.0 * uv + drift, 0);
    let second = textureSample(other_textures, texture_sampler, 3.0 * uv - vec2f(0.0, drift), 0);
    colour = added(colour, seen(lit(first.rgb, ripples.rgb), depth), first.a * ripples.a);
    return added(colour, seen(lit(second.rgb, ripples.rgb), depth), second.a * ripples.a);
}
