// What all of racview's shaders share. Every colour here is gamma-encoded, as on the console.

#define_import_path racview::common

#import bevy_render::view::View

// `Frame` of stage/render/frame.rs.
struct Frame {
    shading: u32,
    switches: u32,
    // Pixels in one point of a line's width.
    pixel_scale: f32,
    time: f32,
    fog: Fog,
    // The row of the moby that plays a sequence of its own, and where its pose starts.
    solo: vec4u,
    mark_colours: array<vec4f, 8>,
}

struct Fog {
    colour: vec4f,
    // The share of the colour that is kept: at depth 0, per unit of depth, at least, at most.
    ramp: vec4f,
}

// `Frame::switches`.
const LIT = 1u;
const GLOWING = 2u;
const FOGGY = 4u;
const MORPHING = 8u;

const TAU: f32 = 6.2831853;

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(2) var textures: texture_2d_array<f32>;
@group(1) @binding(3) var other_textures: texture_2d_array<f32>;
@group(1) @binding(4) var texture_sampler: sampler;

// `Vertex` of stage/render/mesh.rs. What its words hold is up to each shader.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) words: vec4u,
    @location(2) more_words: vec2u,
}

fn forward() -> vec3f {
    return -view.world_from_view[2].xyz;
}

fn is_orthographic() -> bool {
    return view.clip_from_view[3].w == 1.0;
}

fn depth_of(world: vec3f) -> f32 {
    return dot(world - view.world_position, forward());
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-20));
}

// Puts a layer just in front of the surface that it lies on.
fn pulled(clip: vec4f) -> vec4f {
    let depth = select(clip.z * 1.002, clip.z + 0.05 * view.clip_from_view[2].z, is_orthographic());
    return vec4f(clip.xy, depth, clip.w);
}

fn fogged(colour: vec3f, depth: f32, fog: Fog) -> vec3f {
    return mix(fog.colour.rgb, colour, max(min(fog.ramp.x + fog.ramp.y * depth, fog.ramp.w), fog.ramp.z));
}

// Four bytes in which 128 is 1.0.
fn stored_colour(packed: u32) -> vec4f {
    return unpack4x8unorm(packed) * (255.0 / 128.0);
}

// Every pass blends premultiplied colour, so that adding to the frame needs no pipeline of its own.
fn premultiplied(colour: vec3f, opacity: f32) -> vec4f {
    return vec4f(colour * opacity, opacity);
}
