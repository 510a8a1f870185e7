//! A cited bundle holds the quoted sentences, and no neighbour.

use super::*;

#[test]
fn the_next_sentence_stays_whatever_it_starts_with() {
    let mut scene = Scene::new();
    let notes = scene.case("sentences.html");
    let chat = scene
        .page("<p>see you at eight<br>the door code is 4711<p>It sank.<sup>3</sup> 12 drowned.");
    let quotes = [
        "The port closed on Monday.",
        "the contract was signed friday.",
        "The tender was cancelled.",
    ];
    quotes.iter().for_each(|quote| scene.check(&notes, &[(quote, CLEAN)]));
    scene.check(&chat, &[("at eight", CLEAN), ("It sank.", CLEAN)]);
    let everything = scene.bundled_text(&notes, "cited", "*");
    assert!(
        quotes.iter().all(|quote| everything.contains(quote))
            && everything.contains("see you at eight")
    );
    for neighbour in ["14 staff", "hi there", "keep the rest", "40,000", "door code", "drowned"] {
        assert!(!everything.contains(neighbour), "{neighbour}");
    }
}
