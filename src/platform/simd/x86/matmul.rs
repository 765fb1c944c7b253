//! The matrix product in AVX2, AVX-512 and VNNI.

use std::arch::x86_64::*;

use crate::platform::simd::matmul::{MatMul, Pairs, ROWS, Sums, unrolled};

/// The kernel of an instruction set, in which a tile's sums fill the registers numbered `$part`.
macro_rules! x86_kernel {
    (
        $isa:ident, $feature:literal, $register:ident[$($part:literal)+], $splat:ident,
        |$sums:ident, $one:ident, $other:ident| $add_products:expr
    ) => {
        impl MatMul for super::$isa {
            const TAKES_BANDS: bool = [$($part),+].len() == 1;

            #[inline(always)]
            fn multiply<const HEIGHT: usize, const TILES: usize>(
                self,
                inputs: &[[i16; 2]],
                weights: &[Pairs],
                prefetch: impl Fn(usize),
            ) -> [Sums<HEIGHT>; TILES] {
                type Tile = [$register; [$($part),+].len()];
                let length = weights.len() / TILES;
                let mut rows = [inputs; HEIGHT];
                let mut tiles = [weights; TILES];
                unrolled!(row in ROWS {
                    if row < HEIGHT { rows[row] = &inputs[row * length..][..length] }
                });
                unrolled!(tile in WIDEST_BAND {
                    if tile < TILES { tiles[tile] = &weights[tile * length..][..length] }
                });
                let mut all: [[Tile; HEIGHT]; TILES] = bytemuck::Zeroable::zeroed();
                for index in 0..length {
                    prefetch(index);
                    unrolled!(row in ROWS {
                        unrolled!(tile in WIDEST_BAND {
                            if row < HEIGHT && tile < TILES {
                                let weights: Tile = bytemuck::must_cast(tiles[tile][index].0);
                                // SAFETY: `self` exists only where the CPU has the feature.
                                $(all[tile][row][$part] = unsafe {
                                    let $one = $splat(bytemuck::must_cast(rows[row][index]));
                                    let $sums = all[tile][row][$part];
                                    let $other = weights[$part];
                                    $add_products
                                };)+
                            }
                        });
                    });
                }
                bytemuck::must_cast(all)
            }

            fn peak_loop(self) -> Option<usize> {
                use std::hint::black_box;
                const ROUNDS: usize = 100_000;
                #[target_feature(enable = $feature)]
                fn peak_loop() {
                    let $other = black_box($splat(3));
                    let mut all = black_box([[$other; 2]; ROWS]);
                    for _ in 0..ROUNDS {
                        unrolled!(row in ROWS {
                            unrolled!(half in [0 1] {
                                let [$sums, $one] = [all[row][half]; 2];
                                all[row][half] = $add_products;
                            });
                        });
                    }
                    black_box(all);
                }
                // SAFETY: `self` exists only where the CPU has the feature.
                unsafe { peak_loop() };
                Some(ROUNDS * ROWS * 2 * size_of::<$register>() / size_of::<i16>())
            }
        }
    };
}

x86_kernel! {
    Avx2, "avx2", __m256i[0 1], _mm256_set1_epi32,
    |sums, one, other| _mm256_add_epi32(sums, _mm256_madd_epi16(one, other))
}
x86_kernel! {
    Avx512, "avx512bw", __m512i[0], _mm512_set1_epi32,
    |sums, one, other| _mm512_add_epi32(sums, _mm512_madd_epi16(one, other))
}
x86_kernel! {
    Vnni, "avx512vnni", __m512i[0], _mm512_set1_epi32,
    |sums, one, other| _mm512_dpwssd_epi32(sums, one, other)
}
