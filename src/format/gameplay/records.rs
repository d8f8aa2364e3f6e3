//! The records of gameplay files. Angles are radians, distances world units, and an index of -1 means none.

use crate::format::record::layout;

layout! {
    /// From RAC2 on, the chunk planes follow.
    settings, size [0x50, 0x5C, 0x5C, 0x5C] {
        /// Red, green, blue; a red of -1 is unset
        BACKGROUND: [i32; 3] = 0x00,
        /// Red, green, blue; a red of -1 is unset
        FOG_COLOUR: [i32; 3] = 0x0C,
        /// Near and far, in 1024ths of a unit along the view axis
        FOG_DISTANCES: [f32; 2] = 0x18,
        /// Near and far; 255 is no fog, 0 only fog
        FOG_INTENSITIES: [f32; 2] = 0x20,
        /// Falling below this height kills the player
        DEATH_HEIGHT: f32 = 0x28,
        /// Non-zero: gravity points to a centre
        IS_SPHERICAL: i32 = [_, 0x2C, 0x2C, 0x2C],
        /// The centre of a spherical world
        SPHERE_CENTRE: [f32; 3] = [_, 0x30, 0x30, 0x30],
        /// World units; no ship unless x is above 0
        SHIP_POSITION: [f32; 3] = [0x2C, 0x3C, 0x3C, 0x3C],
        /// Radians about Z
        SHIP_ROTATION: f32 = [0x38, 0x48, 0x48, 0x48],
        /// Index of the path that the ship flies
        SHIP_PATH: i32 = [0x3C, 0x4C, 0x4C, 0x4C],
        /// First and last cuboid of the ship's cameras
        SHIP_CAMERA_CUBOIDS: [i32; 2] = [0x40, 0x50, 0x50, 0x50],
    }
}

layout! {
    chunk_plane, size 0x20 {
        POINT: [f32; 3] = 0x00,
        /// Number of planes, in the first record
        COUNT: u32 = 0x0C,
        NORMAL: [f32; 3] = 0x10,
    }
}

layout! {
    moby, size [0x78, 0x88, 0x88, 0x70] {
        /// Bytes in this record
        RECORD_SIZE: u32 = 0x00,
        /// The mission that it belongs to; -1 none
        MISSION: i32 = 0x04,
        /// A part of that mission
        SUB_MISSION: i32 = [_, 0x08, 0x08, _],
        /// In the low two bits, 1: only before its mission is done, 2: only after, 3: both
        SPAWN_FLAGS: i32 = [0x08, 0x0C, 0x0C, _],
        /// Spawn id, and its key in the occlusion mappings
        UID: i32 = [0x0C, 0x10, 0x10, 0x08],
        /// Bolts that it gives
        BOLTS: i32 = [0x10, 0x14, 0x14, 0x0C],
        /// A second amount of bolts
        OTHER_BOLTS: i32 = [0x14, _, _, _],
        /// For a crate of class 501 or 512 that has a mission; a new game leaves out ranks 1 and 2
        CRATE_RANK: i32 = [_, 0x24, _, _],
        /// Class number
        CLASS: i32 = [0x18, 0x28, 0x28, 0x10],
        /// Multiplies the class's own scale
        SCALE: f32 = [0x1C, 0x2C, 0x2C, 0x14],
        /// Not drawn beyond this many units
        DRAW_DISTANCE: i32 = [0x20, 0x30, 0x30, 0x18],
        /// Its code does not run beyond this many units
        UPDATE_DISTANCE: i32 = [0x24, 0x34, 0x34, 0x1C],
        /// World units, Z up
        POSITION: [f32; 3] = [0x30, 0x40, 0x40, 0x28],
        /// Radians about X, then Y, then Z
        ROTATION: [f32; 3] = [0x3C, 0x4C, 0x4C, 0x34],
        /// Index of its group; -1 none
        GROUP: i32 = [0x48, 0x58, 0x58, 0x40],
        /// Non-zero: moved at load onto the collision below it
        IS_ROOTED: i32 = [0x4C, 0x5C, 0x5C, 0x44],
        /// Units above the ground when rooted
        ROOTED_DISTANCE: f32 = [0x50, 0x60, 0x60, 0x48],
        /// Unknown; usually 1
        UNKNOWN: i32 = [0x54, 0x64, 0x64, 0x4C],
        /// Index of its parameter block; -1 none
        PVAR: i32 = [0x58, 0x68, 0x68, 0x50],
        /// 0 takes part in occlusion; otherwise always drawn
        OCCLUSION: i32 = [0x5C, 0x6C, 0x6C, 0x54],
        /// Bits; 1 and 128 not drawn, 16 glows, 64 frozen, 512 additive, 32768 mirrored
        MODE: i32 = [0x60, 0x70, 0x70, 0x58],
        /// Red, green, blue; 128 is 1.0
        AMBIENT: [i32; 3] = [0x64, 0x74, 0x74, 0x5C],
        /// Light set A, set B, and the blend towards B in 256ths
        LIGHT: [u8; 4] = [0x70, 0x80, 0x80, 0x68],
        /// Its id on the map in RAC1; unknown later
        MAP_ID: i32 = [0x74, 0x84, 0x84, 0x6C],
    }
}

layout! {
    tie, size [0xE0, 0x60, 0x60, 0x60] {
        /// Class number
        CLASS: i32 = 0x00,
        /// Not drawn beyond this many units
        DRAW_DISTANCE: i32 = 0x04,
        /// Its key in the occlusion mappings
        OCCLUSION_ID: i32 = 0x0C,
        /// The X, Y and Z axes, then the position
        MATRIX: [[f32; 4]; 4] = 0x10,
        /// One 5:5:5:1 colour per light slot
        AMBIENT: [u16; 64] = [0x50, _, _, _],
        /// Bits 0-3 light set A, 4-7 set B, 8-15 the blend towards B
        LIGHT: i32 = [0xD0, 0x50, 0x50, 0x50],
        /// Unique id
        UID: i32 = [0xD4, 0x54, 0x54, 0x54],
    }
}

layout! {
    shrub, size 0x70 {
        /// Class number
        CLASS: i32 = 0x00,
        /// Not drawn beyond this many units
        DRAW_DISTANCE: f32 = 0x04,
        /// The X, Y and Z axes, then the position
        MATRIX: [[f32; 4]; 4] = 0x10,
        /// Red, green, blue; 128 is 1.0
        AMBIENT: [i32; 3] = 0x50,
        /// Bits 0-3 light set A, 4-7 set B, 8-15 the blend towards B
        LIGHT: i32 = 0x60,
    }
}

layout! {
    light_set, size 0x40 {
        /// 1.0 adds 128; the fourth value scales light on faces turned away
        COLOUR_A: [f32; 4] = 0x00,
        /// The way the light travels
        DIRECTION_A: [f32; 3] = 0x10,
        /// 1.0 adds 128; the fourth value scales light on faces turned away
        COLOUR_B: [f32; 4] = 0x20,
        /// The way the light travels
        DIRECTION_B: [f32; 3] = 0x30,
    }
}

layout! {
    point_light, size [0x20, 0x10, 0x10, 0x10] {
        /// World units
        POSITION: [f32; 3] = [0x00, _, _, _],
        /// The square of the radius, in world units
        RADIUS_SQUARED: f32 = [0x0C, _, _, _],
        /// Red, green, blue
        COLOUR: [u8; 3] = [0x10, _, _, _],
        /// Position and radius in 64ths of a unit; radius 0 is unused
        PACKED_SPHERE: [u16; 4] = [_, 0x0, 0x0, 0x0],
        /// Red, green, blue; 65535 is full
        PACKED_COLOUR: [u16; 3] = [_, 0x8, 0x8, 0x8],
    }
}

layout! {
    /// The points follow, four floats each.
    path, size 0x10 {
        /// Number of points that follow
        POINT_COUNT: u32 = 0x0,
    }
}

layout! {
    grind_path, size 0x20 {
        /// Centre and radius
        BOUNDING_SPHERE: [f32; 4] = 0x00,
        /// Non-zero: the path is a loop
        IS_CLOSED: i32 = 0x10,
    }
}

layout! {
    /// A cuboid, sphere, cylinder or pill.
    volume, size 0x80 {
        /// From the unit shape to the world: half-extents along each axis, then the centre
        MATRIX: [[f32; 4]; 4] = 0x00,
        /// The inverse's axes
        INVERSE: [[f32; 4]; 3] = 0x40,
        /// Radians; already part of the matrix
        ROTATION: [f32; 3] = 0x70,
    }
}

layout! {
    area, size 0x30 {
        /// Centre and radius
        BOUNDING_SPHERE: [f32; 4] = 0x00,
        /// Paths, cuboids, spheres, cylinders, excluded cuboids
        MEMBER_COUNTS: [u16; 5] = 0x10,
        /// Byte offsets into the five pools of members
        MEMBER_OFFSETS: [u32; 5] = 0x1C,
    }
}

layout! {
    camera, size 0x20 {
        /// Camera class
        CLASS: i32 = 0x00,
        /// World units, Z up
        POSITION: [f32; 3] = 0x04,
        /// Radians about X, then Y, then Z
        ROTATION: [f32; 3] = 0x10,
        /// Index of its parameter block; -1 none
        PVAR: i32 = 0x1C,
    }
}

layout! {
    sound, size 0x90 {
        /// Sound class
        CLASS: i16 = 0x00,
        /// A second class number
        MOBY_CLASS: i16 = 0x02,
        /// Index of its parameter block; -1 none
        PVAR: i32 = 0x08,
        /// World units
        RANGE: f32 = 0x0C,
        /// From the unit cube to the world
        MATRIX: [[f32; 4]; 4] = 0x10,
        /// The inverse's axes
        INVERSE: [[f32; 4]; 3] = 0x50,
        /// Radians; already part of the matrix
        ROTATION: [f32; 3] = 0x80,
    }
}

layout! {
    /// The nearest one gives the player's light, the reverb and the music.
    environment_point, size [0x30, 0x20, 0x20, 0x20] {
        /// World units
        POSITION: [f32; 3] = [0x00, _, _, _],
        /// Quarters of a unit
        PACKED_POSITION: [i16; 3] = [_, 0x04, 0x04, 0x04],
        /// The player's ambient colour
        AMBIENT: [i32; 3] = [0x10, _, _, _],
        /// The player's ambient colour
        PACKED_AMBIENT: [u8; 3] = [_, 0x10, 0x10, 0x10],
        /// The player's light set
        LIGHT_SET: i32 = [0x1C, 0x00, 0x00, 0x00],
        /// Strength of the reverb
        REVERB_DEPTH: i16 = [0x20, 0x0A, 0x0A, 0x0A],
        /// Type, delay, feedback, enabled
        REVERB: [u8; 4] = [0x24, 0x13, 0x13, 0x13],
        /// Number of the music track
        MUSIC_TRACK: i16 = [0x28, 0x0C, 0x0C, 0x0C],
        /// Near and far; 255 is no fog
        FOG_INTENSITIES: [u8; 2] = [_, 0x0E, 0x0E, 0x0E],
        /// Red, green, blue
        FOG_COLOUR: [u8; 3] = [_, 0x17, 0x17, 0x17],
        /// Near and far in world units; used only if far is the greater
        FOG_DISTANCES: [i16; 2] = [_, 0x1A, 0x1A, 0x1A],
    }
}

layout! {
    /// A box that blends from one environment to another along its X axis.
    transition, size 0x80 {
        /// From the world to the unit cube
        INVERSE_MATRIX: [[f32; 4]; 4] = 0x00,
        /// The player's ambient colour at each side
        AMBIENT: [[u8; 4]; 2] = 0x40,
        /// The player's light set at each side
        LIGHT_SETS: [i32; 2] = 0x48,
        /// Bit 0 blends the player's light, bit 1 the fog
        FLAGS: u32 = 0x50,
        /// At each side
        FOG_COLOURS: [[u8; 4]; 2] = 0x54,
        /// At each side: near distance, near density, far distance, far density
        FOG: [[f32; 4]; 2] = 0x5C,
    }
}

layout! {
    group, size 0x4 {
        /// Byte offset of its list of members; negative if empty
        MEMBERS: i32 = 0x0,
    }
}
