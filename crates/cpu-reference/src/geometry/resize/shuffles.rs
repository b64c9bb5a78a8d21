//! Gathers along a row without a gather instruction: outputs whose inputs lie close together form a
//! block, which takes one vector load and one byte shuffle.

use std::ops::Range;

/// How a vector is shared out. Each output of a block has a lane in each of the `parts`.
#[derive(Clone, Copy)]
pub(super) struct Lanes<'a> {
    pub(super) vector_bytes: usize,
    /// What each byte of a lane reads, counted from its output's offset.
    pub(super) picks: &'a [usize],
    pub(super) parts: usize,
    /// How much further along the row each part reads than the one before.
    pub(super) part_step: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// Where its load starts.
    pub(super) source: u32,
    pub(super) first_output: u32,
}

pub(in crate::geometry) struct Shuffles {
    pub(super) blocks: Vec<Block>,
    /// A vector for each block. Lanes past its outputs pick anything, as the next overwrites them.
    pub(super) masks: Vec<u8>,
    /// The blocks from this one on would read past a row's end, so they read a padded copy of it.
    pub(super) first_padded: usize,
    /// The bytes of a row that the copy stands for, which reach past its end.
    pub(super) padded: Range<usize>,
}

impl Lanes<'_> {
    pub(super) fn per_part(&self) -> usize {
        self.vector_bytes / self.picks.len() / self.parts
    }

    /// The bytes that one output's lanes span.
    pub(super) fn reach(&self) -> usize {
        (self.parts - 1) * self.part_step + self.picks.iter().max().map_or(0, |last| last + 1)
    }

    /// Blocks for outputs that start at these offsets. The reach must fit a vector.
    pub(super) fn blocks(&self, offsets: &[usize]) -> Vec<Block> {
        let (slack, mut first, mut blocks) = (self.vector_bytes - self.reach(), 0, Vec::new());
        while let Some(&offset) = offsets.get(first) {
            let (mut low, mut high, first_output) = (offset, offset, first as u32);
            for &offset in offsets[first..].iter().take(self.per_part()) {
                if high.max(offset) - low.min(offset) > slack {
                    break;
                }
                (low, high, first) = (low.min(offset), high.max(offset), first + 1);
            }
            blocks.push(Block { source: low as u32, first_output });
        }
        blocks
    }

    /// The part and the output of each of a block's lanes, where there are `outputs` in all.
    pub(super) fn of(&self, block: Block, outputs: usize) -> impl Iterator<Item = (usize, usize)> {
        let (first, count) = (block.first_output as usize, self.per_part());
        (0..self.parts)
            .flat_map(move |part| (first..first + count).map(move |i| (part, i.min(outputs - 1))))
    }
}

impl Shuffles {
    /// Each block reads `block_bytes` in all, from a row of `row_bytes`.
    pub(super) fn new(
        offsets: &[usize],
        lanes: Lanes<'_>,
        block_bytes: usize,
        row_bytes: usize,
    ) -> Self {
        let mut blocks = lanes.blocks(offsets);
        // Most loads that would pass the row's end can start earlier instead.
        if let Some(last) = row_bytes.checked_sub(block_bytes) {
            let mut end = offsets.len();
            for block in blocks.iter_mut().rev().take_while(|block| block.source as usize > last) {
                let own = &offsets[block.first_output as usize..end];
                if own.iter().all(|offset| offset + lanes.reach() <= last + lanes.vector_bytes) {
                    block.source = last as u32;
                }
                end = block.first_output as usize;
            }
        }
        let mut masks = Vec::with_capacity(blocks.len() * lanes.vector_bytes);
        for &block in &blocks {
            lanes.of(block, offsets.len()).for_each(|(part, output)| {
                let start =
                    offsets[output].saturating_sub(block.source as usize) + part * lanes.part_step;
                masks.extend(
                    lanes.picks.iter().map(|pick| (start + pick).min(lanes.vector_bytes - 1) as u8),
                );
            });
        }
        let sources = || blocks.iter().map(|block| block.source as usize);
        let first_padded = sources().take_while(|source| source + block_bytes <= row_bytes).count();
        let start = sources().skip(first_padded).min();
        let padded = start.map_or(row_bytes..row_bytes, |start| start..row_bytes + block_bytes);
        Self { blocks, masks, first_padded, padded }
    }

    /// Starts a copy of `self.padded.len()` bytes with the end of a row.
    #[inline(always)]
    pub(super) fn pad<'a>(&self, row: &[u8], copy: &'a mut [u8]) -> &'a [u8] {
        let end = &row[self.padded.start..];
        copy[..end.len()].copy_from_slice(end);
        copy
    }
}
