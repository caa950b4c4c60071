//! Numbers for the points of a function, and the loops of its two graphs.
//!
//! Every instruction has a *position*, and so have the top and the bottom of every block, where phis are copied.
//! A position has two *cells*: operands are read in the first and written in the second. A register holds one value
//! in each cell, and a live range is a run of cells.

use wavelift_isa::machine::{Block, Edges};

use crate::{File, NONE};

pub(crate) const fn read_cell(position: u32) -> u32 {
    2 * position
}

pub(crate) const fn write_cell(position: u32) -> u32 {
    2 * position + 1
}

#[derive(Default)]
pub(crate) struct Layout {
    /// The position of each block's top, then the number of positions.
    tops: Vec<u32>,
}

impl Layout {
    pub fn compute(&mut self, blocks: &[Block]) {
        self.tops.clear();
        let mut position = 0;
        for block in blocks {
            self.tops.push(position);
            position += block.insts.len() as u32 + 2;
        }
        self.tops.push(position);
    }

    pub fn top(&self, block: u32) -> u32 {
        self.tops[block as usize]
    }

    pub fn bottom(&self, block: u32) -> u32 {
        self.tops[block as usize + 1] - 1
    }

    pub fn first_cell(&self, block: u32) -> u32 {
        read_cell(self.top(block))
    }

    /// The cell after the block's last.
    pub fn end_cell(&self, block: u32) -> u32 {
        self.first_cell(block + 1)
    }

    pub fn cells(&self) -> u32 {
        self.tops.last().map_or(0, |&positions| read_cell(positions))
    }

    pub fn block_of(&self, cell: u32) -> u32 {
        self.tops.partition_point(|&top| read_cell(top) <= cell) as u32 - 1
    }
}

impl File {
    /// The graph that values of this file follow.
    pub fn edges(self, block: &Block) -> &Edges {
        match self {
            File::Scalar => &block.wave,
            File::Vector => &block.lane,
        }
    }
}

/// The loops of one graph, each a run of adjacent blocks that is named by its header.
#[derive(Default)]
pub(crate) struct Loops {
    last: Vec<u32>,
    innermost: Vec<u32>,
    parent: Vec<u32>,
}

impl Loops {
    pub fn compute(&mut self, blocks: &[Block], file: File) {
        self.last.clear();
        self.last.extend(blocks.iter().zip(0..).map(|(block, id)| {
            file.edges(block).preds.iter().copied().filter(|&pred| pred >= id).max().unwrap_or(NONE)
        }));
        // An outer loop's last latch may lie inside an inner loop, whose other blocks then belong to it too.
        for header in (0..blocks.len()).rev() {
            let mut inner = header + 1;
            while self.last[header] != NONE && inner <= self.last[header] as usize {
                if self.last[inner] != NONE {
                    self.last[header] = self.last[header].max(self.last[inner]);
                    inner = self.last[inner] as usize;
                }
                inner += 1;
            }
        }
        self.innermost.clear();
        self.parent.clear();
        let mut open = NONE;
        for block in 0..blocks.len() as u32 {
            while open != NONE && self.last[open as usize] < block {
                open = self.parent[open as usize];
            }
            self.parent.push(open);
            if self.last[block as usize] != NONE {
                open = block;
            }
            self.innermost.push(open);
        }
    }

    /// The last block of the loop that `block` heads, if it heads one.
    pub fn last(&self, block: u32) -> Option<u32> {
        Some(self.last[block as usize]).filter(|&last| last != NONE)
    }

    /// The header and last block of each loop around `block`, innermost first.
    pub fn around(&self, block: u32) -> impl Iterator<Item = (u32, u32)> {
        let known = |header: u32| (header != NONE).then_some(header);
        std::iter::successors(known(self.innermost[block as usize]), move |&header| known(self.parent[header as usize]))
            .map(|header| (header, self.last[header as usize]))
    }
}
