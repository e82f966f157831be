//! The binding: each function converts, calls the core once, and wraps the result.
//!
//! Arguments were checked by the Python facade. `python/shapeseek/_core.pyi` has the types.

mod basics;
mod catalogue;
mod convert;
mod engine;
mod join;
mod json;
mod partial;
mod pointwise;
mod running;
mod smith_waterman;
mod spectral;
mod text;
mod trace;
mod whole;

use pyo3::prelude::*;

#[pymodule(name = "_core")]
mod core_module {
    #[pymodule_export]
    use super::basics::{check_outline, set_simd_level, simd_level, simd_levels};
    #[pymodule_export]
    use super::catalogue::{
        attitude_distances, attitudes, crc32, seed_misses, signature_distances, sketches,
    };
    #[pymodule_export]
    use super::engine::{Described, Engine};
    #[pymodule_export]
    use super::join::{depths_inside, diagonal_runs, join_clearances, join_engine, join_girths};
    #[pymodule_export]
    use super::json::parse_json;
    #[pymodule_export]
    use super::partial::{
        best_window, closest_points, overlay_evidence, partial_engine, turning_features,
    };
    #[pymodule_export]
    use super::pointwise::{global_engine, inner_distances, point_descriptors};
    #[pymodule_export]
    use super::smith_waterman::{
        local_features, local_similarities, smith_waterman_engine, smith_waterman_tables,
    };
    #[pymodule_export]
    use super::spectral::{assignment, leading_eigenvector, spectral_engine};
    #[pymodule_export]
    use super::text::{Cells, numbers};
    #[pymodule_export]
    use super::trace::{
        find_backdrop, find_regions, trace_mask, trace_pngs, trace_regions, trace_silhouette,
    };
    #[pymodule_export]
    use super::whole::{signatures, whole_engine, whole_view};

    #[pymodule_export]
    const CLEAR_BORDER: f64 = crate::read::CLEAR_BORDER;
    #[pymodule_export]
    const MOST_BORDER: f64 = crate::read::MOST_BORDER;
    #[pymodule_export]
    const SLIGHT_PIECE: f64 = crate::read::SLIGHT_PIECE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
