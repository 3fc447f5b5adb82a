//! The scan for x86-64 with AVX2: 32 kinds at a time.
#![allow(unsafe_code)]

use std::arch::x86_64::{__m256i, _mm256_movemask_epi8, _mm256_or_si256, _mm256_shuffle_epi8};
use std::mem::transmute;

use super::{Blockers, Copies, Kinds, MAX_KINDS};
use crate::cpu::Avx2;

/// By copy and its blockers' two side counts, the copy's bit if a side is untouched. A shuffle looks 32
/// holds up at once, and gives 0 for those whose top bit is set: the covered and the gone.
const FREE: [[u8; 32]; 4] = {
    let (mut tables, mut entry) = ([[0; 32]; 4], 0);
    while entry < 4 * 32 {
        let (copy, index) = (entry / 32, entry % 32);
        tables[copy][index] = (Blockers(index as u8 % 16).is_free() as u8) << copy;
        entry += 1;
    }
    tables
};

/// By a set of copies, all ones if it has at least two, at least three, and four.
const AT_LEAST: [[u8; 32]; 3] = {
    let (mut tables, mut entry) = ([[0; 32]; 3], 0_usize);
    while entry < 3 * 32 {
        let (table, index) = (entry / 32, entry % 32);
        tables[table][index] =
            if (index % 16).count_ones() as usize >= table + 2 { 0xFF } else { 0 };
        entry += 1;
    }
    tables
};

#[inline(always)]
pub fn scan<const LIMIT: usize>(
    _: Avx2,
    blockers: &[[Blockers; MAX_KINDS]; 4],
    free: &mut [Copies; MAX_KINDS],
) -> [Kinds; 3] {
    let mut matching = [0; 3];
    for (block, free) in free.as_chunks_mut::<32>().0[..LIMIT / 32].iter_mut().enumerate() {
        // SAFETY: the first argument proves that the CPU has AVX2, and any 32 bytes are a valid
        // vector, as any vector is 32 valid bytes.
        unsafe {
            let mut copies = transmute::<[u8; 32], __m256i>([0; 32]);
            for (table, blockers) in FREE.into_iter().zip(blockers) {
                let table = transmute::<[u8; 32], __m256i>(table);
                let blockers = transmute::<[Blockers; 32], __m256i>(blockers.as_chunks().0[block]);
                copies = _mm256_or_si256(copies, _mm256_shuffle_epi8(table, blockers));
            }
            *free = transmute::<__m256i, [Copies; 32]>(copies);
            for (set, table) in matching.iter_mut().zip(AT_LEAST) {
                let has_enough = _mm256_shuffle_epi8(transmute::<[u8; 32], __m256i>(table), copies);
                *set |= Kinds::from(_mm256_movemask_epi8(has_enough) as u32) << (32 * block);
            }
        }
    }
    matching
}
