//! Keeps what is drawn over the level on the GPU, and builds each part again only when its look changes.

use anyhow::Result;

use super::gpu::Stream;
use super::pipelines::{Pass, Stage};
use super::{Gpu, Target};
use crate::scene::Scene;
use crate::scene::grid::GridLook;
use crate::scene::outlines::Line;
use crate::scene::surfaces::CollisionLook;
use crate::view::{Culled, GridView};

struct List {
    stream: Stream,
    count: u32,
}

impl List {
    fn set<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) -> Result<()> {
        self.count = 0;
        self.stream.write(gpu, items)?;
        self.count = items.len() as u32;
        Ok(())
    }
}

pub(super) struct Overlays {
    collision: List,
    cells: List,
    grid_lines: List,
    outlines: List,
    marks: List,
    collision_look: Option<CollisionLook>,
    grid_look: Option<GridLook>,
    outline_look: Option<(u64, Culled)>,
}

/// Remembers a look, and tells whether it is new.
fn changed<T: PartialEq + Clone>(last: &mut Option<T>, look: &T) -> bool {
    last.replace(look.clone()).as_ref() != Some(look)
}

impl Overlays {
    pub fn new(gpu: &Gpu) -> Self {
        let [collision, cells, grid_lines, outlines, marks] =
            std::array::from_fn(|_| List { stream: Stream::new(gpu, wgpu::BufferUsages::VERTEX), count: 0 });
        Self {
            collision,
            cells,
            grid_lines,
            outlines,
            marks,
            collision_look: None,
            grid_look: None,
            outline_look: None,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene, extra: &[Line]) -> Result<()> {
        self.marks.set(gpu, &[&scene.marks(), extra].concat())?;
        if scene.view.specimen.is_some() {
            return Ok(());
        }
        let (collision, grid) = (scene.collision_look(), scene.grid_look());
        if changed(&mut self.collision_look, &collision) {
            self.collision.set(gpu, &collision.build(scene.level))?;
        }
        if changed(&mut self.grid_look, &grid) {
            let (lines, faces) = grid.build(scene);
            self.grid_lines.set(gpu, &lines)?;
            self.cells.set(gpu, &faces)?;
        }
        if changed(&mut self.outline_look, &(scene.shown.generation, scene.view.occlusion.culled)) {
            self.outlines.set(gpu, &scene.outlines())?;
        }
        Ok(())
    }

    /// Returns the number of draw calls.
    pub fn record(&self, pass: &mut wgpu::RenderPass, gpu: &Gpu, target: &Target, scene: &Scene) -> usize {
        let cells = if scene.view.occlusion.grid == GridView::Heat { Pass::CellsThroughWalls } else { Pass::Cells };
        let mut draws = vec![(&self.collision, Pass::Collision), (&self.cells, cells)];
        for lines in [&self.grid_lines, &self.outlines, &self.marks] {
            draws.extend([(lines, Pass::LinesBehind), (lines, Pass::Lines)]);
        }
        draws.retain(|&(list, _)| list.count > 0 && (scene.view.specimen.is_none() || std::ptr::eq(list, &self.marks)));
        for &(list, which) in &draws {
            pass.set_pipeline(&gpu.pipelines.get(&gpu.device, which, Stage::Overlay, target.samples));
            pass.set_vertex_buffer(0, list.stream.buffer.slice(..));
            if which >= Pass::LinesBehind { pass.draw(0..4, 0..list.count) } else { pass.draw(0..list.count, 0..1) }
        }
        draws.len()
    }
}
