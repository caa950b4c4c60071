//! Global memory, LDS and scratch, each of which knows its bounds.
//!
//! Allocations lie far apart, so an address names its allocation and an overrun never lands in another. Each one
//! longer than 256 bytes straddles a multiple of 4 GiB, so address arithmetic that loses a carry faults.

use crate::error::{Checked, FaultKind};
use crate::garbage;
use crate::load::Segment;

const FIRST_SLOT: u64 = 0x1000_0000_0000;
const SLOT_BITS: u32 = 34;

/// Where flat addresses reach LDS and scratch. Each aperture spans 4 GiB.
pub const SHARED_APERTURE: u64 = 1 << 48;
pub const PRIVATE_APERTURE: u64 = 2 << 48;
/// The start of the queue's scratch memory, to which each wave's offset is added.
pub const SCRATCH_BACKING: u64 = 0x0800_ffff_0000;

/// The address of allocation number `index`, aligned to 256 bytes.
pub fn allocation_address(index: usize, size: usize) -> u64 {
    FIRST_SLOT + ((index as u64) << SLOT_BITS) + (1 << 32) - (size as u64 / 2).next_multiple_of(256)
}

/// Tells the stretches of execution apart: one number for each wave between two barriers, ascending.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stretch {
    /// The first number of the running workgroup.
    pub workgroup: u32,
    /// The first number since its last barrier.
    pub phase: u32,
    /// The running wave's.
    pub wave: u32,
}

struct Allocation {
    name: String,
    address: u64,
    bytes: Vec<u8>,
    is_writable: bool,
    /// For each dword, the stretch that last stored to it. Empty until the first store.
    writers: Vec<u32>,
}

pub struct GlobalMemory<'a> {
    allocations: Vec<Allocation>,
    /// The parts of allocation 0, which is the code object.
    segments: &'a [Segment],
    pub stretch: Stretch,
}

impl<'a> GlobalMemory<'a> {
    pub fn new(image: &[u8], segments: &'a [Segment]) -> GlobalMemory<'a> {
        let mut memory = GlobalMemory { allocations: Vec::new(), segments, stretch: Stretch::default() };
        memory.allocate("the code object".into(), image.to_vec(), false);
        memory
    }

    pub fn allocate(&mut self, name: String, bytes: Vec<u8>, is_writable: bool) -> u64 {
        let address = allocation_address(self.allocations.len(), bytes.len());
        self.allocations.push(Allocation { name, address, bytes, is_writable, writers: Vec::new() });
        address
    }

    /// The content of the writable allocations, in order.
    pub fn into_buffers(self) -> Vec<Vec<u8>> {
        self.allocations.into_iter().filter(|each| each.is_writable).map(|each| each.bytes).collect()
    }

    /// Whether this offset in the image is executable.
    pub fn is_code(&self, offset: usize) -> bool {
        self.segments.iter().any(|segment| segment.is_executable && segment.range.contains(&offset))
    }

    pub fn invalidate_scalar_cache(&mut self) {
        self.allocations.iter_mut().for_each(|allocation| allocation.writers.clear());
    }

    /// The allocation and the offset in it.
    #[inline]
    fn locate(&self, address: u64, size: usize) -> Checked<(usize, usize)> {
        let index = (address.wrapping_sub(FIRST_SLOT) >> SLOT_BITS) as usize;
        let Some(allocation) = self.allocations.get(index) else {
            return FaultKind::Memory.raise(format!("the address {address:#x} is in no allocation"));
        };
        let (offset, length) = (address.wrapping_sub(allocation.address) as i64, allocation.bytes.len());
        if offset < 0 || offset as usize + size > length {
            let name = &allocation.name;
            return FaultKind::Memory
                .raise(format!("{size} bytes at offset {offset} are outside {name} ({length} bytes)"));
        }
        Ok((index, offset as usize))
    }

    #[inline]
    pub fn read(&self, address: u64, size: usize) -> Checked<&[u8]> {
        let (index, offset) = self.locate(address, size)?;
        Ok(&self.allocations[index].bytes[offset..offset + size])
    }

    /// Reads through the scalar cache, which does not see what vector stores wrote.
    pub fn read_scalar(&self, address: u64, out: &mut [u8]) -> Checked {
        // A dword may be loaded for the sake of its first byte.
        let (index, offset) = self.locate(address, out.len().saturating_sub(3).max(1))?;
        let Allocation { name, bytes, writers, .. } = &self.allocations[index];
        let Stretch { workgroup, phase, wave } = self.stretch;
        let mut writers = writers.iter().skip(offset / 4).take(out.len().div_ceil(4));
        if writers.any(|&writer| writer == wave || (workgroup..phase).contains(&writer)) {
            let problem = "a vector store wrote it earlier, which the scalar cache does not see";
            return FaultKind::Memory.raise(format!("offset {offset} of {name} may be stale: {problem}"));
        }
        for (at, byte) in (offset..).zip(out) {
            *byte = bytes.get(at).copied().unwrap_or_else(|| garbage::byte(at));
        }
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, address: u64, size: usize) -> Checked<&mut [u8]> {
        let (index, offset) = self.locate(address, size)?;
        let allocation = &mut self.allocations[index];
        let covers = |segment: &Segment| segment.range.contains(&offset) && offset + size <= segment.range.end;
        if !(allocation.is_writable || index == 0 && self.segments.iter().any(|it| it.is_writable && covers(it))) {
            return FaultKind::Memory.raise(format!("offset {offset} of {} is read-only", allocation.name));
        }
        allocation.writers.resize(allocation.bytes.len().div_ceil(4), 0);
        // Only whole dwords count: the rest of a dword may be loaded although a neighbour in it was stored.
        if size >= 4 {
            allocation.writers[offset.div_ceil(4)..(offset + size) / 4].fill(self.stretch.wave);
        }
        Ok(&mut allocation.bytes[offset..offset + size])
    }
}

/// A workgroup's LDS.
pub struct Lds {
    bytes: Vec<u8>,
    /// For each dword, how many direct loads are still filling it. Empty until the first of them.
    in_flight: Vec<u8>,
}

impl Lds {
    pub fn new(size: usize) -> Lds {
        Lds { bytes: (0..size).map(garbage::byte).collect(), in_flight: Vec::new() }
    }

    #[inline]
    pub fn bytes(&mut self, address: u32, size: usize) -> Checked<&mut [u8]> {
        let dwords = self.in_flight.iter().skip(address as usize / 4).take(size.div_ceil(4));
        if dwords.copied().any(|loads| loads != 0) {
            return FaultKind::MissingWait.raise(format!("a load to LDS offset {address} has not been waited for"));
        }
        self.bounded(address, size)
    }

    #[inline]
    fn bounded(&mut self, address: u32, size: usize) -> Checked<&mut [u8]> {
        let length = self.bytes.len();
        match self.bytes.get_mut(address as usize..address as usize + size) {
            Some(bytes) => Ok(bytes),
            None => {
                FaultKind::Memory.raise(format!("{size} bytes at offset {address} are outside LDS ({length} bytes)"))
            }
        }
    }

    /// Writes a dword that nothing may touch before [`Lds::land`].
    pub fn fill(&mut self, address: u32, dword: &[u8]) -> Checked {
        self.bounded(address, 4)?.copy_from_slice(dword);
        self.in_flight.resize(self.bytes.len().div_ceil(4), 0);
        let loads = &mut self.in_flight[address as usize / 4];
        *loads = loads.saturating_add(1);
        Ok(())
    }

    pub fn land(&mut self, address: u32) {
        let loads = &mut self.in_flight[address as usize / 4];
        *loads = loads.saturating_sub(1);
    }
}

/// A wave's private memory.
pub struct Scratch {
    /// Where the wave's part of the queue's scratch memory starts.
    pub address: u64,
    /// Bytes for each lane.
    size: usize,
    /// Each lane's bytes, as far as it has reached.
    lanes: Vec<Vec<u8>>,
}

impl Scratch {
    pub fn new(address: u64, size: usize) -> Scratch {
        Scratch { address, size, lanes: Vec::new() }
    }

    #[inline]
    pub fn bytes(&mut self, lane: usize, offset: i64, size: usize) -> Checked<&mut [u8]> {
        let (start, length) = (offset as usize, self.size);
        if offset < 0 || start + size > length {
            return FaultKind::Memory
                .raise(format!("{size} bytes at offset {offset} are outside scratch ({length} bytes)"));
        }
        self.lanes.resize(64, Vec::new());
        let bytes = &mut self.lanes[lane];
        bytes.extend((bytes.len()..start + size).map(|at| garbage::byte(at * 65 + lane * 4)));
        Ok(&mut bytes[start..start + size])
    }
}
