//! How the official compiler spells a number, which depends on its value alone.

/// A value this near to an integer is written as that.
const TOLERANCE: f64 = 0.0001;
const DECIMALS: f64 = 1e9;

pub(super) enum Spelling {
    Integer(i32),
    Text(String),
}

impl Spelling {
    pub(super) fn of(value: f64) -> Self {
        let (nearest, magnitude) = (value.round(), value.abs());
        if (value - nearest).abs() <= TOLERANCE && f64::from(nearest as i32) == nearest {
            return Self::Integer(nearest as i32);
        }
        let sign = if value < 0.0 { "-" } else { "" };
        if is_too_large(value) {
            return Self::Text(format!("{sign}{}", i32::MAX));
        }
        let truncated = (magnitude.fract() * DECIMALS) as u32;
        let decimals = format!("{:09}", truncated + u32::from(truncated % 1000 == 999));
        Self::Text(format!(
            "{sign}{}.{}",
            magnitude as u32,
            decimals.trim_end_matches('0')
        ))
    }

    /// What a client reads.
    pub(super) fn value(&self) -> f64 {
        match self {
            Self::Integer(value) => f64::from(*value),
            Self::Text(text) => text.parse().unwrap_or_default(),
        }
    }
}

pub(super) fn is_too_large(value: f64) -> bool {
    !(f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&value)
}
