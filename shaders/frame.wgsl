// What every shader knows about the frame. All colours here are gamma-encoded, as on the console.

struct Frame {
    clip_from_world: mat4x4f,
    eye: vec3f,
    shading: u32,
    forward: vec3f,
    switches: u32,
    right: vec3f,
    // Pixels in one point of a line's width.
    pixel_scale: f32,
    fog_colour: vec4f,
    // The share of the colour that is kept: at depth 0, per unit of depth, at least, at most.
    fog: vec4f,
    viewport: vec2f,
    // The scale and the offset of depth that put a layer just in front of the surface that it lies on.
    pull: vec2f,
    clip_from_direction: mat4x4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;

fn pulled(clip: vec4f) -> vec4f {
    return vec4f(clip.xy, clip.z * frame.pull.x + clip.w * frame.pull.y, clip.w);
}

// Every pass blends premultiplied colour, so that adding to the frame needs no pipeline of its own.
fn premultiplied(colour: vec3f, opacity: f32) -> vec4f {
    return vec4f(colour * opacity, opacity);
}
