//! Diagnostics are off unless asked for, and hold nothing of a page.

use crate::support::*;

#[test]
fn they_go_to_the_terminal_or_to_a_file_that_the_person_made() {
    let (user, site) = (User::new(), Site::start());
    let url = site.page("/", "<title>Ledger of Ines</title><p>The balance is nine euros.")
        + "?token=s3cret";
    let capture = [
        "capture",
        &url,
        "--via",
        "fetch",
        "--quote",
        "The balance is nine euros.",
        "-o",
        "run.zip",
    ];
    let file = user.path("waybill/diagnostics.log");
    assert!(!user.run(&capture).exits(0).err.contains("waybill_claim") && !file.exists());

    let said = Ran::from(user.command(&capture).env("WAYBILL_LOG", "trace")).exits(0).err;
    assert!(said.contains("waybill_claim"), "{said}");
    std::fs::write(&file, "").unwrap();
    user.run(&capture).exits(0);
    let written = std::fs::read_to_string(&file).unwrap();
    assert!(written.contains("waybill_capture"), "{written}");
    assert!(["Ines", "balance", "s3cret"].iter().all(|word| !written.contains(word)), "{written}");
    Ran::from(user.command(&["runs"]).env("WAYBILL_LOG", "loud"))
        .exits(0)
        .says("WAYBILL_LOG takes");
}
