//! Computed values in the shape that a browser reports them in.

use std::collections::HashMap;

use waybill_shared::page::Style;

use super::css::Property::{self, *};
use super::css::{Computed, by_commas, written};

/// Each style once.
#[derive(Default)]
pub struct Styles {
    pub list: Vec<Style>,
    known: HashMap<String, usize>,
}

impl Styles {
    pub fn add(&mut self, css: &Computed) -> usize {
        let style = style(css);
        *self.known.entry(format!("{style:?}")).or_insert_with(|| {
            self.list.push(style);
            self.list.len() - 1
        })
    }
}

fn style(css: &Computed) -> Style {
    let initial = Style::default();
    let text = |property: Property, initial: String| match css.parts(property) {
        [] => initial,
        parts => written(parts),
    };
    let is_item = css.display.ends_with("list-item");
    Style {
        display: css.display.clone(),
        visibility: text(Visibility, initial.visibility),
        content_visibility: text(ContentVisibility, initial.content_visibility),
        opacity: css.opacity(),
        position: text(Position, initial.position),
        float: if css.is_out_of_flow() { initial.float } else { text(Float, initial.float) },
        overflow_x: text(OverflowX, initial.overflow_x),
        overflow_y: text(OverflowY, initial.overflow_y),
        ink: css.ink().unwrap_or(initial.ink),
        background: css.background().unwrap_or(initial.background),
        background_image: css.has(BackgroundImage),
        font_size: css.font_size,
        white_space_collapse: text(WhiteSpaceCollapse, initial.white_space_collapse),
        text_transform: text(TextTransform, initial.text_transform),
        text_decoration_line: text(TextDecorationLine, initial.text_decoration_line),
        vertical_align: text(VerticalAlign, initial.vertical_align),
        list_style_type: if is_item {
            text(ListStyleType, "disc".to_owned())
        } else {
            String::new()
        },
        font_family: written(by_commas(css.parts(FontFamily)).next().unwrap_or_default()),
        ..initial
    }
}
