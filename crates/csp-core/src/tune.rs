pub(crate) fn get(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(default)
}
macro_rules! tune {
    ($name:literal, $default:expr) => {{
        static V: std::sync::LazyLock<f64> =
            std::sync::LazyLock::new(|| crate::tune::get($name, $default as f64));
        *V
    }};
}
