// A stream: two layers that flow along a strip.

#import racview::common::{Vertex, depth_of, fogged, frame, other_textures, texture_sampler, textures}
#import racview::liquid::{Point, lit, mixed, point_at}

struct Stream {
    // Each layer's, in repeats a second.
    flows: vec4f,
    opacities: vec2f,
}

@group(1) @binding(1) var<uniform> stream: Stream;

@vertex
fn vertex(vertex: Vertex) -> Point {
    return point_at(vertex, vertex.position);
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let moved = fract(stream.flows * frame.time);
    let first = textureSample(textures, texture_sampler, in.uv + moved.xy, 0).rgb;
    let second = textureSample(other_textures, texture_sampler, in.uv + moved.zw, 0).rgb;
    let depth = depth_of(in.world);
    let under = mixed(vec4f(0.0), fogged(lit(first, in.colour.rgb), depth, frame.fog), stream.opacities.x);
    return mixed(under, fogged(lit(second, in.colour.rgb), depth, frame.fog), stream.opacities.y);
}
