//! The styles, icons and scripts that the board of `anyply gui` and the report page share.

pub const THEME: &str = include_str!("theme.css");
pub const CONTROLS: &str = include_str!("controls.css");
pub const DOM: &str = include_str!("dom.js");
pub const SHAPES: &str = include_str!("shapes.js");
pub const LOGO: &str = include_str!("logo.svg");
pub const ICONS: &str = include_str!("icons.svg");
