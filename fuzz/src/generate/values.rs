//! Types, constants, the pool of values, vectors and the hash.

use fastrand::Rng;
use wavelift_ir::{BinaryOp, CastOp, Op, Type, Value};

use super::{Recipe, Writer, floats, pick};

pub fn edge_integer(rng: &mut Rng, ty: Type) -> u128 {
    let width = ty.element_bits();
    let bit =
        1u128 << if rng.bool() { rng.u32(..width) } else { pick(rng, &[7, 8, 15, 16, 23, 24, 31, 32, 63]) % width };
    let bits = match rng.u8(..12) {
        0 => rng.u128(..3),
        1 => rng.u128(..70),
        2 => rng.u128(1..20).wrapping_neg(),
        3 => bit,
        4 | 5 => bit - 1,
        6 => bit.wrapping_neg(),
        7 => (1u128 << (width - 1)).wrapping_sub(rng.u128(..2)),
        8 => u128::from_le_bytes(std::array::from_fn(|_| pick(rng, &[0, 0xff]))),
        _ => rng.u128(..),
    };
    bits & ty.element_mask()
}

impl Recipe {
    pub fn integer_type(&self, rng: &mut Rng) -> Type {
        if self.odd_integers && rng.u8(..3) == 0 {
            let any = rng.u32(2..128);
            return Type::int(pick(rng, &[any, any, 24, 48, 96, 128, 128]));
        }
        Type::int(pick(rng, &[1, 1, 8, 16, 32, 32, 32, 32, 32, 64, 64, 64]))
    }

    pub fn data_type(&self, rng: &mut Rng) -> Type {
        let element = if self.floats && rng.bool() { self.float_type(rng) } else { self.integer_type(rng) };
        let is_vector = self.vectors && element.bits() <= 64 && rng.u8(..3) == 0;
        element.with_lanes(if is_vector { pick(rng, &[2, 2, 3, 4]) } else { 1 })
    }

    pub fn input_word(&self, rng: &mut Rng) -> u64 {
        let ty = self.data_type(rng).element();
        let ty = if matches!(ty.bits(), 16 | 32 | 64) { ty } else { Type::I32 };
        (0..64 / ty.bits()).fold(0, |word, index| word | (edge_bits(rng, ty) as u64) << (index * ty.bits()))
    }
}

fn edge_bits(rng: &mut Rng, ty: Type) -> u128 {
    if ty.is_float() { floats::edge_float(rng, ty) } else { edge_integer(rng, ty) }
}

impl Writer<'_> {
    pub fn chance(&mut self, hundredths: u8) -> bool {
        self.rng.u8(..100) < hundredths
    }

    pub fn ty(&self, value: Value) -> Type {
        self.b.func.ty(value)
    }

    /// Marks all that `write` makes as not to be reduced.
    pub fn guard<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.b.func.values.len();
        let result = write(self);
        let func = &self.b.func;
        self.guards.extend(func.values.keys().skip(first).filter(|&value| !func.op(value).is_constant()));
        result
    }

    pub fn note_new_values(&mut self) {
        for number in self.used.len()..self.b.func.values.len() {
            let args = self.b.func.args(Value::from_u32(number as u32)).iter().map(|arg| arg.as_u32() as usize);
            args.clone().for_each(|arg| self.used[arg] = true);
            self.divergent.push(args.clone().any(|arg| self.divergent[arg]));
            self.used.push(false);
        }
    }

    pub fn mark_divergent(&mut self, value: Value) {
        self.note_new_values();
        self.divergent[value.as_u32() as usize] = true;
    }

    pub fn is_divergent(&mut self, value: Value) -> bool {
        self.note_new_values();
        self.divergent[value.as_u32() as usize]
    }

    /// Decides afresh whether what comes next uses only uniform values.
    pub fn choose_uniformity(&mut self) {
        self.only_uniform = self.chance(self.recipe.uniform);
    }

    fn each_element(&mut self, ty: Type, mut element: impl FnMut(&mut Self) -> Value) -> Value {
        let elements: Vec<Value> = (0..ty.lanes).map(|_| element(self)).collect();
        self.b.build_vector(&elements)
    }

    pub fn splat(&mut self, ty: Type, bits: u128) -> Value {
        self.each_element(ty, |w| w.b.func.constant(ty.element(), bits))
    }

    pub fn constant(&mut self, ty: Type) -> Value {
        self.each_element(ty, |w| w.b.func.constant(ty.element(), edge_bits(w.rng, ty.element())))
    }

    pub fn with_constant(&mut self, op: BinaryOp, value: Value, bits: u128) -> Value {
        let constant = self.splat(self.ty(value), bits);
        self.b.binary(op, value, constant)
    }

    /// A value from the pool, more likely a recent one.
    pub fn find(&mut self, fits: impl Fn(Type) -> bool) -> Option<Value> {
        self.note_new_values();
        let allowed = |value: &Value| {
            let ty = self.ty(*value);
            fits(ty) && (!self.only_uniform || ty.addr_space().is_some() || !self.divergent[value.as_u32() as usize])
        };
        let found: Vec<Value> = self.pool.iter().copied().filter(allowed).collect();
        let oldest = if self.rng.bool() { 0 } else { found.len().saturating_sub(3) };
        (!found.is_empty()).then(|| pick(self.rng, &found[oldest..]))
    }

    /// A constant, a new expression, or a value from the pool.
    pub fn operand(&mut self, ty: Type) -> Value {
        match self.rng.u8(..100) {
            _ if ty.addr_space().is_some() => self.row(ty),
            0..15 => self.constant(ty),
            15..50 if self.expression_depth < self.recipe.expression_depth => self.expression(ty),
            50..70 if ty.is_float() && ty.bytes() <= 32 => self.read_float(ty),
            _ => self.variable(ty),
        }
    }

    pub fn operands<const N: usize>(&mut self, ty: Type) -> [Value; N] {
        std::array::from_fn(|_| self.operand(ty))
    }

    /// A value from the pool, converted if need be.
    pub fn variable(&mut self, ty: Type) -> Value {
        if let Some(value) = self.find(|other| other == ty).filter(|_| self.chance(85)) {
            return value;
        }
        let is_data = |other: Type| other.addr_space().is_none();
        match self.find(|other| is_data(other) && (!ty.is_vector() || other.bits() == ty.bits())) {
            Some(value) => self.reinterpret(value, ty),
            None if ty.is_vector() => self.each_element(ty, |w| w.variable(ty.element())),
            None => self.constant(ty),
        }
    }

    pub fn reinterpret(&mut self, mut value: Value, ty: Type) -> Value {
        let from = self.ty(value);
        if from.bits() != ty.bits() {
            if from.is_vector() && (from.bits() > 128 || self.rng.bool()) {
                value = self.b.extract(value, self.rng.u16(..from.lanes));
            }
            let bits = self.b.bitcast(Type::int(self.ty(value).bits()), value);
            value = self.b.resize(Type::int(ty.bits()), bits, self.rng.bool());
        }
        self.b.bitcast(ty, value)
    }

    pub fn expression(&mut self, ty: Type) -> Value {
        self.expression_depth += 1;
        let value = match self.rng.u8(..100) {
            0..8 => {
                let per_element = self.rng.bool();
                let condition = self.operand(Type::I1.with_lanes(if per_element { ty.lanes } else { 1 }));
                let [a, b] = self.operands(ty);
                self.b.select(condition, a, b)
            }
            8 => {
                let value = self.operand(ty);
                self.b.push(Op::Freeze, ty, &[value])
            }
            9..16 if self.recipe.vectors && ty.element_bits() <= 64 => self.through_vector(ty),
            _ if ty.is_float() => self.float_expression(ty),
            _ => self.integer_expression(ty),
        };
        self.expression_depth -= 1;
        value
    }

    /// An integer below `limit`.
    pub fn below(&mut self, ty: Type, limit: u32) -> Value {
        if self.chance(40) {
            let bits = self.rng.u32(..limit);
            return self.splat(ty, bits.into());
        }
        let value = self.variable(ty);
        match self.rng.bool() {
            _ if limit.is_power_of_two() => self.with_constant(BinaryOp::And, value, (limit - 1).into()),
            true => self.with_constant(BinaryOp::URem, value, limit.into()),
            false => self.with_constant(BinaryOp::UMin, value, (limit - 1).into()),
        }
    }

    fn insert(&mut self, vector: Value) -> Value {
        let ty = self.ty(vector);
        let (element, index) = (self.operand(ty.element()), self.below(Type::I32, ty.lanes.into()));
        self.b.push(Op::Insert, ty, &[vector, element, index])
    }

    fn extract(&mut self, vector: Value) -> Value {
        let ty = self.ty(vector);
        let index = self.below(Type::I32, ty.lanes.into());
        self.b.push(Op::Extract, ty.element(), &[vector, index])
    }

    fn through_vector(&mut self, ty: Type) -> Value {
        let lanes = if ty.is_vector() { ty.lanes } else { self.rng.u16(2..=4) };
        let vector = self.operand(ty.with_lanes(lanes));
        if ty.is_vector() { self.insert(vector) } else { self.extract(vector) }
    }

    /// Indexes a vector of 9 to 32 words, which is done with relative moves if the index is uniform.
    pub fn long_vector(&mut self) {
        let mut vector = self.find(|ty| ty.bits() > 256).filter(|_| self.chance(70)).unwrap_or_else(|| {
            let element = pick(self.rng, &[Type::I32, Type::I32, Type::I64, Type::I16]);
            let lanes = (self.rng.u32(10..=32) * 32 / element.bits()) as u16;
            self.each_element(element.with_lanes(lanes), |w| match w.chance(30) {
                true => w.constant(element),
                false => w.variable(element),
            })
        });
        self.only_uniform = self.chance(80);
        if self.rng.bool() {
            vector = self.insert(vector);
        }
        let element = self.extract(vector);
        self.pool.extend([vector, element]);
    }

    /// Makes the hash depend on every bit of `value`, or of one element if it is a long vector.
    pub fn observe(&mut self, value: Value) {
        let ty = self.ty(value);
        if ty.addr_space().is_some() {
            return;
        }
        if ty.is_vector() {
            let first = self.rng.u16(..ty.lanes);
            for lane in if ty.lanes > 4 { first..first + 1 } else { 0..ty.lanes } {
                let element = self.b.extract(value, lane);
                self.observe(element);
            }
            return;
        }
        let bits = self.b.bitcast(Type::int(ty.bits()), value);
        for shift in (0..ty.bits()).step_by(32) {
            let part = if shift == 0 { bits } else { self.b.binary_imm(BinaryOp::LShr, bits, shift.into()) };
            let word = self.b.cast(if ty.bits() > 32 { CastOp::Trunc } else { CastOp::ZExt }, Type::I32, part);
            let scaled = self.b.binary_imm(BinaryOp::Mul, self.hash, 33);
            self.hash = self.b.binary(BinaryOp::Add, scaled, word);
        }
    }

    /// Observes what nothing uses yet among the pool's values from `first` on.
    pub fn observe_unused(&mut self, first: usize) {
        self.note_new_values();
        for index in first..self.pool.len() {
            let value = self.pool[index];
            if !self.used[value.as_u32() as usize] {
                self.observe(value);
            }
        }
    }
}
