//! `waybill capture` and `waybill verify` on each page.

use crate::corpus::Corpus;
use crate::support::*;

pub fn run(corpus: &Corpus) {
    let user = User::new();
    let mut verified = 0;
    for page in &corpus.pages {
        let sentences = &page.shown().sentences;
        let quote = sentences.get(sentences.len() / 2).map(|quote| ["--quote", quote]);
        let mut capture =
            user.command(&["capture", &page.url, "--strict-network", "-o", "page.zip"]);
        let mut ran = Ran::from(capture.args(quote.into_iter().flatten()));
        if ran.code == 0 {
            ran = user.run(&["verify", "page.zip"]);
        }
        match ran.code {
            0 => verified += 1,
            code => println!("{}: exit {code}\n{}{}", page.name, ran.out, ran.err),
        }
    }
    println!("{verified} of {} pages captured, quoted and verified", corpus.pages.len());
}
