//! The occlusion data itself, as tables.

use anyhow::Result;
use serde_json::json;

use crate::base::table::Table;
use crate::level::bits::BitTable;
use crate::level::{Kind, Level, Occlusion};
use crate::platform::output::OutputFolder;
use crate::tools::export::hex;

/// Adds `level-N-cells.csv`, `-masks.csv` and `-mappings.csv`. A level with no occlusion adds nothing.
pub fn save(level: &Level, folder: &OutputFolder) -> Result<()> {
    let Some(occlusion) = &level.occlusion else { return Ok(()) };
    let cells = occlusion.grid.cells.iter();
    let cells = cells.map(|cell| [json!(cell.at.x), json!(cell.at.y), json!(cell.at.z), json!(cell.mask)]);
    let tables = [
        ("cells", Table::new(["x", "y", "z", "mask"], cells)),
        ("masks", masks(level, occlusion)),
        ("mappings", mappings(level, occlusion)),
    ];
    let add = |(name, table): (&str, Table)| {
        folder.add(&format!("level-{}-{name}.csv", level.number()), table.csv()?.as_bytes())
    };
    tables.into_iter().try_for_each(add)
}

fn masks(level: &Level, occlusion: &Occlusion) -> Table {
    let masks = occlusion.grid.masks.iter().zip(BitTable::new(level).mask_costs(level));
    let rows = masks.enumerate().map(|(number, (mask, cost))| {
        // The prefix keeps a spreadsheet from rounding a mask whose digits happen to be decimal.
        let bytes = format!("0x{}", hex(&mask.0));
        [json!(number), json!(cost.objects), json!(cost.triangles), json!(bytes)]
    });
    Table::new(["mask", "objects", "triangles", "bytes"], rows)
}

fn mappings(level: &Level, occlusion: &Occlusion) -> Table {
    let of_kind = |kind: Kind| {
        let records = occlusion.records(kind);
        let mut owners = vec![Vec::new(); records.len()];
        for object in level.of_kind(kind) {
            if let Some(record) = object.mapping.record() {
                owners[record].push(object.id.to_string());
            }
        }
        records.iter().zip(owners).enumerate().map(move |(number, (record, owners))| {
            let (lump, offset) = (record.span.lump.to_string(), record.span.offset);
            [
                json!(kind),
                json!(number),
                json!(record.bit),
                json!(record.id),
                json!(owners.join(" ")),
                json!(lump),
                json!(offset),
            ]
        })
    };
    Table::new(["kind", "record", "bit", "id", "objects", "lump", "offset"], Kind::CULLED.into_iter().flat_map(of_kind))
}
