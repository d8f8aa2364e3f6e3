// Water along a path: a flat colour, and two layers that each sample the texture for colour and again for alpha.

#import racview::common::{Vertex, depth_of, fogged, frame, texture_sampler, textures}
#import racview::liquid::{Point, added, lit, mixed, point_at}

struct Water {
    base_colour: vec4f,
    layer_colour: vec4f,
    drift: vec2f,
    speed: f32,
    layers: f32,
}

@group(1) @binding(1) var<uniform> water: Water;

@vertex
fn vertex(vertex: Vertex) -> Point {
    return point_at(vertex, vertex.position);
}

fn sample(in: Point, scale: f32, direction: vec2f) -> vec4f {
    return textureSample(textures, texture_sampler, scale * in.uv + fract((direction * water.speed + water.drift) * frame.time), 0);
}

fn layer(in: Point, number: f32, colour: vec4f, alpha: vec4f) -> vec4f {
    let seen = fogged(lit(colour.rgb, water.layer_colour.rgb), depth_of(in.world), frame.fog);
    return vec4f(seen, select(0.0, alpha.a * water.layer_colour.a * in.colour.a, number < water.layers));
}

fn first_layer(in: Point) -> vec4f {
    return layer(in, 0.0, sample(in, 5.0, vec2f(-0.01, 0.05)), sample(in, 4.0, vec2f(-0.01, -0.05)));
}

fn second_layer(in: Point) -> vec4f {
    return layer(in, 1.0, sample(in, 3.0, vec2f(0.01, -0.0175)), sample(in, 2.0, vec2f(0.01, 0.0175)));
}

fn base_layer(in: Point) -> vec4f {
    let seen = fogged(lit(vec3f(1.0), water.base_colour.rgb), depth_of(in.world), frame.fog);
    return mixed(vec4f(0.0), seen, water.base_colour.a * in.colour.a);
}

@fragment
fn whole(in: Point) -> @location(0) vec4f {
    let first = first_layer(in);
    let second = second_layer(in);
    return added(added(base_layer(in), first.rgb, first.a), second.rgb, second.a);
}

// An inverted layer gives frame × (1 + a) − colour × a. No one blend does that, so the base is drawn alone, then a
// colour is taken away, and then what is left is brightened.
@fragment
fn base(in: Point) -> @location(0) vec4f {
    return base_layer(in);
}

@fragment
fn taken_away(in: Point) -> @location(0) vec4f {
    let first = first_layer(in);
    let second = second_layer(in);
    return vec4f((first.rgb * first.a + second.rgb * second.a / (1.0 + second.a)) / (1.0 + first.a), 0.0);
}

@fragment
fn brightening(in: Point) -> @location(0) vec4f {
    return vec4f(vec3f((1.0 + first_layer(in).a) * (1.0 + second_layer(in).a) - 1.0), 0.0);
}
