//! Each instruction set's arithmetic, against the same on one number at a time.

use std::array::from_fn;

use rand::{RngExt, SeedableRng};

use super::{
    Floats, Lanes, MatMul, Native, Pairs, Portable, ROWS, Shorts, TILE, for_each_detected,
};
use crate::game::Random;

const ROUNDS: usize = 200;

/// Of all magnitudes that fit 32 bits. Some lie halfway between whole numbers.
fn floats(random: &mut Random) -> Floats {
    from_fn(|_| (random.random::<i32>() >> random.random_range(0..32)) as f32 / 4.0)
}

fn shorts(random: &mut Random) -> Shorts {
    from_fn(|_| random.random::<i16>() >> random.random_range(0..16))
}

fn each<T: Copy, U, const N: usize>(one: [T; N], other: [T; N], of: fn(T, T) -> U) -> [U; N] {
    from_fn(|lane| of(one[lane], other[lane]))
}

fn check_floats(simd: impl MatMul, a: Floats, b: Floats) {
    assert_eq!(simd.add(a, b), each(a, b, |a, b| a + b));
    assert_eq!(simd.sub(a, b), each(a, b, |a, b| a - b));
    assert_eq!(simd.mul(a, b), each(a, b, |a, b| a * b));
    assert_eq!(simd.div(a, simd.splat(3.0)), a.map(|a| a / 3.0));
    assert_eq!(simd.sqrt(simd.relu(a)), a.map(|a| a.max(0.0).sqrt()));
    assert_eq!(simd.max(a, b), each(a, b, f32::max));
    assert_eq!(simd.min(a, b), each(a, b, f32::min));
    assert_eq!(simd.if_greater(a, b, b, a), each(a, b, f32::min));
    assert_eq!(simd.largest(a), a.into_iter().fold(f32::MIN, f32::max));
    let [w, x, y, z] = from_fn(|at| (a[at] + a[at + 8]) + (a[at + 4] + a[at + 12]));
    assert_eq!(simd.total(a), (w + y) + (x + z));
    let whole = a.map(|a| a as i32 + 1);
    assert_eq!(simd.floats(whole), whole.map(|whole| whole as f32));
    assert_eq!(simd.shorts(a), a.map(|a| a.round_ties_even() as i16));
    let [a, b] = [a, b].map(|values| values.map(|value| value % 32_000.0));
    let paired = each(a, b, |a, b| [a, b].map(|x| x.round_ties_even() as i16));
    assert_eq!(simd.paired_shorts(a, b), paired);
    let exponents = a.map(|a| a % 50.0);
    for (power, exponent) in simd.exp2(exponents).into_iter().zip(exponents) {
        assert!((power / exponent.exp2() - 1.0).abs() < 5e-6);
    }
}

fn dot(one: impl IntoIterator<Item = i16>, other: impl IntoIterator<Item = i16>) -> i32 {
    let products = (one.into_iter().zip(other)).map(|(a, b)| i32::from(a) * i32::from(b));
    products.fold(0, i32::wrapping_add)
}

fn check_shorts(simd: impl MatMul, a: Shorts, b: Shorts) {
    assert_eq!(simd.add_shorts(a, b), each(a, b, i16::wrapping_add));
    assert_eq!(simd.sub_shorts(a, b), each(a, b, i16::wrapping_sub));
    assert_eq!(simd.add_saturating(a, b), each(a, b, i16::saturating_add));
    assert_eq!(simd.relu_shorts(a), a.map(|a| a.max(0)));
    let sums = each(a, b, |a, b| i32::from(a) + i32::from(b.cast_unsigned()));
    assert_eq!(simd.add_unsigned(a.map(i32::from), b), sums);
    let squares = a.map(|a| (i32::from(a.clamp(0, 255)).pow(2) / 16) as i16);
    assert_eq!(simd.clipped_squares(a), squares);
    let products = simd.add_products([1; _], a, b);
    assert_eq!(simd.total_products(products), dot(a, b).wrapping_add(8));
    let factor = b[0] & i16::MAX;
    let scaled = a.map(|a| ((i32::from(a) * i32::from(factor) + (1 << 14)) >> 15) as i16);
    assert_eq!(simd.scale_shorts(a, factor), scaled);
}

fn check_product<const HEIGHT: usize, const TILES: usize>(simd: impl MatMul, random: &mut Random) {
    let length = random.random_range(1..20);
    let inputs: Vec<[i16; 2]> = (0..HEIGHT * length).map(|_| random.random()).collect();
    let weights = Vec::from_iter((0..TILES * length).map(|_| Pairs(random.random())));
    let sum = |tile: usize, row: usize, column: usize| {
        let inputs = inputs[row * length..][..length].as_flattened();
        let weights = weights[tile * length..].iter();
        dot(inputs.to_vec(), weights.flat_map(|pairs| pairs.0[column]))
    };
    let expected: [[[i32; TILE]; HEIGHT]; TILES] =
        from_fn(|tile| from_fn(|row| from_fn(|column| sum(tile, row, column))));
    assert_eq!(simd.multiply(&inputs, &weights, |_| {}), expected);
}

fn check(simd: impl MatMul) {
    let random = &mut Random::seed_from_u64(1);
    for _ in 0..ROUNDS {
        check_floats(simd, floats(random), floats(random));
        check_shorts(simd, shorts(random), shorts(random));
        check_product::<ROWS, 1>(simd, random);
        check_product::<{ ROWS - 1 }, 2>(simd, random);
    }
}

#[test]
fn every_instruction_set_agrees_with_scalar_arithmetic() {
    check(Portable);
    for_each_detected!(|simd| check(simd));
}

#[test]
fn lanes_agree_with_their_words() {
    let Some(isa) = Native::detect() else {
        return crate::io::output::complain("skipped: this CPU has no AVX2");
    };
    let random = &mut Random::seed_from_u64(2);
    for _ in 0..ROUNDS {
        // Many of the words are empty or equal.
        let [a, b]: [[u64; 4]; 2] =
            from_fn(|_| from_fn(|_| [0, 1, random.random()][random.random_range(0..3)]));
        let counts = from_fn(|_| random.random_range(0..64));
        let [one, other, shifts] = [a, b, counts].map(|words| Lanes::new(isa, words));
        assert_eq!((one + other).words(), each(a, b, u64::wrapping_add));
        assert_eq!((one - other).words(), each(a, b, u64::wrapping_sub));
        assert_eq!((one & !other).words(), each(a, b, |a, b| a & !b));
        assert_eq!((one | other).words(), each(a, b, |a, b| a | b));
        assert_eq!((one << shifts).words(), each(a, counts, |a, by| a << by));
        assert_eq!((one >> shifts).words(), each(a, counts, |a, by| a >> by));
        assert_eq!(one.union(), a[0] | a[1] | a[2] | a[3]);
        assert_eq!(one.meets(other), each(a, b, |a, b| a & b) != [0; 4]);
        let kept = each(a, b, |a, b| if b == 0 { 0 } else { a });
        assert_eq!(one.only_if(other).words(), kept);
    }
}
