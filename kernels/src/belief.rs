//! The kernels of belief propagation: `bp_` for the hierarchical kind, `csbp_` for constant space.
//!
//! Each covers some rows of one level, from `first_row` down. `bands` holds the first row in each
//! buffer of scratch memory, in the order of the buffers.

crate::spec::kernels! {
    family belief;

    /// Computes the pixels' costs from a pair of images.
    BpCosts = bp_costs {
        group: [128, 1],
        reads: [left, right],
        writes: [costs],
        params: {
            first_row: u32, bands: [u32; 1], width: u32, parts: u32, cost_bytes: u32,
            matching: [i32; 8],
        },
    }

    /// Takes the pixels' costs from the caller's planes.
    BpPlanes = bp_planes {
        group: [128, 1],
        reads: [planes],
        writes: [costs],
        params: {
            first_row: u32, bands: [u32; 1], width: u32, parts: u32, cost_bytes: u32,
            height: u32, labels: u32, value_bytes: u32, scale: f32, max_cost: u32,
        },
    }

    /// Sums the costs of each cell's children.
    BpHalve = bp_halve {
        group: [128, 1],
        reads: [upper, lower],
        writes: [costs],
        params: {
            first_row: u32, bands: [u32; 3], width: u32, parts: u32, cost_bytes: u32,
            child_size: [u32; 2], child_bytes: u32,
        },
    }

    /// Lets the cells of one colour send their messages, pick their labels, or both.
    BpSweep = bp_sweep {
        group: [128, 1],
        reads: [costs, from_beside, from_above, from_below],
        writes: [edges, edges_above, dst],
        constants: [message_bytes] in [[1], [2], [4]],
        params: {
            first_row: u32, bands: [u32; 6], size: [u32; 2], parts: u32, cost_bytes: u32,
            labels: u32, min_disparity: i32, jump: u32, max_message: u32, reach_parts: u32,
            color: u32, color_step: u32, source_size: [u32; 2], source_shift: u32,
            source_color_step: u32, keeps: u32, sends: u32, centres: u32, decides: u32,
        },
    }

    /// Picks each cell's list: from all labels on the coarsest level, else from its parent's list.
    CsbpSelect = csbp_select {
        group: [256, 1],
        reads: [left, right, parents],
        writes: [cells],
        constants: [value_bytes, coarsest] in [[2, 0], [2, 1], [4, 0], [4, 1]],
        params: {
            first_row: u32, bands: [u32; 2], image_size: [u32; 2], level: u32, candidates: u32,
            length: u32, group_cells: u32, slices: u32, local_minima_first: u32,
            matching: [i32; 8],
        },
    }

    /// Lets the cells of one colour send their messages.
    CsbpSweep = csbp_sweep {
        group: [128, 1],
        reads: [],
        writes: [above, cells, below],
        constants: [value_bytes] in [[2], [4]],
        params: {
            first_row: u32, bands: [u32; 3], width: u32, quads: u32, color: u32,
            jump: u32, max_message: u32, reach: u32,
        },
    }

    /// Picks each pixel's label.
    CsbpDecide = csbp_decide {
        group: [128, 1],
        reads: [cells],
        writes: [dst],
        constants: [value_bytes] in [[2], [4]],
        params: { first_row: u32, bands: [u32; 1], size: [u32; 2], quads: u32, min_disparity: i32 },
    }
}
