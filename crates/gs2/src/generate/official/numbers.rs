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

/// The digits that source needs to give these, if they are others.
pub(crate) fn source_of_number(written: &[u8]) -> Option<String> {
    let written = str::from_utf8(written).ok()?;
    let gives_it = |source: &str| {
        source.parse().is_ok_and(
            |value| matches!(Spelling::of(value), Spelling::Text(text) if text == written),
        )
    };
    let other = match written.split_once('.') {
        Some((whole, decimals)) => format!("{whole}.{decimals:0<9}5"),
        None => "4294967296".into(),
    };
    (!gives_it(written) && gives_it(&other)).then_some(other)
}
