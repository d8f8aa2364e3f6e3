// The tint that the whole picture is mixed with under water.

#import racview::common::{Vertex, premultiplied}

@group(1) @binding(1) var<uniform> tint: vec4f;

// A vertex is a corner of the picture.
@vertex
fn vertex(vertex: Vertex) -> @builtin(position) vec4f {
    return vec4f(vertex.position.xy, 0.5, 1.0);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return premultiplied(tint.rgb, tint.a);
}
