//! Replaces the C library's `pow`, so that Luau's `^` gives the same result on every system.

/// Luau's compiler, interpreter and native code all call the C library's `pow`, whose last digit
/// depends on the system and the processor. The linker prefers this definition to the library's.
// SAFETY: it has the signature of C's `pow`, and computes the same function.
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    crate::script::math::power(base, exponent)
}
