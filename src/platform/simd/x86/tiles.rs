//! The arithmetic in AVX2 and AVX-512. It is written out because the compiler vectorises such short
//! loops only at its highest level.

use super::{Avx2, Avx512, Vnni};
use crate::platform::simd::tiles::{Floats, Products, Shorts, Simd, TILE};

/// Defines methods whose bodies see the arguments in brackets as registers, and give registers.
macro_rules! with_registers {
    ($($name:ident[$($vector:ident: $array:ty as $registers:ty),*]($($scalar:ident: $kind:ty)?) -> $output:ty $body:block)+) => {$(
        #[inline(always)]
        fn $name(self, $($vector: $array,)* $($scalar: $kind)?) -> $output {
            use std::arch::x86_64::*;
            // SAFETY: `self` exists only where the CPU has the instructions, and any bits are valid numbers.
            unsafe {
                $(let $vector = std::mem::transmute::<$array, $registers>($vector);)*
                #[allow(clippy::missing_transmute_annotations, clippy::useless_transmute)]
                std::mem::transmute($body)
            }
        }
    )+};
}

/// The methods that gain nothing from registers of over 256 bits.
macro_rules! narrow_methods {
    () => { with_registers! {
        total[a: Floats as [__m256; 2]]() -> f32 {
            let eight = _mm256_add_ps(a[0], a[1]);
            let four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps::<1>(eight));
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        }
        largest[a: Floats as [__m256; 2]]() -> f32 {
            let eight = _mm256_max_ps(a[0], a[1]);
            let four = _mm_max_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps::<1>(eight));
            let two = _mm_max_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_max_ss(two, _mm_movehdup_ps(two)))
        }
        add_shorts[a: Shorts as __m256i, b: Shorts as __m256i]() -> Shorts { _mm256_add_epi16(a, b) }
        sub_shorts[a: Shorts as __m256i, b: Shorts as __m256i]() -> Shorts { _mm256_sub_epi16(a, b) }
        add_saturating[a: Shorts as __m256i, b: Shorts as __m256i]() -> Shorts { _mm256_adds_epi16(a, b) }
        relu_shorts[a: Shorts as __m256i]() -> Shorts { _mm256_max_epi16(a, _mm256_setzero_si256()) }
        add_unsigned[a: [i32; TILE] as [__m256i; 2], b: Shorts as [__m128i; 2]]() -> [i32; TILE] {
            [
                _mm256_add_epi32(a[0], _mm256_cvtepu16_epi32(b[0])),
                _mm256_add_epi32(a[1], _mm256_cvtepu16_epi32(b[1])),
            ]
        }
        clipped_squares[a: Shorts as __m256i]() -> Shorts {
            let clipped = _mm256_min_epi16(_mm256_max_epi16(a, _mm256_setzero_si256()), _mm256_set1_epi16(255));
            _mm256_srli_epi16::<4>(_mm256_mullo_epi16(clipped, clipped))
        }
        add_products[sums: Products as __m256i, a: Shorts as __m256i, b: Shorts as __m256i]() -> Products {
            _mm256_add_epi32(sums, _mm256_madd_epi16(a, b))
        }
        total_products[a: Products as __m256i]() -> i32 {
            let four = _mm_add_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
        scale_shorts[a: Shorts as __m256i](factor: i16) -> Shorts { _mm256_mulhrs_epi16(a, _mm256_set1_epi16(factor)) }
    } };
}

impl Simd for Avx2 {
    with_registers! {
        add[a: Floats as [__m256; 2], b: Floats as [__m256; 2]]() -> Floats {
            [_mm256_add_ps(a[0], b[0]), _mm256_add_ps(a[1], b[1])]
        }
        sub[a: Floats as [__m256; 2], b: Floats as [__m256; 2]]() -> Floats {
            [_mm256_sub_ps(a[0], b[0]), _mm256_sub_ps(a[1], b[1])]
        }
        mul[a: Floats as [__m256; 2], b: Floats as [__m256; 2]]() -> Floats {
            [_mm256_mul_ps(a[0], b[0]), _mm256_mul_ps(a[1], b[1])]
        }
        div[a: Floats as [__m256; 2], b: Floats as [__m256; 2]]() -> Floats {
            [_mm256_div_ps(a[0], b[0]), _mm256_div_ps(a[1], b[1])]
        }
        sqrt[a: Floats as [__m256; 2]]() -> Floats { [_mm256_sqrt_ps(a[0]), _mm256_sqrt_ps(a[1])] }
        max[a: Floats as [__m256; 2], b: Floats as [__m256; 2]]() -> Floats {
            [_mm256_max_ps(a[0], b[0]), _mm256_max_ps(a[1], b[1])]
        }
        min[a: Floats as [__m256; 2], b: Floats as [__m256; 2]]() -> Floats {
            [_mm256_min_ps(a[0], b[0]), _mm256_min_ps(a[1], b[1])]
        }
        if_greater[
            a: Floats as [__m256; 2], b: Floats as [__m256; 2],
            then: Floats as [__m256; 2], otherwise: Floats as [__m256; 2]
        ]() -> Floats {
            [
                _mm256_blendv_ps(otherwise[0], then[0], _mm256_cmp_ps::<_CMP_GT_OQ>(a[0], b[0])),
                _mm256_blendv_ps(otherwise[1], then[1], _mm256_cmp_ps::<_CMP_GT_OQ>(a[1], b[1])),
            ]
        }
        splat[](value: f32) -> Floats { [_mm256_set1_ps(value), _mm256_set1_ps(value)] }
        floats[a: [i32; TILE] as [__m256i; 2]]() -> Floats {
            [_mm256_cvtepi32_ps(a[0]), _mm256_cvtepi32_ps(a[1])]
        }
        shift_to_exponent[a: Floats as [__m256i; 2]]() -> Floats {
            [_mm256_slli_epi32::<23>(a[0]), _mm256_slli_epi32::<23>(a[1])]
        }
        paired_shorts[a: Floats as [__m256; 2], b: Floats as [__m256; 2]]() -> [[i16; 2]; TILE] {
            [
                _mm256_blend_epi16::<0xaa>(_mm256_cvtps_epi32(a[0]), _mm256_slli_epi32::<16>(_mm256_cvtps_epi32(b[0]))),
                _mm256_blend_epi16::<0xaa>(_mm256_cvtps_epi32(a[1]), _mm256_slli_epi32::<16>(_mm256_cvtps_epi32(b[1]))),
            ]
        }
        shorts[a: Floats as [__m256; 2]]() -> Shorts {
            let packed = _mm256_packs_epi32(_mm256_cvtps_epi32(a[0]), _mm256_cvtps_epi32(a[1]));
            _mm256_permute4x64_epi64::<0b11_01_10_00>(packed)
        }
    }
    narrow_methods!();
}

macro_rules! wide_methods {
    () => { with_registers! {
        add[a: Floats as __m512, b: Floats as __m512]() -> Floats { _mm512_add_ps(a, b) }
        sub[a: Floats as __m512, b: Floats as __m512]() -> Floats { _mm512_sub_ps(a, b) }
        mul[a: Floats as __m512, b: Floats as __m512]() -> Floats { _mm512_mul_ps(a, b) }
        div[a: Floats as __m512, b: Floats as __m512]() -> Floats { _mm512_div_ps(a, b) }
        sqrt[a: Floats as __m512]() -> Floats { _mm512_sqrt_ps(a) }
        max[a: Floats as __m512, b: Floats as __m512]() -> Floats { _mm512_max_ps(a, b) }
        min[a: Floats as __m512, b: Floats as __m512]() -> Floats { _mm512_min_ps(a, b) }
        shift_to_exponent[a: Floats as __m512i]() -> Floats { _mm512_slli_epi32::<23>(a) }
        paired_shorts[a: Floats as __m512, b: Floats as __m512]() -> [[i16; 2]; TILE] {
            _mm512_mask_blend_epi16(0xaaaa_aaaa, _mm512_cvtps_epi32(a), _mm512_slli_epi32::<16>(_mm512_cvtps_epi32(b)))
        }
        splat[](value: f32) -> Floats { _mm512_set1_ps(value) }
        floats[a: [i32; TILE] as __m512i]() -> Floats { _mm512_cvtepi32_ps(a) }
        shorts[a: Floats as __m512]() -> Shorts { _mm512_cvtsepi32_epi16(_mm512_cvtps_epi32(a)) }
    } };
}

impl Simd for Avx512 {
    wide_methods!();
    narrow_methods!();
}

impl Simd for Vnni {
    wide_methods!();
    narrow_methods!();
}
