//! An address space: objects with gaps between them, so that an access past the end of one is seen.

use std::ops::Range;

use super::Inexact;
use super::leeway::Leeway;
use super::registers::{Bytes, Mark};

pub(super) struct Object {
    start: u64,
    pub data: Vec<u8>,
    /// For each byte; empty until one that is not exact is first stored.
    pub marks: Vec<Mark>,
    writable: bool,
    /// In scratch, the depth of the call that owns it.
    pub depth: usize,
}

impl Object {
    fn end(&self) -> u64 {
        self.start + self.data.len() as u64
    }

    /// Gives each open value one of the results that it allows. Returns them, and the offsets of poison.
    pub fn settle(&mut self, leeway: &Leeway) -> (Vec<Inexact>, Vec<usize>) {
        let (mut inexact, mut poison, mut offset) = (Vec::new(), Vec::new(), 0);
        while let Some(&mark) = self.marks.get(offset) {
            let whole = Mark::whole_value(&self.marks[offset..]);
            let Some((allowed, size)) = whole.and_then(|(open, size)| Some((leeway.allowed(open)?, size))) else {
                poison.extend((mark != Mark::EXACT).then_some(offset));
                offset += 1;
                continue;
            };
            let bytes = offset..offset + size;
            self.data[bytes.clone()].copy_from_slice(&allowed.example().to_le_bytes()[..size]);
            inexact.extend((!allowed.is_single()).then(|| Inexact { bytes, allowed: allowed.clone() }));
            offset += size;
        }
        (inexact, poison)
    }
}

pub(super) struct Space {
    name: &'static str,
    base: u64,
    gap: u64,
    /// In ascending order.
    pub objects: Vec<Object>,
}

impl Space {
    pub fn new(name: &'static str, base: u64, gap: u64) -> Space {
        Space { name, base, gap, objects: Vec::new() }
    }

    pub fn end(&self) -> u64 {
        self.objects.last().map_or(self.base, Object::end)
    }

    /// Gives the new object's address.
    pub fn allocate(&mut self, data: Vec<u8>, align: u64, writable: bool) -> u64 {
        let start = self.objects.last().map_or(self.base, |last| last.end() + self.gap).next_multiple_of(align);
        self.objects.push(Object { start, data, marks: Vec::new(), writable, depth: 0 });
        start
    }

    pub fn allocate_for_call(&mut self, data: Vec<u8>, align: u64, depth: usize) -> u64 {
        let (index, start) = (self.objects.len(), self.allocate(data, align, true));
        self.objects[index].depth = depth;
        start
    }

    /// Adds an object that may touch the last one.
    pub fn append(&mut self, data: Vec<u8>, align: u64) -> u64 {
        let start = self.end().next_multiple_of(align);
        self.objects.push(Object { start, data, marks: Vec::new(), writable: true, depth: 0 });
        start
    }

    fn find(&self, address: u64, size: usize) -> Result<(usize, Range<usize>), String> {
        let name = self.name;
        let Some(index) = self.objects.partition_point(|object| object.start <= address).checked_sub(1) else {
            return Err(format!("is out of bounds: nothing is at {address:#x} in {name}"));
        };
        let (offset, length) = (address - self.objects[index].start, self.objects[index].data.len());
        match offset.checked_add(size as u64).filter(|&end| end <= length as u64) {
            Some(end) => Ok((index, offset as usize..end as usize)),
            None => {
                Err(format!("is out of bounds: {size} bytes at offset {offset} of an object of {length} in {name}"))
            }
        }
    }

    /// Fills the part `within` of `bytes`.
    pub fn read(&self, address: u64, bytes: &mut Bytes, within: Range<usize>) -> Result<(), String> {
        let (index, range) = self.find(address, within.len())?;
        let object = &self.objects[index];
        bytes.data[within.clone()].copy_from_slice(&object.data[range.clone()]);
        if let Some(marks) = object.marks.get(range).filter(|marks| marks.iter().any(|&mark| mark != Mark::EXACT)) {
            bytes.all_marks()[within].copy_from_slice(marks);
        }
        Ok(())
    }

    pub fn write(&mut self, address: u64, bytes: &Bytes, within: Range<usize>) -> Result<(), String> {
        let (index, range) = self.find(address, within.len())?;
        let object = &mut self.objects[index];
        if !object.writable {
            return Err(format!("writes to constant memory at {address:#x}"));
        }
        object.data[range.clone()].copy_from_slice(&bytes.data[within.clone()]);
        if !bytes.marks.is_empty() {
            object.marks.resize(object.data.len(), Mark::EXACT);
            object.marks[range].copy_from_slice(&bytes.marks[within]);
        } else if let Some(marks) = object.marks.get_mut(range) {
            marks.fill(Mark::EXACT);
        }
        Ok(())
    }
}
