//! Counts that others have published for retail discs: OpenRAC, ReRAC, ReRAC2, noclip.website and One Big Package.

use std::ops::RangeInclusive;

use super::Measure::{self, *};
use super::{Figure, Identity, LevelReport, Outcome, Tally};
use crate::Game;
use crate::disc::image::SECTOR;

/// Containers round an image up by a few sectors.
const SIZE_SLACK: u64 = 16 * SECTOR;

/// The published figures of one retail release.
pub struct Retail {
    game: Game,
    catalogue_number: &'static str,
    /// `None` where the sources name no version.
    version: Option<&'static str>,
    size: Option<u64>,
    /// The numbers of its levels, or none where they are not published.
    levels: &'static [RangeInclusive<u32>],
    pub totals: &'static [(Measure, u64)],
    /// Columns, and rows that each open with a level's number.
    pub by_level: &'static [(&'static [Measure], &'static [&'static [u64]])],
}

pub fn find(disc: &Identity) -> Option<&'static Retail> {
    let boot = disc.boot.as_ref()?;
    DISCS.iter().find(|retail| {
        (retail.game, retail.catalogue_number) == (disc.game, &boot.catalogue_number())
            && retail.version.is_none_or(|version| version == boot.version)
    })
}

impl Retail {
    pub fn missing_levels(&self, disc: &Identity) -> Vec<u32> {
        self.levels.iter().cloned().flatten().filter(|number| !disc.level_numbers.contains(number)).collect()
    }

    /// The signs that a disc with this serial is not the retail one. None depends on how its levels were decoded.
    ///
    /// A bad copy has less than the retail disc too, so when the `is_whole` disc is judged, only having more counts.
    pub fn signs_of_a_rebuild(&self, disc: &Identity, is_whole: bool) -> Vec<String> {
        let numbers: Vec<u32> = self.levels.iter().cloned().flatten().collect();
        let less_counts = disc.is_rebuilt || !is_whole;
        let has_more_levels = disc.level_numbers.iter().any(|number| !numbers.contains(number));
        let other_levels = !numbers.is_empty() && (has_more_levels || (less_counts && numbers != disc.level_numbers));
        let other_size =
            self.size.filter(|&size| size.abs_diff(disc.size) > SIZE_SLACK && (less_counts || disc.size > size));
        let signs = [
            disc.is_rebuilt.then(|| "Wrench built it".to_owned()),
            other_levels.then(|| format!("its list of levels is not the retail one of {}", numbers.len())),
            other_size.map(|size| format!("it has {} bytes, not {size}", disc.size)),
        ];
        signs.into_iter().flatten().collect()
    }

    pub fn compare(&self, totals: Option<&Tally>, levels: &[LevelReport], is_retail: bool) -> Vec<Figure> {
        let figure = |counts: &Tally, level, measure, published| {
            let ours = counts.get(measure);
            let outcome = match () {
                () if self.is_loose(measure, level) => Outcome::Loose,
                () if ours == published => Outcome::Pass,
                () if is_retail => Outcome::Fail,
                () => Outcome::Different,
            };
            Figure { measure, level, ours, published, outcome }
        };
        let mut figures = Vec::new();
        if let Some(totals) = totals {
            figures.extend(self.totals.iter().map(|&(measure, published)| figure(totals, None, measure, published)));
        }
        for level in levels {
            for (columns, rows) in self.by_level {
                let row = rows.iter().find(|row| row[0] == u64::from(level.number)).map_or(&[][..], |row| &row[1..]);
                let cells = columns.iter().zip(row);
                figures
                    .extend(cells.map(|(&measure, &value)| figure(&level.counts, Some(level.number), measure, value)));
            }
        }
        figures
    }

    fn is_loose(&self, measure: Measure, level: Option<u32>) -> bool {
        match measure {
            // The sequels' totals are of the classes that an exporter decoded.
            TieClasses | ShrubClasses => self.game != Game::Rac1 && level.is_none(),
            Textures | MobyTriangles | MobyClasses | MobyMeshes | MobyAnimations | LevelsWithChunks => true,
            DistinctCollisionTriangles | StoredCollisionTriangles => true,
            _ => false,
        }
    }
}

const RAC1_LEVELS: &[RangeInclusive<u32>] = &[0..=18];
#[rustfmt::skip]
const RAC4_LEVELS: &[RangeInclusive<u32>] = &[
    0..=2, 4..=8, 10..=11, 13..=15, 21..=22, 24..=28, 30..=31, 33..=35,
    41..=42, 44..=48, 50..=51, 53..=54, 61..=62, 64..=68, 70..=71, 73..=74,
];

#[rustfmt::skip]
static DISCS: [Retail; 7] = [
    Retail {
        game: Game::Rac1, catalogue_number: "SCUS97199", version: Some("1.00"), size: Some(2_057_664 * SECTOR),
        levels: RAC1_LEVELS,
        totals: &[
            (Fragments, 20_016), (TerrainTriangles, 1_090_454), (Ties, 44_712), (Shrubs, 25_572), (Mobys, 16_232),
            (TieClasses, 1_804), (ShrubClasses, 551), (MobyModelBlocks, 2_968), (MobyTriangles, 1_933_983),
            (TerrainTextures, 1_639), (Textures, 9_104), (SkyShells, 75),
            (CollisionCells, 429_484), (CollisionVertices, 4_687_748), (CollisionFaces, 2_373_683),
            (CollisionQuads, 1_312_557), (HeroGroups, 516),
            (OcclusionCells, 230_109), (OcclusionMasks, 139_110), (OctantOverrides, 3),
            (NeverVisibleFragments, 83), (NeverVisibleTies, 1_435), (NeverVisibleMobys, 22),
            (VisibleFragmentSum, 54_079_750), (VisibleTieSum, 120_817_137), (VisibleMobySum, 135_614_377),
        ],
        by_level: &[(&[
            Mobys, Ties, Shrubs, TieClasses, ShrubClasses, MobyModelBlocks, TerrainTextures, TerrainTriangles,
            CollisionCells,
        ], &[
            &[0, 296, 1114, 1697, 63, 33, 96, 78, 24520, 5783],
            &[1, 983, 1508, 1208, 95, 51, 169, 87, 61919, 14067],
            &[2, 775, 3751, 1199, 105, 32, 156, 79, 41743, 9858],
            &[3, 1029, 5105, 985, 127, 30, 174, 66, 61624, 41004],
            &[4, 536, 1249, 835, 79, 41, 160, 47, 43962, 12736],
            &[5, 1431, 1855, 1216, 112, 23, 147, 82, 63344, 33981],
            &[6, 766, 1290, 519, 97, 29, 165, 138, 115784, 6071],
            &[7, 649, 1150, 817, 64, 18, 181, 66, 42860, 18293],
            &[8, 847, 3388, 1067, 109, 12, 181, 42, 27548, 11333],
            &[9, 908, 2153, 3511, 69, 25, 159, 59, 31532, 28671],
            &[10, 872, 1883, 1637, 127, 36, 158, 75, 51460, 16231],
            &[11, 720, 1331, 1307, 43, 26, 150, 72, 52900, 27239],
            &[12, 695, 4604, 1756, 101, 27, 138, 142, 80160, 13756],
            &[13, 970, 2040, 976, 120, 45, 183, 89, 70444, 35842],
            &[14, 551, 1773, 556, 80, 21, 148, 58, 52748, 54258],
            &[15, 910, 2501, 1095, 112, 21, 152, 155, 78946, 14369],
            &[16, 1569, 3078, 1622, 124, 31, 155, 73, 64466, 26200],
            &[17, 734, 1157, 511, 85, 9, 149, 92, 63144, 33247],
            &[18, 991, 3782, 3058, 92, 41, 147, 139, 61350, 26545],
        ]), (&[OcclusionCells, OcclusionMasks], &[
            &[0, 3251, 3250],
            &[1, 6039, 2822],
            &[3, 16445, 10638],
            &[9, 23817, 22615],
            &[11, 26726, 15888],
        ]),
        (&[Fragments], &[&[0, 460], &[1, 1004]]),
        (&[NeverVisibleTies], &[&[3, 702]]),
        (&[OctantOverrides], &[&[11, 1], &[13, 1], &[17, 1]])],
    },
    Retail {
        game: Game::Rac1, catalogue_number: "SCES50916", version: Some("2.00"), size: None, levels: RAC1_LEVELS,
        totals: &[
            (Mobys, 16_232), (MobyModelBlocks, 2_972), (MobyTriangles, 1_942_238), (CollisionCells, 429_500),
            (CollisionFaces, 2_374_105), (DistinctCollisionTriangles, 1_165_544), (HeroGroups, 518),
        ],
        by_level: &[],
    },
    Retail {
        game: Game::Rac2, catalogue_number: "SCUS97268", version: Some("1.01"), size: Some(3_828_350_976),
        levels: &[0..=20, 22..=26, 30..=30],
        totals: &[
            (Ties, 42_671), (Shrubs, 28_901), (Mobys, 17_422), (TieClasses, 1_864), (ShrubClasses, 358),
            (MobyClasses, 5_796), (MobyMeshes, 4_444), (MobyAnimations, 7_289), (Textures, 9_442),
            (LevelsWithChunks, 8),
        ],
        by_level: &[],
    },
    Retail {
        game: Game::Rac2, catalogue_number: "SCUS97268", version: Some("2.00"), size: Some(1_867_488 * SECTOR),
        levels: &[],
        totals: &[],
        by_level: &[
            (&[Fragments, Ties, TieClasses, SkyShells, TerrainRecords, TieRecords], &[&[0, 833, 2000, 74, 6, 833, 2000]]),
            (&[TerrainRecords], &[&[2, 1259]]),
        ],
    },
    Retail {
        game: Game::Rac3, catalogue_number: "SCUS97353", version: None, size: Some(4_379_377_664),
        levels: &[1..=14, 16..=24, 26..=36, 39..=55],
        totals: &[
            (Ties, 59_067), (Shrubs, 57_061), (Mobys, 23_221), (TieClasses, 2_743), (ShrubClasses, 688),
            (MobyClasses, 9_630), (MobyMeshes, 6_996), (MobyAnimations, 13_910), (Textures, 17_534),
            (LevelsWithChunks, 6), (StoredCollisionTriangles, 8_237_389),
        ],
        by_level: &[(&[Mobys, Ties, Shrubs, SkyShells, StoredCollisionTriangles], &[
            &[1, 735, 1960, 1894, 8, 264313],
            &[2, 680, 1875, 3413, 6, 215441],
            &[3, 422, 2815, 523, 2, 125065],
            &[4, 1246, 2227, 2337, 6, 138178],
            &[5, 1093, 1539, 2252, 8, 199193],
            &[6, 389, 654, 395, 4, 114903],
            &[7, 921, 1478, 726, 4, 247976],
            &[8, 777, 646, 499, 3, 112813],
            &[9, 1351, 2658, 1424, 4, 96249],
            &[10, 1050, 1163, 850, 5, 81845],
            &[11, 658, 1518, 2246, 6, 360044],
            &[12, 710, 731, 142, 4, 250152],
            &[13, 522, 3821, 289, 7, 267137],
            &[14, 1050, 2562, 2330, 5, 251054],
            &[16, 478, 1508, 4791, 7, 174657],
            &[17, 396, 1889, 616, 8, 343915],
            &[18, 903, 1085, 1172, 5, 183195],
            &[19, 859, 1575, 1007, 8, 314789],
            &[20, 200, 595, 1105, 6, 236309],
            &[21, 531, 670, 1252, 5, 65775],
            &[22, 521, 797, 447, 6, 143502],
            &[23, 421, 1073, 472, 0, 83563],
            &[24, 272, 2182, 2852, 4, 186708],
            &[26, 506, 1167, 4573, 7, 152696],
            &[27, 200, 831, 770, 0, 47846],
            &[28, 1117, 1416, 4978, 0, 327277],
            &[29, 950, 692, 1012, 5, 227419],
            &[30, 390, 144, 571, 0, 36923],
            &[31, 205, 1779, 715, 4, 26954],
            &[32, 124, 464, 806, 6, 8534],
            &[33, 238, 648, 142, 5, 11633],
            &[34, 257, 519, 12, 1, 8193],
            &[35, 269, 587, 607, 0, 14174],
            &[36, 280, 3046, 1219, 0, 41107],
            &[39, 0, 0, 0, 0, 2],
            &[40, 198, 365, 1483, 5, 222264],
            &[41, 229, 1413, 32, 8, 188340],
            &[42, 228, 1061, 1177, 4, 195835],
            &[43, 194, 897, 1110, 4, 284143],
            &[44, 189, 921, 2953, 3, 140071],
            &[45, 154, 751, 160, 4, 299117],
            &[46, 24, 6, 0, 0, 11203],
            &[47, 31, 135, 0, 4, 131394],
            &[48, 28, 34, 113, 2, 27351],
            &[49, 33, 181, 631, 4, 48367],
            &[50, 198, 365, 85, 5, 222264],
            &[51, 229, 1123, 32, 4, 188340],
            &[52, 228, 1035, 308, 2, 195835],
            &[53, 194, 887, 186, 1, 284143],
            &[54, 189, 929, 210, 3, 140071],
            &[55, 154, 650, 142, 2, 299117],
        ])],
    },
    Retail {
        game: Game::Rac4, catalogue_number: "SCUS97465", version: None, size: None, levels: RAC4_LEVELS,
        totals: &[
            (Ties, 59_606), (Shrubs, 66_668), (Mobys, 9_740), (TieClasses, 3_184), (ShrubClasses, 919),
            (MobyClasses, 8_376), (MobyMeshes, 5_685), (Textures, 13_693), (LevelsWithChunks, 10),
        ],
        by_level: &[],
    },
    Retail {
        game: Game::Rac4, catalogue_number: "SCES53285", version: None, size: None, levels: RAC4_LEVELS,
        totals: &[],
        by_level: &[],
    },
];
