//! Student's t distribution, on `libm` alone so that every platform gives the same digits.

use std::f64::consts::{PI, SQRT_2};

use super::Z_95;

/// From this many degrees of freedom on, the asymptotic series are good to twelve digits, which is
/// better than the incomplete beta function.
const MANY_DEGREES: u64 = 100_000;

/// The chance that a standard normal lies further from 0 than `z`.
pub fn normal_tails(z: f64) -> f64 {
    libm::erfc(z.abs() / SQRT_2)
}

/// The chance that a Student's variable lies further from 0 than `t`: Iₓ(v/2, 1/2) at x = v / (v +
/// t²) (Abramowitz and Stegun, 26.7.1).
pub fn tails(t: f64, degrees: u64) -> f64 {
    let v = degrees as f64;
    if degrees >= MANY_DEGREES {
        // Hill's normalising transformation (Algorithm 395, 1970), to its first correction.
        let a = v - 0.5;
        let y = a * libm::log1p(t * t / v);
        return normal_tails(y.sqrt() * (1.0 + (y + 3.0) / (48.0 * a * a)));
    }
    let x = v / (v + t * t);
    let rest = 1.0 / (1.0 + v / (t * t));
    if t * t > 3.0 * v / (v + 2.0) {
        incomplete_beta(v / 2.0, 0.5, x, rest)
    } else {
        1.0 - incomplete_beta(0.5, v / 2.0, rest, x)
    }
}

/// The t that leaves 2.5% in each tail.
pub fn critical_95(degrees: u64) -> f64 {
    let (v, z) = (degrees as f64, Z_95);
    let z2 = z * z;
    // The Cornish–Fisher expansion (Abramowitz and Stegun, 26.7.5) is just below the root, and
    // Newton's method does the rest.
    let mut t =
        z + z * (z2 + 1.0) / (4.0 * v) + z * ((5.0 * z2 + 16.0) * z2 + 3.0) / (96.0 * v * v);
    if degrees < MANY_DEGREES {
        for _ in 0..20 {
            let step = (tails(t, degrees) - 0.05) / (2.0 * density(t, v));
            t += step;
            if step.abs() < 1e-9 {
                break;
            }
        }
    }
    t
}

fn density(t: f64, v: f64) -> f64 {
    let log = libm::lgamma((v + 1.0) / 2.0)
        - libm::lgamma(v / 2.0)
        - (v + 1.0) / 2.0 * libm::log1p(t * t / v);
    libm::exp(log) / (v * PI).sqrt()
}

/// The regularised incomplete beta function at `x` = 1 − `rest`, by Lentz's method on its
/// continued fraction (DLMF 8.17.22).
fn incomplete_beta(a: f64, b: f64, x: f64, rest: f64) -> f64 {
    let log_front = libm::lgamma(a + b) - libm::lgamma(a) - libm::lgamma(b)
        + a * libm::log(x)
        + b * libm::log(rest);
    let (mut fraction, mut upper, mut lower) = (1.0, 1.0, 0.0);
    for step in 1..10_000 {
        let m = f64::from(step / 2);
        let term = match step % 2 {
            0 => m * (b - m) * x / ((a + 2.0 * m - 1.0) * (a + 2.0 * m)),
            _ => -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0)),
        };
        lower = 1.0 / (1.0 + term * lower);
        upper = 1.0 + term / upper;
        fraction *= upper * lower;
        if (upper * lower - 1.0).abs() < 1e-15 {
            break;
        }
    }
    libm::exp(log_front) / (a * fraction)
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, StudentsT};

    use super::*;

    #[test]
    fn agrees_with_statrs() {
        for degrees in [1, 2, 3, 9, 30, 999, 99_999, 100_000, 1_000_000] {
            let reference = StudentsT::new(0.0, 1.0, degrees as f64).unwrap();
            assert!((reference.sf(critical_95(degrees)) - 0.025).abs() < 1e-9, "{degrees}");
            for t in [0.0, 0.3, 1.0, 1.8, 2.5, 6.0, 20.0] {
                let ratio = tails(t, degrees) / (2.0 * reference.sf(t));
                assert!((ratio - 1.0).abs() < 1e-6, "t = {t} with {degrees} degrees: {ratio}");
            }
        }
    }

    #[test]
    fn an_infinite_statistic_has_no_tail() {
        assert_eq!([5, 5_000_000].map(|degrees| tails(f64::INFINITY, degrees)), [0.0, 0.0]);
    }
}
