// The games' pixel formula: vertex colour times texel, clamped, then fog, then blending.

#import racview::common::{
    GLOWING, LIT, MORPHING, TAU, Vertex, depth_of, fogged, forward, frame, other_textures, premultiplied, pulled,
    stored_colour, texture_sampler, textures, unit, view
}

// `Row` of stage/loader/tables.rs.
struct Row {
    // Where its palette starts in `colours`, or its lights in `lights`.
    lighting: u32,
    // Where its class's pose, or its glow colour, is in `poses`.
    animation: u32,
    glow_entry: u32,
    // The alphas from which it writes depth: when whole, and while it fades.
    references: u32,
    // By kind, class and chunk; then a billboard's.
    flat_colours: vec4u,
    // The highest detail slides from the first depth to the second, and the middle detail from there to the third.
    morph_depths: vec3f,
    // Where its model's entries start in `lights`.
    morphs: u32,
}

// The lit palettes of all scenery.
@group(1) @binding(5) var<storage, read> colours: array<u32>;
@group(1) @binding(6) var<storage, read> rows: array<Row>;
// The entries of stage/loader/morphs.rs, and then five for each moby.
@group(1) @binding(7) var<storage, read> lights: array<vec4f>;
// A pose is one entry that says whether it is in use, then three for each joint.
@group(1) @binding(8) var<storage, read> poses: array<vec4f>;

// `shading_code` of stage/render/frame.rs. The last three choose one of a row's flat colours.
const GAME = 0u;
const WIREFRAME = 1u;
const LIGHTING_ONLY = 2u;
const UNLIT = 3u;
const NORMALS = 4u;
const BY_KIND = 5u;

// A vertex's material: the texture's layer in the low byte, the strength of an added material in the next, then
// these, and in the high byte the layer of the texture that masks a sheen.
const IGNORES_ALPHA = 0x10000u;
const ADDS = 0x20000u;
const GLOWS = 0x40000u;
const REFLECTS = 0x80000u;
const IS_MASKED = 0x100000u;

const NONE = 0xFFFFFFFFu;

// `Instance` of stage/render/draw_list.rs: the rows of an entity's matrix, and its tag.
struct Entity {
    @location(3) x: vec4f,
    @location(4) y: vec4f,
    @location(5) z: vec4f,
    @location(6) tag: u32,
}

// An entity with its tag unpacked.
struct Instance {
    // Rows of the true matrix, which can shear and mirror.
    matrix: mat3x4f,
    row: u32,
    opacity: f32,
    // 0 is none.
    mark: u32,
}

struct Placed {
    position: vec3f,
    normal: vec3f,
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

fn instance_of(entity: Entity) -> Instance {
    let tag = entity.tag;
    return Instance(mat3x4f(entity.x, entity.y, entity.z), tag >> 12u, f32((tag >> 4u) & 0xFFu) / 255.0, tag & 0xFu);
}

fn in_world(instance: Instance, position: vec3f, normal: vec3f) -> Placed {
    return Placed(vec4f(position, 1.0) * instance.matrix, unit(vec4f(normal, 0.0) * instance.matrix));
}

fn rigid(vertex: Vertex, instance: Instance, position: vec3f) -> Placed {
    return in_world(instance, position, unpack4x8snorm(vertex.words.z).xyz);
}

fn joint(at: u32) -> mat3x4f {
    return mat3x4f(poses[at], poses[at + 1u], poses[at + 2u]);
}

fn skinned(vertex: Vertex, instance: Instance) -> Placed {
    var position = vertex.position;
    var normal = unpack4x8snorm(vertex.words.z).xyz;
    let pose = select(rows[instance.row].animation, frame.solo.y, instance.row == frame.solo.x);
    if pose != NONE && poses[pose].x != 0.0 {
        let at = pose + 1u + 3u * ((vec3u(vertex.more_words.x) >> vec3u(0u, 8u, 16u)) & vec3u(0xFFu));
        let weights = vec3f((vec3u(vertex.more_words.y) >> vec3u(0u, 10u, 20u)) & vec3u(0x3FFu)) / 256.0;
        let blend = joint(at.x) * weights.x + joint(at.y) * weights.y + joint(at.z) * weights.z;
        position = vec4f(position, 1.0) * blend;
        normal = vec4f(normal, 0.0) * blend;
    }
    return in_world(instance, position, normal);
}

// The four 16-bit numbers of a vertex of a sheen or of the sky.
fn light_words(vertex: Vertex) -> vec4u {
    return (vertex.more_words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xFFFFu);
}

// A light that shows shape from any side, for surfaces without their own colours.
fn facing(normal: vec3f) -> f32 {
    return 0.4 + 0.6 * abs(dot(normal, unit(vec3f(0.3, -0.4, 0.8) - 0.6 * forward())));
}

fn finish(vertex: Vertex, instance: Instance, placed: Placed, lit: vec3f) -> Fragment {
    var out: Fragment;
    var colour = select(vec3f(1.0), lit, (frame.switches & LIT) != 0u);
    if instance.mark != 0u && frame.shading < BY_KIND {
        out.tint = vec4f(frame.mark_colours[instance.mark].rgb, 130.0 / 255.0);
    }
    if frame.shading == NORMALS {
        colour = placed.normal * 0.5 + 0.5;
    } else if frame.shading >= BY_KIND {
        colour = unpack4x8unorm(rows[instance.row].flat_colours[frame.shading - BY_KIND]).rgb * facing(placed.normal);
    } else if frame.shading == WIREFRAME {
        colour = vec3f(0.16 * facing(placed.normal));
    }
    let references = unpack4x8unorm(rows[instance.row].references);
    out.clip = view.clip_from_world * vec4f(placed.position, 1.0);
    out.uv_depth = vec3f(bitcast<vec2f>(vertex.words.xy), depth_of(placed.position));
    out.colour = vec4f(colour, instance.opacity);
    out.material = vertex.words.w;
    out.reference = select(references.x, references.y, instance.opacity < 1.0);
    return out;
}

// A vertex of scenery in its model's space, with its lit colour.
struct Corner {
    position: vec3f,
    colour: vec3f,
}

// The three bytes that ride in the last part of an entry of the morph table.
fn bytes_in(entry: vec4f) -> vec3u {
    return (vec3u(u32(entry.w)) >> vec3u(0u, 8u, 16u)) & vec3u(0xFFu);
}

fn palette_colour(row: Row, entry: u32) -> vec3f {
    return stored_colour(colours[row.lighting + entry]).rgb;
}

// How far the vertices that a level of detail adds have slid at a depth, from 0 to 1.
fn slide(row: Row, lod: u32, depth: f32) -> f32 {
    let range = select(row.morph_depths.yz, row.morph_depths.xy, lod == 0u);
    return select(0.0, saturate((depth - range.x) / (range.y - range.x)), range.y > range.x);
}

fn stored_terrain(row: Row, position: u32) -> Corner {
    return Corner(lights[row.morphs + 1u + position].xyz, palette_colour(row, position));
}

fn towards_parents(row: Row, lod: u32, own: Corner, first: Corner, second: Corner) -> Corner {
    let share = slide(row, lod, depth_of(own.position));
    return Corner(
        mix(own.position, (first.position + second.position) / 2.0, share),
        mix(own.colour, (first.colour + second.colour) / 2.0, share),
    );
}

// A position of the terrain, moved if it is one that the middle detail adds.
fn middle_terrain(row: Row, position: u32) -> Corner {
    let links = bytes_in(lights[row.morphs + 1u + position]);
    let own = stored_terrain(row, position);
    if links.z != 1u {
        return own;
    }
    return towards_parents(row, 1u, own, stored_terrain(row, links.x), stored_terrain(row, links.y));
}

// At the game's detail, slides a vertex onto the surface of the next level of detail as the switch to it nears.
fn morphed(vertex: Vertex, instance: Instance, colour: vec3f) -> Corner {
    let entry = vertex.more_words.y >> 10u;
    if entry == 0u || (frame.switches & MORPHING) == 0u {
        return Corner(vertex.position, colour);
    }
    let row = rows[instance.row];
    let centre = lights[row.morphs];
    let links = bytes_in(lights[row.morphs + entry]);
    let is_terrain = centre.w != 0.0;
    if is_terrain {
        let own = middle_terrain(row, entry - 1u);
        if links.z == 1u {
            return own;
        }
        return towards_parents(row, 0u, own, middle_terrain(row, links.x), middle_terrain(row, links.y));
    }
    let share = slide(row, links.z, depth_of(vec4f(centre.xyz, 1.0) * instance.matrix));
    var slid = Corner(vertex.position + share * lights[row.morphs + entry].xyz, colour);
    if links.x != 0xFFu {
        slid.colour = mix(colour, (palette_colour(row, links.x) + palette_colour(row, links.y)) / 2.0, share);
    }
    return slid;
}

// A vertex of scenery holds four palette entries of ten bits each, and then its entry in the morph table.
fn scenery_colour(vertex: Vertex, instance: Instance) -> vec3f {
    let entries = (vertex.more_words.xxxy >> vec4u(0u, 10u, 20u, 0u)) & vec4u(0x3FFu);
    let at = entries + rows[instance.row].lighting;
    var sum = stored_colour(colours[at.x]) + stored_colour(colours[at.y]) + stored_colour(colours[at.z]) + stored_colour(colours[at.w]);
    let pulse = rows[instance.row].animation;
    if pulse != NONE {
        let glow_entry = rows[instance.row].glow_entry;
        let uses = dot(vec4f(entries == vec4u(glow_entry)), vec4f(1.0));
        sum += uses * (poses[pulse] - stored_colour(colours[rows[instance.row].lighting + glow_entry]));
    }
    let is_dimmed = (vertex.words.w & GLOWS) != 0u && (frame.switches & GLOWING) == 0u;
    return select(sum.rgb / 4.0, vec3f(0.5), is_dimmed);
}

// It leaves morphing out, since a software renderer pays for both sides of every branch.
@vertex
fn scenery(vertex: Vertex, entity: Entity) -> Fragment {
    let instance = instance_of(entity);
    return finish(vertex, instance, rigid(vertex, instance, vertex.position), scenery_colour(vertex, instance));
}

@vertex
fn scenery_morphed(vertex: Vertex, entity: Entity) -> Fragment {
    let instance = instance_of(entity);
    let corner = morphed(vertex, instance, scenery_colour(vertex, instance));
    return finish(vertex, instance, rigid(vertex, instance, corner.position), corner.colour);
}

// One directional light. A face turned away from it gains a share too.
fn light(normal: vec3f, colour: vec4f, direction: vec4f) -> vec3f {
    let share = -dot(normal, direction.xyz);
    return floor(128.0 * colour.rgb * max(share, share * colour.a));
}

fn sphere_map(normal: vec3f) -> vec2f {
    return vec2f(dot(normal, view.world_from_view[0].xyz), -dot(normal, view.world_from_view[1].xyz)) * 0.5 + 0.5;
}

@vertex
fn moby(vertex: Vertex, entity: Entity) -> Fragment {
    let instance = instance_of(entity);
    let placed = skinned(vertex, instance);
    let at = rows[instance.row].lighting;
    let ambient = lights[at];
    let sum = ambient.rgb + light(placed.normal, lights[at + 1u], lights[at + 2u]) + light(placed.normal, lights[at + 3u], lights[at + 4u]);
    var lit = clamp(sum, vec3f(0.0), vec3f(255.0)) / 128.0;
    if (vertex.words.w & GLOWS) != 0u && (frame.switches & GLOWING) != 0u {
        lit = stored_colour(u32(ambient.a)).rgb;
    }
    var out = finish(vertex, instance, placed, lit);
    if (vertex.words.w & REFLECTS) != 0u {
        out.uv_depth = vec3f(sphere_map(placed.normal), out.uv_depth.z);
        out.clip = pulled(out.clip);
    }
    return out;
}

// The mask's coordinates ride in the colour, and the sheen's own tint in the tint.
@vertex
fn sheen(vertex: Vertex, entity: Entity) -> Fragment {
    let instance = instance_of(entity);
    let placed = rigid(vertex, instance, vertex.position);
    var out = finish(vertex, instance, placed, vec3f(1.0));
    out.colour = vec4f(out.uv_depth.xy, 0.0, instance.opacity);
    out.uv_depth = vec3f(sphere_map(placed.normal), out.uv_depth.z);
    out.tint = vec4f(light_words(vertex)) / 128.0;
    out.clip = pulled(out.clip);
    return out;
}

// The sideways axis is not made unit length again, so the picture narrows when seen from above, as in the game.
@vertex
fn billboard(vertex: Vertex, entity: Entity) -> Fragment {
    let instance = instance_of(entity);
    let axes = transpose(instance.matrix);
    let away = unit(axes[3] - view.world_position);
    let width = vertex.position.x * (length(axes[0]) + length(axes[1])) / 2.0;
    let world = axes[3] + width * vec3f(away.y, -away.x, 0.0) + vec3f(0.0, 0.0, vertex.position.z * length(axes[2]));
    var out = finish(vertex, instance, Placed(world, -away), stored_colour(rows[instance.row].flat_colours.w).rgb);
    out.reference = select(191.0 / 255.0, 1.0, instance.opacity < 1.0);
    return out;
}

// At the far plane, so it fills only what the opaque world has left.
@vertex
fn sky(vertex: Vertex, entity: Entity) -> Fragment {
    let direction = unit(vec4f(vertex.position, 0.0) * instance_of(entity).matrix);
    let clip = view.clip_from_world * vec4f(direction * max(length(vertex.position), 1.0), 0.0);
    var out: Fragment;
    out.clip = vec4f(clip.xy, 0.0, clip.w);
    out.uv_depth = vec3f(bitcast<vec2f>(vertex.words.xy), 0.0);
    out.colour = vec4f(light_words(vertex)) / vec4f(255.0, 255.0, 255.0, 128.0);
    out.material = vertex.words.w;
    return out;
}

// Ghosts, highlights and wires: the mark's colour, or with none the kind's, shaded by which way the surface faces.
fn tinted(vertex: Vertex, instance: Instance, placed: Placed) -> Fragment {
    var out = finish(vertex, instance, placed, vec3f(1.0));
    let colour = select(frame.mark_colours[instance.mark], unpack4x8unorm(rows[instance.row].flat_colours.x), instance.mark == 0u);
    out.clip = pulled(out.clip);
    out.colour = vec4f(colour.rgb * facing(placed.normal), instance.opacity);
    return out;
}

@vertex
fn scenery_tinted(vertex: Vertex, entity: Entity) -> Fragment {
    let instance = instance_of(entity);
    return tinted(vertex, instance, rigid(vertex, instance, morphed(vertex, instance, vec3f(1.0)).position));
}

@vertex
fn moby_tinted(vertex: Vertex, entity: Entity) -> Fragment {
    let instance = instance_of(entity);
    return tinted(vertex, instance, skinned(vertex, instance));
}

// `colours::RIM`.
const RIM = vec3f(16.0, 18.0, 24.0) / 255.0;

// An outline is copies of the mesh, shifted each way in front of everything, around a silhouette that is nearer still.
// The opacity holds the direction, from 1 to 8, or 255 for the silhouette. A copy with no mark is of the dark rim.
fn outlined(vertex: Vertex, instance: Instance, placed: Placed) -> Fragment {
    var out = finish(vertex, instance, placed, vec3f(1.0));
    let is_rim = instance.mark == 0u;
    let is_silhouette = instance.opacity == 1.0;
    let angle = instance.opacity * 255.0 * TAU / 8.0;
    let points = select(select(2.0, 3.2, is_rim), 0.0, is_silhouette);
    let shift = vec2f(cos(angle), sin(angle)) * points * frame.pixel_scale * 2.0 / view.viewport.zw;
    out.clip = vec4f(out.clip.xy + shift * out.clip.w, select(0.9999, 0.99999, is_silhouette) * out.clip.w, out.clip.w);
    out.colour = vec4f(select(frame.mark_colours[instance.mark].rgb, RIM, is_rim), 1.0);
    return out;
}

@vertex
fn scenery_outline(vertex: Vertex, entity: Entity) -> Fragment {
    let instance = instance_of(entity);
    return outlined(vertex, instance, rigid(vertex, instance, morphed(vertex, instance, vec3f(1.0)).position));
}

@vertex
fn moby_outline(vertex: Vertex, entity: Entity) -> Fragment {
    let instance = instance_of(entity);
    return outlined(vertex, instance, skinned(vertex, instance));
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
    let colour = mix(fogged(lit, in.uv_depth.z, frame.fog), dyed(lit, in.tint.rgb), in.tint.a);
    return vec4f(colour, min(sampled.a * in.colour.a, 1.0));
}

fn strength(material: u32) -> f32 {
    return f32((material >> 8u) & 0xFFu) / 128.0;
}

fn blended(colour: vec4f, material: u32) -> vec4f {
    let added = vec4f(colour.rgb * colour.a * strength(material), 0.0);
    return select(premultiplied(colour.rgb, colour.a), added, (material & ADDS) != 0u);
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

// A moby whose mode adds all of it to the picture.
@fragment
fn added(in: Fragment) -> @location(0) vec4f {
    let colour = shade(in);
    return vec4f(colour.rgb * colour.a, 0.0);
}

// It fades with the fog, rather than add the fog's colour a second time.
@fragment
fn sheen_colour(in: Fragment) -> @location(0) vec4f {
    let mask = textureSample(other_textures, texture_sampler, in.colour.xy, in.material >> 24u).a;
    let colour = min(texel(in).rgb * in.tint.rgb, vec3f(1.0));
    let seen = fogged(colour, in.uv_depth.z, frame.fog) - fogged(vec3f(0.0), in.uv_depth.z, frame.fog);
    return vec4f(seen * in.colour.a * strength(in.material) * select(1.0, mask, (in.material & IS_MASKED) != 0u), 0.0);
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

@fragment
fn outline(in: Fragment) -> @location(0) vec4f {
    if texel(in).a < 0.25 {
        discard;
    }
    return in.colour;
}
