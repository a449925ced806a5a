//! Colours assembly text.

use anstyle::{AnsiColor, Style};
use bytewright::{Listing, TokenKind};
use std::fmt::Write;

pub(crate) fn coloured_listing(listing: &Listing) -> String {
    let text = &listing.text;
    let mut coloured = String::with_capacity(text.len() * 2);
    let mut done = 0;
    for (kind, span) in listing.tokens() {
        let (token, style) = (span.range(), style(kind));
        let _ = write!(
            coloured,
            "{}{style}{}{style:#}",
            &text[done..token.start],
            &text[token.clone()]
        );
        done = token.end;
    }
    coloured + &text[done..]
}

fn style(kind: TokenKind) -> Style {
    match kind {
        TokenKind::Annotation | TokenKind::Comment => Style::new().dimmed(),
        TokenKind::Label => AnsiColor::Yellow.on_default().bold(),
        TokenKind::Directive => AnsiColor::Magenta.on_default().bold(),
        TokenKind::Mnemonic => Style::new().bold(),
        TokenKind::Number => AnsiColor::Cyan.on_default(),
        TokenKind::String => AnsiColor::Green.on_default(),
        _ => Style::new(),
    }
}
