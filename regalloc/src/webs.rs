//! Webs: runs of consecutive registers, shared by the names that were merged into them.
//!
//! A *node* is one 32-bit element, and a web is a run of adjacent nodes. Merging puts a web inside one at least as
//! wide, each node of the first becoming a child of a node of the second. A root node lists what it holds in each cell.
//! Two nodes may be live together if they hold the same value there.

use std::ops::Range;

use smallvec::SmallVec;

use crate::NONE;

/// Where a web lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Register,
    Agpr,
    /// Scratch memory for a VGPR, a lane of a VGPR for an SGPR.
    Slot,
    /// Nowhere: a constant that is made again wherever it is needed.
    Constant,
}

/// Cells in which a node holds the value `tag`.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
    pub tag: u32,
}

type Spans = SmallVec<[Span; 2]>;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    parent: u32,
    /// Its place in its web, and the web's width and alignment. Only those of a root count.
    pub offset: u8,
    pub width: u8,
    pub align: u8,
    pub class: Class,
}

#[derive(Default)]
pub(crate) struct Webs {
    nodes: Vec<Node>,
    /// Sorted and disjoint; empty unless the node is a root.
    spans: Vec<Spans>,
    /// The first node of the web that starts at register 0, if there is one.
    pub pinned: u32,
}

impl Webs {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.spans.clear();
        self.pinned = NONE;
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Makes a web that holds nothing yet, and returns its first node.
    #[inline]
    pub fn add(&mut self, width: u8, align: u8, class: Class) -> u32 {
        let first = self.nodes.len() as u32;
        for offset in 0..width {
            self.nodes.push(Node { parent: first + u32::from(offset), offset, width, align, class });
            self.spans.push(Spans::new());
        }
        first
    }

    pub fn node(&self, node: u32) -> Node {
        self.nodes[node as usize]
    }

    pub fn spans(&self, root: u32) -> &[Span] {
        &self.spans[root as usize]
    }

    /// The runs of cells in which `root` is live, whatever it holds.
    pub fn ranges(&self, root: u32) -> impl Iterator<Item = Range<u32>> {
        self.spans(root).chunk_by(|a, b| a.end == b.start).map(|run| run[0].start..run[run.len() - 1].end)
    }

    /// From the first to the last cell in which `root` is live.
    pub fn hull(&self, root: u32) -> Option<Range<u32>> {
        Some(self.spans(root).first()?.start..self.spans(root).last()?.end)
    }

    /// The nodes of the web that starts at `first`.
    pub fn elements(&self, first: u32) -> Range<u32> {
        first..first + u32::from(self.node(first).width)
    }

    /// The first node of each web that was not merged into another.
    pub fn firsts(&self) -> impl Iterator<Item = (u32, Node)> {
        (0..).zip(self.nodes.iter().copied()).filter(|(id, node)| node.parent == *id && node.offset == 0)
    }

    #[inline]
    pub fn root(&mut self, mut node: u32) -> u32 {
        loop {
            let parent = self.nodes[node as usize].parent;
            if parent == node {
                return node;
            }
            let grandparent = self.nodes[parent as usize].parent;
            self.nodes[node as usize].parent = grandparent;
            node = grandparent;
        }
    }

    /// Records that `root` holds `tag` in `cells`, where it holds nothing else.
    #[inline]
    pub fn hold(&mut self, root: u32, cells: Range<u32>, tag: u32) {
        insert(&mut self.spans[root as usize], Span { start: cells.start, end: cells.end, tag });
    }

    /// Keeps other webs out of the register of `node` in `cells`. Nothing may be merged afterwards.
    pub fn cover(&mut self, node: u32, cells: Range<u32>) {
        let root = self.root(node);
        self.hold(root, cells, NONE);
    }

    /// Makes `root` live nowhere.
    pub fn vacate(&mut self, root: u32) {
        self.spans[root as usize].clear();
    }

    /// Makes the web of the root `first` as aligned as a tuple that starts there, if it can be.
    pub fn align(&mut self, first: u32, align: u8) -> bool {
        let node = self.node(first);
        let fits = node.offset.is_multiple_of(align);
        if fits {
            let web = &mut self.nodes[first as usize - usize::from(node.offset)];
            web.align = web.align.max(align);
        }
        fits
    }

    /// Gives `a` and `b` the same register, if their webs allow it.
    pub fn merge(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a == b {
            return true;
        }
        let place = |root: u32| (root - u32::from(self.node(root).offset), self.node(root).offset);
        let (mut outer, mut inner) = (place(a), place(b));
        let rank = |first: u32| (first == self.pinned, self.node(first).width);
        if rank(inner.0) > rank(outer.0) {
            std::mem::swap(&mut outer, &mut inner);
        }
        let (host, guest) = (self.node(outer.0), self.node(inner.0));
        let Some(shift) = outer.1.checked_sub(inner.1) else { return false };
        if outer.0 == inner.0
            || host.class != guest.class
            || u32::from(shift) + u32::from(guest.width) > u32::from(host.width)
            || shift & (guest.align - 1) != 0
        {
            return false;
        }
        let pairs = (outer.0 as usize + usize::from(shift)..).zip(inner.0 as usize..).take(guest.width.into());
        if pairs.clone().any(|(into, from)| interfere(&self.spans[into], &self.spans[from])) {
            return false;
        }
        self.nodes[outer.0 as usize].align = host.align.max(guest.align);
        for (into, from) in pairs {
            self.nodes[from].parent = into as u32;
            let mut moved = std::mem::take(&mut self.spans[from]);
            let kept = &mut self.spans[into];
            if moved.len() > kept.len() {
                std::mem::swap(&mut moved, kept);
            }
            absorb(kept, &moved);
        }
        true
    }
}

fn interfere(a: &[Span], b: &[Span]) -> bool {
    let (few, mut many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    few.iter().any(|span| {
        many = &many[many.partition_point(|other| other.end <= span.start)..];
        many.iter().take_while(|other| other.start < span.end).any(|other| other.tag != span.tag)
    })
}

fn absorb(spans: &mut Spans, others: &[Span]) {
    if others.len() <= 8 {
        return others.iter().for_each(|&span| insert(spans, span));
    }
    // Inserting each of many would move the tail as often.
    let tail: Vec<Span> = spans.drain(spans.partition_point(|span| span.start < others[0].start)..).collect();
    let mut tail = tail.into_iter().peekable();
    for &span in others {
        while let Some(earlier) = tail.next_if(|other| other.start < span.start) {
            insert(spans, earlier);
        }
        insert(spans, span);
    }
    tail.for_each(|span| insert(spans, span));
}

/// Adds `span`, joined with those that it overlaps.
#[inline]
fn insert(spans: &mut Spans, mut span: Span) {
    if spans.last().is_none_or(|last| last.end <= span.start) {
        return spans.push(span);
    }
    let from = spans.partition_point(|other| other.end <= span.start);
    let to = from + spans[from..].iter().take_while(|other| other.start < span.end).count();
    if from == to {
        // An input of a phi ends where the phi's node takes it over. Inserting each would move the tail as often.
        match spans.get_mut(from).filter(|next| (next.start, next.tag) == (span.end, span.tag)) {
            Some(next) => next.start = span.start,
            None => spans.insert(from, span),
        }
        return;
    }
    span.start = span.start.min(spans[from].start);
    span.end = span.end.max(spans[to - 1].end);
    spans[from] = span;
    if to > from + 1 {
        spans.drain(from + 1..to);
    }
}
