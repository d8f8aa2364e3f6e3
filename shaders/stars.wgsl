// RAC1's stars, which twinkle anew in every frame.

#import racview::common::{Vertex, frame, texture_sampler, textures, view}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) colour: vec4f,
}

fn scrambled(number: u32) -> u32 {
    let mixed = (number ^ (number >> 16u)) * 0x7FEB352Du;
    let again = (mixed ^ (mixed >> 15u)) * 0x846CA68Bu;
    return again ^ (again >> 16u);
}

// A vertex holds the star's centre, this corner's offset across the view, its uv, the star's number and its alpha.
@vertex
fn vertex(vertex: Vertex) -> Corner {
    let offset = bitcast<vec2f>(vertex.words.xy);
    let direction = vertex.position + offset.x * view.world_from_view[0].xyz + offset.y * view.world_from_view[1].xyz;
    let clip = view.clip_from_world * vec4f(direction, 0.0);
    let twinkle = unpack4x8unorm(scrambled(vertex.more_words.x + 1024u * u32(frame.time * 60.0))).rgb;
    let colour = vec4f(48.0 + 124.0 * twinkle, f32(vertex.more_words.y)) / 128.0;
    return Corner(vec4f(clip.xy, 0.0, clip.w), vec2f(vertex.words.zw), colour);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let colour = min(textureSample(textures, texture_sampler, in.uv, 0) * in.colour, vec4f(1.0));
    return vec4f(colour.rgb * colour.a, 0.0);
}
