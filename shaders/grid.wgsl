// RAC1's sheets of sea, lava and mud, which fade from each of their pictures to the next.

#import racview::common::{FOGGY, Fog, Vertex, depth_of, fogged, frame, texture_sampler, textures}
#import racview::liquid::{Point, bob, lit, mixed, point_at}

struct Grid {
    fog: Fog,
    opacity: f32,
    rise: f32,
    pictures_per_second: f32,
    picture_count: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> grid: Grid;

@vertex
fn vertex(vertex: Vertex) -> Point {
    return point_at(vertex, vertex.position + vec3f(0.0, 0.0, grid.rise * bob()));
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let steps = frame.time * grid.pictures_per_second;
    let pictures = vec2u(u32(steps), u32(steps) + 1u) % u32(grid.picture_count);
    let first = textureSample(textures, texture_sampler, in.uv, pictures.x).rgb;
    let second = textureSample(textures, texture_sampler, in.uv, pictures.y).rgb;
    let colour = lit(mix(first, second, fract(steps)), in.colour.rgb);
    let seen = select(colour, fogged(colour, depth_of(in.world), grid.fog), (frame.switches & FOGGY) != 0u);
    return mixed(vec4f(0.0), seen, grid.opacity);
}
