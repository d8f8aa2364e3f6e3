//! A level whose right occlusion is known without casting a ray, and the same level with holes planted in it.
//!
//! It is five sealed halls. A partition splits each into a front room with a crate and a back room with a statue, two
//! cells a side each. Only the first hall's partition hides anything. A sixth statue stands where no cell can see it.

use glam::{Affine3A, IVec3, Vec3, ivec3, vec3};
use racview::internal::format::occlusion::Mask;
use racview::internal::level::{Kind, ObjectId};
use racview_pack::occlusion::mask_of;
use racview_pack::{Collision, Fragment, Level, Mesh, Moby, MobyClass, Occlusion, Texture, Tie, TieClass};

#[derive(Clone, Copy, PartialEq)]
pub enum Hall {
    Solid,
    Window,
    Glass,
    /// Bars, painted on a texture that is cut out between them.
    Grille,
    /// A moby, which may move away.
    Door,
}

pub const HALLS: [Hall; 5] = [Hall::Solid, Hall::Window, Hall::Glass, Hall::Grille, Hall::Door];
pub const LOST_STATUE: ObjectId = ObjectId::new(Kind::Tie, 10);

const WALL: u16 = 0;
const FLOOR: u16 = 1;
const RED: u16 = 2;
const GLASS: u16 = 3;
const BARS: u16 = 4;
const STATUE_CLASS: i32 = 100;
const CRATE_CLASS: i32 = 500;
const DOOR_CLASS: i32 = 501;

impl Hall {
    /// Room 0 is the front one.
    pub fn floor(self, room: usize) -> ObjectId {
        ObjectId::new(Kind::Tfrag, 2 * self as usize + room)
    }

    /// The outer walls and the ceiling, with the partition unless that is a moby.
    pub fn shell(self) -> ObjectId {
        ObjectId::new(Kind::Tie, 2 * self as usize)
    }

    pub fn statue(self) -> ObjectId {
        ObjectId::new(Kind::Tie, 2 * self as usize + 1)
    }

    pub fn crate_(self) -> ObjectId {
        ObjectId::new(Kind::Moby, self as usize)
    }

    /// X runs from 0 to 3, with the partition between 1 and 2; Y and Z are 0 or 1.
    pub fn cell(self, x: i32, y: i32, z: i32) -> IVec3 {
        ivec3(4 + x, 4 + 4 * self as i32 + y, 2 + z)
    }

    pub fn cells(self, room: usize) -> impl Iterator<Item = IVec3> {
        (0..8).map(move |i| self.cell(2 * room as i32 + i % 2, i / 2 % 2, i / 4))
    }

    /// The middle of the partition.
    pub fn centre(self) -> Vec3 {
        vec3(24.0, 20.0 + 16.0 * self as u8 as f32, 12.0)
    }

    fn mask(self, room: usize) -> Mask {
        let rooms = [[self.floor(0), self.crate_()], [self.floor(1), self.statue()]];
        let beyond = if self == Self::Solid { Vec::new() } else { rooms[1 - room].to_vec() };
        mask_of(rooms[room].into_iter().chain(beyond).chain([self.shell()]).map(bit))
    }

    fn partition(self) -> Mesh {
        let panel = |[left, right, low, high]: [f32; 4], texture| {
            Mesh::quad([(left, low), (right, low), (right, high), (left, high)].map(|(y, z)| vec3(0.0, y, z)), texture)
        };
        let around_window = [[-5., -2., -5., 5.], [2., 5., -5., 5.], [-2., 2., -5., -2.], [-2., 2., 2., 5.]];
        match self {
            Self::Window => around_window.map(|sides| panel(sides, WALL)).into_iter().collect(),
            Self::Glass => panel([-5., 5., -5., 5.], GLASS),
            Self::Grille => panel([-5., 5., -5., 5.], BARS),
            Self::Solid | Self::Door => panel([-5., 5., -5., 5.], WALL),
        }
    }
}

/// Every object has a bit of its own.
pub fn bit(id: ObjectId) -> u16 {
    100 * id.kind as u16 + id.index as u16
}

pub fn sound() -> Level {
    let bars = Texture::from_fn(16, 16, |x, _| [40, 40, 40, if x % 4 == 0 { 255 } else { 0 }]);
    let solids =
        [[170, 170, 160, 255], [60, 140, 70, 255], [220, 30, 30, 255], [120, 160, 255, 80]].map(Texture::solid);
    let block = |half: Vec3, texture| Mesh::cuboid(-half, half, texture);
    let moby_class = |number, mesh| MobyClass { number, lods: vec![mesh], ..MobyClass::default() };
    let tie_class = |number, mesh| TieClass { number, lods: vec![mesh], ..TieClass::default() };
    let tie = |id, class, at| Tie { bit: Some(bit(id).into()), ..Tie::new(class, Affine3A::from_translation(at)) };
    let mut level = Level {
        textures: solids.into_iter().chain([bars]).collect(),
        tie_classes: vec![tie_class(STATUE_CLASS, block(vec3(0.7, 0.7, 3.5), RED))],
        moby_classes: vec![
            moby_class(CRATE_CLASS, block(Vec3::ONE, RED)),
            moby_class(DOOR_CLASS, Hall::Door.partition()),
        ],
        ..Level::default()
    };
    let (mut cells, mut collision) = (Vec::new(), Collision::default());
    for hall in HALLS {
        let mut shell = block(vec3(8.5, 4.5, 4.5), WALL).with_vertices(|vertex| vertex.normal = -vertex.normal);
        shell.add(if hall == Hall::Door { Mesh::default() } else { hall.partition() });
        level.tie_classes.push(tie_class(hall as i32 + 1, shell));
        level.ties.push(tie(hall.shell(), hall as i32 + 1, hall.centre()));
        level.ties.push(tie(hall.statue(), STATUE_CLASS, hall.centre() + vec3(4.0, 0.0, -0.5)));
        let on_the_floor = hall.centre() + vec3(-4.0, 0.0, -3.0);
        level.mobys.push(Moby { bit: Some(bit(hall.crate_()).into()), ..Moby::new(CRATE_CLASS, on_the_floor) });
        for (room, middle) in [-4.0, 4.0].into_iter().enumerate() {
            let corners = [(-3.5, -3.5), (3.5, -3.5), (3.5, 3.5), (-3.5, 3.5)];
            let floor = Mesh::quad(corners.map(|(x, y)| hall.centre() + vec3(middle + x, y, -4.25)), FLOOR);
            collision.add_mesh(&floor, 0x1F);
            level.terrain.push(Fragment { bit: Some(bit(hall.floor(room)).into()), ..Fragment::new(floor) });
            cells.extend(hall.cells(room).map(|cell| (cell, hall.mask(room))));
        }
    }
    level.ties.push(tie(LOST_STATUE, STATUE_CLASS, vec3(40.0, 20.0, 12.0)));
    level.mobys.push(Moby::new(DOOR_CLASS, Hall::Door.centre()));
    Level { collision: vec![collision], occlusion: Some(Occlusion { cells, octants: None }), ..level }
}

/// The level with holes, and each of them.
pub fn holed() -> (Level, Vec<(IVec3, ObjectId)>) {
    let mut holes: Vec<_> = HALLS[1..].iter().map(|hall| (hall.cell(0, 1, 1), hall.statue())).collect();
    holes.push((Hall::Glass.cell(3, 0, 0), Hall::Glass.crate_()));
    holes.push((Hall::Window.cell(2, 1, 1), Hall::Window.floor(0)));
    holes.push((Hall::Solid.cell(0, 0, 1), Hall::Solid.floor(0)));
    // This one is then shown by no cell at all.
    holes.extend(Hall::Solid.cells(1).map(|cell| (cell, Hall::Solid.statue())));
    let mut level = sound();
    for (cell, mask) in &mut level.occlusion.as_mut().unwrap().cells {
        *mask = mask_of(
            (0..1023).filter(|&own| mask.shows(own) && !holes.iter().any(|&(at, id)| (at, bit(id)) == (*cell, own))),
        );
    }
    (level, holes)
}
