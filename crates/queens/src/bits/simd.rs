//! Which vector instructions to use. Every path is compiled into every build from the same
//! source, and one is chosen when the program runs.

use std::fmt;

use fearless_simd::Level;

/// A set of vector instructions. It changes a count's speed, and never its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// The widest that this processor has.
    #[default]
    Auto,
    /// AVX-512, as Intel's Ice Lake, AMD's Zen 4 and their successors have it.
    Avx512,
    /// AVX2.
    Avx2,
    /// Runs anywhere: with 128-bit vectors on x86 (SSE) and 64-bit ARM (NEON), or with none.
    Portable,
}

impl Simd {
    /// Whether this processor has them.
    pub fn is_available(self) -> bool {
        self.level().is_some()
    }

    /// What `Auto` means on this processor. Any other choice means itself.
    pub(super) fn resolved(self) -> Self {
        let widest = [Self::Avx512, Self::Avx2].into_iter().find(|simd| simd.is_available());
        if self == Self::Auto { widest.unwrap_or(Self::Portable) } else { self }
    }

    pub(super) fn level(self) -> Option<Level> {
        match self {
            Self::Auto => self.resolved().level(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Portable => {
                Some(Level::new().as_sse4_2().map_or(Level::baseline(), Level::Sse4_2))
            }
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            _ => (self == Self::Portable).then(Level::new),
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
        })
    }
}
