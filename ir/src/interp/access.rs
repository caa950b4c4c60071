//! Operations on memory. Lanes go in ascending order, and the bytes pass through `State::bytes`.

use std::ops::Range;

use super::dispatch::{LOCAL_APERTURE, PRIVATE_APERTURE};
use super::instruction::Step;
use super::leeway::{Content, Open};
use super::memory::Space;
use super::registers::{Bytes, Mark};
use super::{Checked, Fault, lanes_of};
use crate::eval::{Format, Operation, atomic};
use crate::{
    AddrSpace, AtomicOp, Denormal, ErrorKind, FloatOp, Intrinsic, MemFlags, Memory, Op, Rounding, Type, TypeMode,
};

/// For each lane.
const MAX_SCRATCH_BYTES: u64 = 512 << 10;
const MAX_COPY_BYTES: u128 = 1 << 28;

#[derive(Clone, Copy)]
enum Address {
    Global(u64),
    Local(u64),
    Private(u64),
    /// Only the bytes before `limit` pass the range check. Offsets wrap at 32 bits.
    Buffer {
        base: u64,
        offset: u32,
        limit: u64,
    },
}

fn poison_address(lane: usize) -> Fault {
    Fault::undefined(lane, "has an address that is poison")
}

impl Step<'_> {
    /// Where operand `index` points, `offset` bytes further on. An address that is not a multiple of `align` is wrong.
    fn address(&self, index: usize, lane: usize, offset: i32, align: u64) -> Checked<Address> {
        let slot = self.arg(index);
        let space = slot.ty.addr_space().unwrap_or(AddrSpace::Flat);
        if space == AddrSpace::BufferFat {
            let (resource, own) = self.registers.fat_pointer(slot, lane).ok_or_else(|| poison_address(lane))?;
            return self.buffer_address(resource, own.wrapping_add_signed(offset), 0);
        }
        let address = self.registers.word(slot.row, lane).ok_or_else(|| poison_address(lane))?;
        let address = address.wrapping_add_signed(offset.into());
        if !address.is_multiple_of(align) {
            return Err(Fault::undefined(
                lane,
                format!("promises an alignment of {align}, but its address is {address:#x}"),
            ));
        }
        Ok(match (space, address >> 32) {
            (AddrSpace::Local, _) | (AddrSpace::Flat, LOCAL_APERTURE) => Address::Local(address & 0xffff_ffff),
            (AddrSpace::Private, _) | (AddrSpace::Flat, PRIVATE_APERTURE) => Address::Private(address & 0xffff_ffff),
            _ => Address::Global(address),
        })
    }

    /// The range check leaves `unchecked` out.
    fn buffer_address(&self, resource: u128, offset: u32, unchecked: u32) -> Checked<Address> {
        let field = |start: u32, width: u32| (resource >> start) as u64 & ((1 << width) - 1);
        let (base, stride, records) = (field(0, 48), field(48, 14), field(64, 32));
        if field(62, 2) != 0 || field(119, 1) != 0 {
            return Err(Fault::new(ErrorKind::Unsupported, "has a resource that swizzles or adds the lane's number"));
        }
        let limit = match field(124, 2) {
            _ if self.program.options.architecture.is_cdna() || records == 0 => records,
            0 => stride,
            1 | 2 => u64::MAX,
            _ => records,
        };
        Ok(Address::Buffer { base: base + u64::from(unchecked), offset, limit })
    }

    /// From the resource at operand `index`, and the checked and the unchecked offset at `offsets`.
    fn buffer_operands(&self, index: usize, offsets: usize, extra: i32, lane: usize) -> Checked<Address> {
        let get = |index: usize| self.get(index, lane).ok_or_else(|| poison_address(lane));
        self.buffer_address(get(index)?, (get(offsets)? as u32).wrapping_add_signed(extra), get(offsets + 1)? as u32)
    }

    /// Calls `part` with the pieces of an access that reach memory.
    fn each_part(
        &mut self,
        address: Address,
        lane: usize,
        part: impl Fn(&mut Space, u64, &mut Bytes, Range<usize>) -> Result<(), String>,
    ) -> Checked {
        let state = &mut *self.state;
        let (size, bytes) = (state.bytes.data.len(), &mut state.bytes);
        match address {
            Address::Global(address) => part(&mut state.global, address, bytes, 0..size),
            Address::Local(address) => part(&mut state.local, address, bytes, 0..size),
            Address::Private(address) => part(&mut self.scratch[lane], address, bytes, 0..size),
            // Each dword is checked by itself.
            Address::Buffer { base, offset, limit } => (0..size).step_by(4).try_for_each(|start| {
                let (within, offset) = (start..size.min(start + 4), u64::from(offset.wrapping_add(start as u32)));
                match offset + within.len() as u64 <= limit {
                    true => part(&mut state.global, base + offset, bytes, within),
                    false => Ok(()),
                }
            }),
        }
        .map_err(|problem| Fault::undefined(lane, problem))
    }

    fn read(&mut self, address: Address, lane: usize, size: usize) -> Checked {
        self.state.bytes.reset(size);
        self.each_part(address, lane, |space, address, bytes, within| space.read(address, bytes, within))
    }

    fn write(&mut self, address: Address, lane: usize) -> Checked {
        self.each_part(address, lane, |space, address, bytes, within| space.write(address, bytes, within))
    }

    fn read_result(&mut self, address: Address, lane: usize) -> Checked {
        self.read(address, lane, self.out.ty.bytes() as usize)?;
        self.registers.unpack(self.out, lane, &self.state.bytes);
        Ok(())
    }

    fn write_operand(&mut self, address: Address, lane: usize, index: usize) -> Checked {
        self.registers.pack(self.arg(index), lane, &mut self.state.bytes);
        self.write(address, lane)
    }

    pub fn load(&mut self, memory: Memory) -> Checked {
        lanes_of(self.active).try_for_each(|lane| self.read_result(self.address(0, lane, 0, memory.align())?, lane))
    }

    pub fn store(&mut self, memory: Memory) -> Checked {
        lanes_of(self.active)
            .try_for_each(|lane| self.write_operand(self.address(0, lane, 0, memory.align())?, lane, 1))
    }

    /// Without an operation, a compare-exchange.
    pub fn atomic(&mut self, op: Option<AtomicOp>, memory: Memory) -> Checked {
        lanes_of(self.active).try_for_each(|lane| {
            let address = self.address(0, lane, 0, memory.align())?;
            match op {
                Some(op) => self.modify(address, lane, op, 1),
                None => self.exchange_if_equal(address, lane, 1, 2),
            }
        })
    }

    fn modify(&mut self, address: Address, lane: usize, op: AtomicOp, operand: usize) -> Checked {
        self.read_result(address, lane)?;
        if op == AtomicOp::Xchg {
            return self.write_operand(address, lane, operand);
        }
        let (ty, width) = (self.out.ty.element(), self.out.ty.element_bits() as usize);
        for element in 0..self.out.ty.lanes.into() {
            let operands = [self.out, self.arg(operand)].map(|slot| self.registers.small(slot.element(element), lane));
            let new = match operands {
                _ if ty.is_float() && self.program.options.leeway => self.allowed_update(op, operands),
                [Ok(old), Ok(operand)] => Ok(atomic(op, ty, self.mode, old.into(), operand.into()) as u64),
                _ => Err(Open::POISON),
            };
            self.state.bytes.set_field(element * width, width, new);
        }
        self.write(address, lane)
    }

    /// All that a float atomic may leave in one element of memory.
    fn allowed_update(&mut self, op: AtomicOp, operands: [Content; 2]) -> Content {
        let op = Op::Float(match op {
            AtomicOp::FAdd => FloatOp::Add,
            AtomicOp::FSub => FloatOp::Sub,
            AtomicOp::FMax => FloatOp::Max,
            AtomicOp::FMin => FloatOp::Min,
            AtomicOp::FMaximum => FloatOp::Maximum,
            _ => FloatOp::Minimum,
        });
        let (ty, mut modes) = (self.out.ty.element(), [self.mode; 3]);
        let (ignores_mode, rounding) = match self.func.op(self.value) {
            Op::Atomic(_, memory) => (memory.flags.contains(MemFlags::IGNORE_DENORMAL_MODE), self.mode.of(ty).rounding),
            _ => (true, Rounding::Nearest),
        };
        for (mode, input) in modes[1..].iter_mut().zip([Denormal::Ieee, Denormal::PreserveSign]) {
            *mode.of_mut(ty) = TypeMode { input, output: Denormal::PreserveSign, rounding };
        }
        let is_signalling = |operand: &Content| operand.is_ok_and(|bits| Format::of(ty).is_signalling(bits));
        // As in `llvm.minnum`, and as the instructions do under the IEEE bit, a signalling NaN may beat a number.
        if matches!(op, Op::Float(FloatOp::Min | FloatOp::Max)) && operands.iter().any(is_signalling) {
            return Err(Open::POISON);
        }
        let (flags, bias) = Default::default();
        let operation = Operation { op, ty, arg_types: &[ty; 2], flags, mode: self.mode, bias };
        self.state.leeway.evaluate(&operation, &modes[..if ignores_mode { 3 } else { 1 }], &operands)
    }

    fn exchange_if_equal(&mut self, address: Address, lane: usize, expected: usize, new: usize) -> Checked {
        self.read_result(address, lane)?;
        match self.registers.get(self.out, lane).zip(self.get(expected, lane)) {
            Some((old, expected)) if old == expected => self.write_operand(address, lane, new),
            Some(_) => Ok(()),
            None => Err(Fault::undefined(lane, "compares poison")),
        }
    }

    pub fn fill_or_copy(&mut self, memory: Memory, copies: bool) -> Checked {
        for lane in lanes_of(self.active) {
            let size = self.get(2, lane).ok_or_else(|| Fault::undefined(lane, "has a size that is poison"))?;
            if size > MAX_COPY_BYTES {
                return Err(Fault::new(
                    ErrorKind::Limit,
                    format!("moves {size} bytes, past the limit of {MAX_COPY_BYTES}"),
                ));
            }
            if size == 0 {
                continue;
            }
            self.state.charge(size as u64 / 256, self.program.options)?;
            if copies {
                self.read(self.address(1, lane, 0, memory.align())?, lane, size as usize)?;
            } else {
                let byte = self.get(1, lane);
                self.state.bytes.reset(size as usize);
                self.state.bytes.data.fill(byte.unwrap_or(0) as u8);
                if byte.is_none() {
                    self.state.bytes.all_marks().fill(Mark::POISON);
                }
            }
            self.write(self.address(0, lane, 0, memory.align())?, lane)?;
        }
        Ok(())
    }

    pub fn alloca(&mut self, align_log2: u8) -> Checked {
        for lane in lanes_of(self.active) {
            let size = self.get(0, lane).ok_or_else(|| Fault::undefined(lane, "has a size that is poison"))? as u64;
            if self.scratch[lane].end().next_multiple_of(1 << align_log2) + size > MAX_SCRATCH_BYTES {
                return Err(Fault::new(
                    ErrorKind::Limit,
                    format!("is past the limit of {MAX_SCRATCH_BYTES} bytes of scratch"),
                ));
            }
            self.state.steps += size / 256;
            let data = self.state.garbage.bytes(size as usize);
            let address = self.scratch[lane].allocate_for_call(data, 1 << align_log2, self.depth);
            self.registers.set(self.out, lane, Some(address.into()));
        }
        Ok(())
    }

    pub fn buffer(&mut self, intrinsic: Intrinsic) -> Checked {
        lanes_of(self.active).try_for_each(|lane| match intrinsic {
            Intrinsic::BufferLoad => self.read_result(self.buffer_operands(0, 1, 0, lane)?, lane),
            Intrinsic::BufferStore => self.write_operand(self.buffer_operands(1, 2, 0, lane)?, lane, 0),
            Intrinsic::BufferAtomic(op) => self.modify(self.buffer_operands(1, 2, 0, lane)?, lane, op, 0),
            Intrinsic::BufferCmpSwap => self.exchange_if_equal(self.buffer_operands(2, 3, 0, lane)?, lane, 1, 0),
            _ => {
                let fields = [(0, 48), (48, 16), (64, 32), (96, 32)].into_iter().enumerate();
                let resource =
                    fields.map(|(index, (start, width))| Some((self.get(index, lane)? & ((1 << width) - 1)) << start));
                let resource: Option<u128> = resource.sum();
                match self.out.ty == Type::ptr(AddrSpace::BufferFat) {
                    true => self.registers.set_fat_pointer(self.out, lane, resource.map(|resource| (resource, 0))),
                    false => self.registers.set(self.out, lane, resource),
                }
                Ok(())
            }
        })
    }

    /// Each lane's bytes go to its own dword, or its own four, from one address in LDS on.
    pub fn load_to_lds(&mut self, from_buffer: bool) -> Checked {
        let (size, offset) = (self.immediate(2), self.immediate(if from_buffer { 5 } else { 3 }) as i32);
        let base = self.get(1, self.first_lane()).ok_or_else(|| poison_address(self.first_lane()))? as u32;
        for lane in lanes_of(self.active) {
            let source =
                if from_buffer { self.buffer_operands(0, 3, offset, lane) } else { self.address(0, lane, offset, 1) };
            self.read(source?, lane, size)?;
            self.state.bytes.data.resize(size.max(4), 0);
            self.state.bytes.all_marks();
            let address = base.wrapping_add_signed(offset).wrapping_add(lane as u32 * if size > 4 { 16 } else { 4 });
            self.write(Address::Local(address.into()), lane)?;
        }
        Ok(())
    }

    /// What 16 lanes read is a matrix of 16 columns, row by row, and each lane gets one column.
    pub fn load_transposed(&mut self, width: usize) -> Checked {
        self.require_whole_wave()?;
        let (size, mut rows) = (self.out.ty.bytes() as usize, Vec::new());
        for lane in lanes_of(self.active) {
            self.read(self.address(0, lane, 0, 1)?, lane, size)?;
            rows.push(std::mem::take(&mut self.state.bytes));
        }
        let count = 8 * size / width;
        for lane in lanes_of(self.active) {
            self.state.bytes.reset(size);
            for index in 0..count {
                let source = match width {
                    6 => lane / 32 * 32 + index / 4 * 8 + lane / 16 % 2 * 4 + index % 4,
                    _ => lane / 16 * 16 + (16 * index + lane % 16) / count,
                };
                self.state.bytes.set_field(index * width, width, rows[source].field(lane % count * width, width));
            }
            self.registers.unpack(self.out, lane, &self.state.bytes);
        }
        Ok(())
    }
}
