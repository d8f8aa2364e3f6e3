//! Orders a frame's instances into few draw calls. The order depends on neither the camera nor what is culled.

use std::ops::Range;

use anyhow::Result;
use wgpu::util::DrawIndexedIndirectArgs as Arguments;

use super::geometry::{Cover, Geometry};
use super::gpu::Stream;
use super::instances::{Instance, Instances, Treatment};
use super::pipelines::{Pass, Stage};
use super::textures::Textures;
use super::{Gpu, Target};
use crate::view::{Layer, View};

/// Draws that share a pipeline and textures.
struct Batch {
    pass: Pass,
    stage: Stage,
    binding: u16,
    draws: Range<usize>,
}

pub(super) struct Draws {
    batches: Vec<Batch>,
    arguments: Vec<Arguments>,
    instances: Stream,
    indirect: Stream,
}

impl Draws {
    pub fn new(gpu: &Gpu) -> Self {
        let [instances, indirect] =
            [wgpu::BufferUsages::VERTEX, wgpu::BufferUsages::INDIRECT].map(|usage| Stream::new(gpu, usage));
        Self { batches: Vec::new(), arguments: Vec::new(), instances, indirect }
    }

    pub fn prepare(&mut self, gpu: &Gpu, geometry: &Geometry, frame: &mut Instances, view: &View) -> Result<()> {
        frame.placements.sort_unstable();
        let (mut draws, mut first_instance) = (Vec::with_capacity(self.arguments.len()), 0);
        for run in frame.placements.chunk_by(|a, b| (a.mesh, a.treatment) == (b.mesh, b.treatment)) {
            let (mesh, instance_count) = (&geometry.meshes[run[0].mesh as usize], run.len() as u32);
            for part in &mesh.parts {
                let passes: &[Pass] = match (run[0].treatment, part.cover) {
                    _ if mesh.order.1 == Stage::Sky => &[Pass::Sky],
                    (Treatment::Wire, _) => &[Pass::Wire],
                    (Treatment::Ghost, _) => &[Pass::GhostDepth, Pass::Ghost],
                    (Treatment::XRay, _) => &[Pass::XRay],
                    _ if !view.layers.has(Layer::Transparency) => &[Pass::Opaque],
                    (_, Cover::Layered) => &[Pass::Faint],
                    (Treatment::Plain, Cover::Opaque) => &[Pass::Opaque],
                    _ => &[Pass::Solid, Pass::Faint],
                };
                let (index_count, first_index, base_vertex) = (part.index_count, part.first_index, mesh.base_vertex);
                let arguments = Arguments { index_count, instance_count, first_index, base_vertex, first_instance };
                for &pass in passes {
                    // Where order does not show, draws are gathered by texture. Elsewhere they stay in disc order.
                    let gathered = if matches!(pass, Pass::Sky | Pass::Solid | Pass::Faint) { 0 } else { part.binding };
                    let [high, low] = gathered.to_be_bytes();
                    let key =
                        u64::from_be_bytes([0, 0, 0, pass as u8, mesh.order.0 as u8, mesh.order.1 as u8, high, low]);
                    draws.push((key, (pass, mesh.order.1, part.binding), arguments));
                }
            }
            first_instance += instance_count;
        }
        draws.sort_by_key(|&(key, ..)| key);

        self.batches.clear();
        self.arguments.clear();
        for run in draws.chunk_by(|a, b| a.1 == b.1) {
            let ((pass, stage, binding), start) = (run[0].1, self.arguments.len());
            self.arguments.extend(run.iter().map(|&(.., arguments)| arguments));
            self.batches.push(Batch { pass, stage, binding, draws: start..self.arguments.len() });
        }
        let ordered = frame.placements.iter().map(|placement| frame.instances[placement.instance as usize]);
        self.instances.write(gpu, &ordered.collect::<Vec<Instance>>())?;
        self.indirect.write(gpu, &self.arguments)
    }

    /// Returns the number of draw calls.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass,
        (gpu, target): (&Gpu, &Target),
        (geometry, textures): (&Geometry, &Textures),
        view: &View,
    ) -> usize {
        pass.set_vertex_buffer(0, geometry.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.buffer.slice(..));
        pass.set_index_buffer(geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
        let is_indirect = gpu.device.features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);
        for batch in &self.batches {
            pass.set_pipeline(&gpu.pipelines.get(&gpu.device, batch.pass, batch.stage, target.samples));
            pass.set_bind_group(1, textures.binding(batch.binding, view.style.filter), &[]);
            if is_indirect {
                let offset = (batch.draws.start * size_of::<Arguments>()) as u64;
                pass.multi_draw_indexed_indirect(&self.indirect.buffer, offset, batch.draws.len() as u32);
                continue;
            }
            for draw in &self.arguments[batch.draws.clone()] {
                let instances = draw.first_instance..draw.first_instance + draw.instance_count;
                pass.draw_indexed(draw.first_index..draw.first_index + draw.index_count, draw.base_vertex, instances);
            }
        }
        if is_indirect { self.batches.len() } else { self.arguments.len() }
    }
}
