//! A scene as an SVG file. The browser draws with the same styles and paints.

use crate::scene::{Figure, Scene, Shape, hundredths};

pub const STYLES: &str = include_str!("board.css");
pub const PAINTS: &str = include_str!("paints.svg");

/// The pixels along the picture's longer side.
const SIZE: f32 = 640.0;

fn escaped(text: &str) -> String {
    let is_forbidden =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let text = text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    text.replace(is_forbidden, "\u{fffd}")
}

fn element(shape: &Shape) -> String {
    let mut common = format!(r#"class="{}""#, shape.class);
    if let [x, y] = shape.at.map(hundredths)
        && [x, y] != [0, 0]
    {
        common += &format!(r#" transform="translate({x} {y})""#);
    }
    common.extend(
        shape
            .opacity
            .map(|opacity| format!(r#" opacity="{opacity}""#)),
    );
    match &shape.figure {
        Figure::Circle { radius } => format!(r#"<circle {common} r="{}"/>"#, hundredths(*radius)),
        Figure::Path { path } => format!(r#"<path {common} d="{path}"/>"#),
        Figure::Text { text, size } => {
            let text = escaped(text);
            let size = hundredths(*size);
            format!(r#"<text {common} font-size="{size}" dy=".35em">{text}</text>"#)
        }
        Figure::Group { parts } => format!(
            "<g {common}>{}</g>",
            String::from_iter(parts.iter().map(element))
        ),
    }
}

pub fn document(scene: &Scene) -> String {
    let [left, top, width, height] = scene.bounds.map(hundredths);
    let [across, down] =
        [width, height].map(|length| (SIZE * length as f32 / width.max(height) as f32).ceil());
    let title = match &scene.result {
        Some(ending) => ending.text.clone(),
        None => format!("{} to move", scene.sides[scene.turn].name),
    };
    let shapes: String = scene
        .shapes
        .iter()
        .map(|shape| element(shape) + "\n")
        .collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"scene\" width=\"{across}\" height=\"{down}\" \
         viewBox=\"{left} {top} {width} {height}\">\n<title>{}</title>\n<style>\n{STYLES}</style>\n{PAINTS}{shapes}</svg>\n",
        escaped(&title)
    )
}
