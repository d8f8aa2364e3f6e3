// The games' pixel formula: vertex colour times texel, clamped, then fog, then blending.

// The lit palettes of all scenery, where 128 is 1.0.
@group(0) @binding(1) var<storage, read> colours: array<u32>;
// This frame's moby lights, five rows each, and joints, three rows each.
@group(0) @binding(2) var<storage, read> rows: array<vec4f>;
@group(1) @binding(0) var textures: texture_2d_array<f32>;
@group(1) @binding(1) var texture_sampler: sampler;

// `Shading`, in its order.
const GAME = 0u;
const WIREFRAME = 1u;
const LIGHTING_ONLY = 2u;
const UNLIT = 3u;
const NORMALS = 4u;

// `Frame::switches`.
const LIT = 1u;
const GLOWING = 2u;

// A vertex's material: the texture's layer in the low byte, the strength of an added material in the next, then these.
const IGNORES_ALPHA = 0x10000u;
const ADDS = 0x20000u;
const GLOWS = 0x40000u;
const REFLECTS = 0x80000u;

const NO_JOINTS = 0xFFFFFFFFu;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) normal: vec4f,
    @location(3) light: vec4u,
    @location(4) material: u32,
}

struct Skin {
    @location(5) joints: vec4u,
    @location(6) weights: vec4u,
}

struct Instance {
    // Rows of the true matrix, which can shear and mirror.
    @location(7) x: vec4f,
    @location(8) y: vec4f,
    @location(9) z: vec4f,
    // Where its palette or its lights start, and its joints.
    @location(10) offsets: vec2u,
    @location(11) tint: vec4f,
    // Opacity, the alpha from which depth is written, and the strength of reflections.
    @location(12) fade: vec4f,
}

struct Fragment {
    @builtin(position) @invariant clip: vec4f,
    // Texture coordinates, and depth along the view axis.
    @location(0) uv_depth: vec3f,
    @location(1) colour: vec4f,
    @location(2) @interpolate(flat) material: u32,
    @location(3) @interpolate(flat) tint: vec4f,
    @location(4) @interpolate(flat) reference: f32,
}

fn place(instance: Instance, position: vec3f) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-20));
}

fn turn(instance: Instance, normal: vec3f) -> vec3f {
    return unit(normal * mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz));
}

fn stored_colour(packed: u32) -> vec3f {
    return unpack4x8unorm(packed).rgb * (255.0 / 128.0);
}

// A light that shows shape from any side, for surfaces without their own colours.
fn facing(normal: vec3f) -> f32 {
    return 0.4 + 0.6 * abs(dot(normal, unit(vec3f(0.3, -0.4, 0.8) - 0.6 * frame.forward)));
}

fn finish(vertex: Vertex, instance: Instance, world: vec3f, normal: vec3f, lit: vec3f) -> Fragment {
    var colour = select(vec3f(1.0), lit, (frame.switches & LIT) != 0u);
    var tint = instance.tint;
    if frame.shading == NORMALS {
        colour = normal * 0.5 + 0.5;
    } else if frame.shading > NORMALS {
        colour = tint.rgb * facing(normal);
        tint.a = 0.0;
    } else if frame.shading == WIREFRAME {
        colour = vec3f(0.16 * facing(normal));
    }
    var out: Fragment;
    out.clip = frame.clip_from_world * vec4f(world, 1.0);
    out.uv_depth = vec3f(vertex.uv, dot(world - frame.eye, frame.forward));
    out.colour = vec4f(colour, instance.fade.x);
    out.material = vertex.material;
    out.tint = tint;
    out.reference = instance.fade.y;
    return out;
}

@vertex
fn scenery(vertex: Vertex, instance: Instance) -> Fragment {
    let at = vertex.light + instance.offsets.x;
    var lit = (stored_colour(colours[at.x]) + stored_colour(colours[at.y]) + stored_colour(colours[at.z]) + stored_colour(colours[at.w])) / 4.0;
    if (vertex.material & GLOWS) != 0u && (frame.switches & GLOWING) == 0u {
        lit = vec3f(0.5);
    }
    return finish(vertex, instance, place(instance, vertex.position), turn(instance, vertex.normal.xyz), lit);
}

// One directional light. A face turned away from it gains a share too.
fn light(normal: vec3f, colour: vec4f, direction: vec4f) -> vec3f {
    let share = -dot(normal, direction.xyz);
    return floor(128.0 * colour.rgb * max(share, share * colour.a));
}

fn skinned(vertex: Vertex, skin: Skin, instance: Instance) -> array<vec3f, 2> {
    var position = vertex.position;
    var normal = vertex.normal.xyz;
    if instance.offsets.y != NO_JOINTS {
        let at = instance.offsets.y + 3u * skin.joints;
        let weights = vec4f(skin.weights) / 256.0;
        let blend = mat3x4f(rows[at.x], rows[at.x + 1u], rows[at.x + 2u]) * weights.x
            + mat3x4f(rows[at.y], rows[at.y + 1u], rows[at.y + 2u]) * weights.y
            + mat3x4f(rows[at.z], rows[at.z + 1u], rows[at.z + 2u]) * weights.z;
        position = vec4f(position, 1.0) * blend;
        normal = vec4f(normal, 0.0) * blend;
    }
    return array(place(instance, position), turn(instance, normal));
}

@vertex
fn moby(vertex: Vertex, skin: Skin, instance: Instance) -> Fragment {
    let posed = skinned(vertex, skin, instance);
    let normal = posed[1];
    let at = instance.offsets.x;
    let ambient = rows[at];
    let sum = ambient.rgb + light(normal, rows[at + 1u], rows[at + 2u]) + light(normal, rows[at + 3u], rows[at + 4u]);
    var lit = clamp(sum, vec3f(0.0), vec3f(255.0)) / 128.0;
    if (vertex.material & GLOWS) != 0u && (frame.switches & GLOWING) != 0u {
        lit = stored_colour(u32(ambient.a));
    }
    var out = finish(vertex, instance, posed[0], normal, lit);
    if (vertex.material & REFLECTS) != 0u {
        let seen = vec2f(dot(normal, frame.right), dot(normal, cross(frame.forward, frame.right)));
        out.uv_depth = vec3f(seen * 0.5 + 0.5, out.uv_depth.z);
        out.colour.a *= instance.fade.z;
        out.clip = pulled(out.clip);
    }
    return out;
}

// The sideways axis is not made unit length again, so the picture narrows when seen from above, as in the game.
@vertex
fn billboard(vertex: Vertex, instance: Instance) -> Fragment {
    let axes = transpose(mat3x4f(instance.x, instance.y, instance.z));
    let away = unit(axes[3] - frame.eye);
    let width = vertex.position.x * (length(axes[0]) + length(axes[1])) / 2.0;
    let world = axes[3] + width * vec3f(away.y, -away.x, 0.0) + vec3f(0.0, 0.0, vertex.position.z * length(axes[2]));
    return finish(vertex, instance, world, -away, stored_colour(instance.offsets.x));
}

// At the far plane, so it fills only what the opaque world has left.
@vertex
fn sky(vertex: Vertex, instance: Instance) -> Fragment {
    let clip = frame.clip_from_direction * vec4f(unit(place(instance, vertex.position)) * max(length(vertex.position), 1.0), 0.0);
    var out: Fragment;
    out.clip = vec4f(clip.xy, 0.0, clip.w);
    out.uv_depth = vec3f(vertex.uv, 0.0);
    out.colour = vec4f(vertex.light) / vec4f(255.0, 255.0, 255.0, 128.0);
    out.material = vertex.material;
    return out;
}

// Ghosts, highlights and wires: the instance's tint, shaded by which way the surface faces.
fn tinted(vertex: Vertex, instance: Instance, world: vec3f, normal: vec3f) -> Fragment {
    var out = finish(vertex, instance, world, normal, vec3f(1.0));
    out.clip = pulled(out.clip);
    out.colour = vec4f(instance.tint.rgb * facing(normal), instance.tint.a);
    return out;
}

@vertex
fn scenery_tinted(vertex: Vertex, instance: Instance) -> Fragment {
    return tinted(vertex, instance, place(instance, vertex.position), turn(instance, vertex.normal.xyz));
}

@vertex
fn moby_tinted(vertex: Vertex, skin: Skin, instance: Instance) -> Fragment {
    let posed = skinned(vertex, skin, instance);
    return tinted(vertex, instance, posed[0], posed[1]);
}

fn texel(in: Fragment) -> vec4f {
    let sampled = textureSample(textures, texture_sampler, in.uv_depth.xy, in.material & 0xFFu);
    return vec4f(sampled.rgb, select(sampled.a, 1.0, (in.material & IGNORES_ALPHA) != 0u));
}

// A tint that keeps the light and dark of what it covers.
fn dyed(colour: vec3f, tint: vec3f) -> vec3f {
    return min(tint * (0.55 + 0.9 * dot(colour, vec3f(0.3, 0.59, 0.11))), vec3f(1.0));
}

fn shade(in: Fragment) -> vec4f {
    let sampled = texel(in);
    let is_textured = frame.shading == GAME || frame.shading == UNLIT;
    let plain = select(1.0, 128.0 / 255.0, frame.shading == LIGHTING_ONLY);
    let lit = min(select(vec3f(plain), sampled.rgb, is_textured) * in.colour.rgb, vec3f(1.0));
    let kept = max(min(frame.fog.x + frame.fog.y * in.uv_depth.z, frame.fog.w), frame.fog.z);
    return vec4f(mix(mix(frame.fog_colour.rgb, lit, kept), dyed(lit, in.tint.rgb), in.tint.a), min(sampled.a * in.colour.a, 1.0));
}

fn blended(colour: vec4f, material: u32) -> vec4f {
    let strength = f32((material >> 8u) & 0xFFu) / 128.0;
    return select(premultiplied(colour.rgb, colour.a), vec4f(colour.rgb * colour.a * strength, 0.0), (material & ADDS) != 0u);
}

@fragment
fn opaque(in: Fragment) -> @location(0) vec4f {
    return vec4f(shade(in).rgb, 1.0);
}

// The console's alpha test discards nothing: it only decides whether depth is written. That takes two passes here.
@fragment
fn solid(in: Fragment) -> @location(0) vec4f {
    let colour = shade(in);
    if colour.a < in.reference {
        discard;
    }
    return premultiplied(colour.rgb, colour.a);
}

@fragment
fn faint(in: Fragment) -> @location(0) vec4f {
    let colour = shade(in);
    let has_solid_pass = (in.material & (ADDS | REFLECTS)) == 0u;
    return select(blended(colour, in.material), vec4f(0.0), has_solid_pass && colour.a >= in.reference);
}

@fragment
fn sky_shell(in: Fragment) -> @location(0) vec4f {
    return blended(min(texel(in) * in.colour, vec4f(1.0)), in.material);
}

@fragment
fn ghost(in: Fragment) -> @location(0) vec4f {
    let sampled = texel(in);
    return premultiplied(dyed(sampled.rgb, in.colour.rgb), in.colour.a * min(2.0 * sampled.a, 1.0));
}

@fragment
fn ghost_depth(in: Fragment) -> @location(0) vec4f {
    if texel(in).a < 0.25 {
        discard;
    }
    return vec4f(0.0);
}

@fragment
fn wire(in: Fragment) -> @location(0) vec4f {
    return premultiplied(in.colour.rgb, in.colour.a);
}
