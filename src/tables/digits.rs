//! Reading a fraction such as `0.391` eight digits at a time, since most of a large table is those.
//!
//! The way of adding up the digits is from Lemire (2021), "Number parsing at a gigabyte per second".

const ZEROS: u64 = 0x3030_3030_3030_3030;
const MOST_DECIMALS: usize = 19;
/// 2¹²⁷ over 10¹⁹, rounded down.
const RECIPROCAL: u128 = (1 << 127) / 10u128.pow(MOST_DECIMALS as u32);
/// A run of ones and then one of zeros. A slice that starts n bytes before the middle is a mask
/// that keeps n bytes.
static MASKS: [[u8; 24]; 2] = [[0xff; 24], [0; 24]];

/// The float nearest the cell from `start` to `end`, if it is `0.` or `0,` and up to 19 digits.
/// Bytes after the cell are read too, so one near the end of `text` is left to the general parser.
#[inline(always)]
pub fn fraction(text: &[u8], start: usize, end: usize) -> Option<f64> {
    let [b'0', b'.' | b',', decimals @ ..] = text.get(start..)?.first_chunk::<26>()? else {
        return None;
    };
    let count = end.wrapping_sub(start + 2);
    if !(1..=MOST_DECIMALS).contains(&count) {
        return None;
    }
    let masks = &MASKS.as_flattened()[24 - count..][..24];
    let word = |bytes: &[u8], place: usize| u64::from_le_bytes(bytes.as_chunks().0[place]);
    let digits = |place: usize| (word(decimals, place) ^ ZEROS) & word(masks, place);
    if count <= 8 {
        // Both numbers are exact, so their quotient is the nearest float.
        return are_digits(digits(0)).then(|| f64::from(value_of(digits(0))) / 1e8);
    }
    if !(are_digits(digits(0)) & are_digits(digits(1)) & are_digits(digits(2))) {
        return None;
    }
    let first_sixteen =
        u64::from(value_of(digits(0))) * 100_000_000 + u64::from(value_of(digits(1)));
    over_ten_to_the_19(first_sixteen * 1000 + u64::from(value_of(digits(2) << 40)))
}

/// Whether each byte is from 0 to 9.
#[inline(always)]
fn are_digits(digits: u64) -> bool {
    (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 == 0
}

#[inline(always)]
fn value_of(digits: u64) -> u32 {
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    fours as u32 * 10_000 + (fours >> 32) as u32
}

/// The nearest float, unless the quotient is so close to halfway between two that this cannot tell.
#[inline(always)]
fn over_ten_to_the_19(whole: u64) -> Option<f64> {
    let shift = std::num::NonZero::new(whole)?.leading_zeros();
    // The quotient, times 2 to the power of 62 + shift, is from this up to two more.
    let least = ((u128::from(whole << shift) * RECIPROCAL) >> 65) as i64;
    let scale = f64::from_bits(u64::from(1023 - 62 - shift) << 52);
    (least as f64 == (least + 2) as f64).then_some(least as f64 * scale)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(cell: &str) -> Option<f64> {
        fraction(format!("{cell},{}", "9".repeat(30)).as_bytes(), 0, cell.len())
    }

    #[test]
    fn usual_cells_are_read_and_others_are_left() {
        for cell in ["0.5", "0.3910275566216699", "0.9999999999999999999", "0.0000000000000000001"]
        {
            assert_eq!(read(cell), cell.parse().ok());
        }
        for cell in
            ["0.", "0.5%", "0.12345678e-3", "0.12345678901234567x", "0.12345678901234567890"]
        {
            assert_eq!(read(cell), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, ..crate::seeded() })]

        #[test]
        fn any_digits_are_read_as_the_standard_library_reads_them(cell in "0\\.0{0,6}[0-9]{1,19}") {
            prop_assert!(read(&cell).is_none_or(|value| Ok(value) == cell.parse()));
        }

        #[test]
        fn so_are_those_next_to_halfway_between_two_floats(low in (1u128 << 52)..(1 << 53), nudge in 0..3u128) {
            let halfway = ((2 * low + 1) * 10u128.pow(19)) >> 54;
            let cell = format!("0.{:019}", halfway + nudge - 1);
            prop_assert!(read(&cell).is_none_or(|value| Ok(value) == cell.parse()));
        }
    }
}
