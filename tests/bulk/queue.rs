//! Adding jobs, and the terms that they keep.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// No worker with a browser runs here, so nothing ever connects to it.
const SITE: &str = "https://site.invalid";

fn states(user: &User) -> Vec<String> {
    user.jobs().iter().map(|job| string(&job["state"]).to_owned()).collect()
}

#[test]
fn a_spreadsheets_export_is_added_once_and_bad_lines_are_named() {
    let user = User::new();
    let csv = format!(
        "\u{feff}Title;URL\r\nÜber;{SITE}/ü?token=s3\r\n\r\nB;{SITE}/b\r\nC;tbd\r\nB;{SITE}/b\r\n"
    );
    fs::write(user.path("list.csv"), &csv).unwrap();
    fs::write(
        user.path("wide.txt"),
        csv.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    user.run(&["queue", "add", "list.csv"])
        .exits(0)
        .says("Added 2 jobs; 1 URL")
        .says("line 5 skipped: \"tbd\"");
    user.run(&["queue", "add", "wide.txt"]).exits(0).says("Added 0 jobs; 3 URLs");
    let urls: Vec<Value> = user.jobs().iter().map(|job| job["url"].clone()).collect();
    assert_eq!(urls, [format!("{SITE}/%C3%BC?token=REDACTED"), format!("{SITE}/b")]);

    fs::write(user.path("empty.txt"), "url\n").unwrap();
    user.run(&["queue", "add", &format!("{SITE}/c"), "empty.txt"]).exits(2).says("no URL");
    user.run(&["queue", "add", "absent.txt"]).exits(2).says("absent.txt");
    user.run(&["queue", "add", "file:///a"]).exits(2).says("only http");
    user.run(&["queue", "retry", "job_absent"]).exits(2).says("no dead job");
    let first = user.jobs()[0]["job"].take();
    user.run(&["queue", "rm", string(&first), "job_absent"]).exits(2).says("no job job_absent");
    assert_eq!(states(&user), ["pending"; 2]);
    user.run(&["queue", "rm", string(&first)]).exits(0);
    user.run(&["queue", "rm", "--state", "pending"]).exits(0).says("Deleted 1 job");
}

#[test]
fn an_agent_queues_only_what_it_may_open_and_pays_for_it() {
    let user = User::new();
    user.configure("[session]\nnavigations = 3");
    let mut agent = user.isolated_agent(&[SITE]);
    let pages = |names: &[&str]| json!({ "urls": names.iter().map(|it| format!("{SITE}/{it}")).collect::<Vec<_>>() });
    agent.refused(
        "queue",
        json!({ "urls": [SITE, "https://other.invalid"] }),
        "origin_not_allowed",
    );
    agent.refused("queue", pages(&["a", "b", "c", "d"]), "budget_exhausted");
    agent.refused("queue", json!({ "urls": [] }), "invalid_input");
    assert!(user.jobs().is_empty());

    let jobs = agent.call("queue", pages(&["a", "b", "a"]))["jobs"].take();
    assert!(jobs[0] == jobs[2] && jobs[0] != jobs[1], "{jobs}");
    assert_eq!(agent.call("status", json!({}))["budget_left"]["navigations"], 1);
    assert_eq!(agent.call("queue", json!({ "job": jobs[1] }))["state"], "pending");
    let server = user.serve(&[]);
    server.new_session().refused("queue", json!({ "job": jobs[1] }), "not_found");
    assert_eq!(server.new_session().call("queue", json!({}))["pending"], 0);
}

#[test]
fn stop_and_expiry_end_a_sessions_jobs_and_only_the_person_revives_them() {
    let user = User::new();
    let [mut stopped, mut other] = [(); 2].map(|()| user.isolated_agent(&[SITE]));
    let job = stopped.call("queue", json!({ "urls": [SITE] }))["jobs"][0].take();
    other.call("queue", json!({ "urls": [SITE] }));
    user.run(&["sessions", "stop", string(&stopped.call("status", json!({}))["session"])]).exits(0);
    assert_eq!(states(&user), ["dead", "pending"]);
    assert_eq!(other.call("queue", json!({}))["dead_jobs"], json!([job]));
    drop(other);
    assert_eq!(states(&user), ["dead", "pending"]);

    let ledger = user.ledger();
    ledger.execute("UPDATE batches SET expires_at = 0", []).unwrap();
    user.run(&["queue", "list", "--state", "dead"]).exits(0).says("stopped").says("is up");
    user.run(&["queue", "retry", string(&job)]).exits(0);
    assert_eq!(states(&user), ["pending", "dead"]);
    user.configure("[retention]\ncapture_days = 0");
    user.run(&["prune"]).exits(0);
    assert_eq!(states(&user), ["pending"]);
}

#[test]
fn a_worker_without_a_browser_costs_no_job_an_attempt() {
    let user = User::new();
    user.run(&["queue", "add", SITE]).exits(0);
    let mut worker = user.command(&["queue", "run", "--strict-network"]);
    Ran::from(worker.env("WAYBILL_BROWSER", user.path("absent")))
        .exits(1)
        .says("browser_unavailable");
    user.run(&["queue", "run", "--personal"]).exits(0).says("1 job left");
    let job = user.jobs().remove(0);
    assert_eq!((&job["state"], &job["attempts"]), (&json!("pending"), &json!(0)));
}

#[test]
fn a_line_that_could_not_be_stored_or_swallows_others_is_named() {
    let user = User::new();
    let long = "語".repeat(1000);
    let list =
        format!("url,title\n{SITE}/{long},A\nhttps://*.com/,B\n{SITE}/c,\"5 inch\n{SITE}/d,D\n");
    fs::write(user.path("list.csv"), list).unwrap();
    let added = user.run(&["queue", "add", "list.csv"]).exits(0).says("Added 1 job");
    added.says("once it is percent-encoded").says("a host has no *").says("closing quote");
    assert_eq!(states(&user), ["pending"]);
}

#[test]
fn a_workbooks_links_are_taken_and_its_other_columns_come_back_as_csv() {
    let user = User::new();
    let script = format!(
        "import openpyxl\nbook = openpyxl.Workbook()\nsheet = book.active\n\
        for row in [['Reading list'], [], ['Who', 'Link', 'state'], ['Zoë', 'The story', 3], ['-1+2', '=HYPERLINK(\"{SITE}/b\", \"B\")'], ['C', 'tbd']]: sheet.append(row)\n\
        sheet['B4'].hyperlink = '{SITE}/a'\nbook.create_sheet('Notes').append(['Nothing here'])\nbook.save('list.xlsx')"
    );
    Ran::from(user.program(repository(".tools/python/bin/python")).args(["-c", &script])).exits(0);
    user.run(&["queue", "add", "list.xlsx"])
        .exits(0)
        .says("Added 2 jobs")
        .says("sheet \"Sheet\" row 6 skipped")
        .says("sheet \"Notes\"");
    assert_eq!(user.jobs()[0]["columns"], json!({ "Who": "Zoë", "state": "3" }));
    let table = user.run(&["queue", "list", "--csv"]).exits(0).out;
    let rows: Vec<_> = table.lines().collect();
    assert!(
        rows[0].starts_with("\u{feff}url,state,") && rows[0].ends_with(",Who,state (list)"),
        "{table}"
    );
    assert!(
        rows[1].starts_with(&format!("{SITE}/a,pending,"))
            && rows[1].ends_with(",Zoë,3")
            && rows[2].ends_with(",'-1+2,"),
        "{table}"
    );
}

#[test]
fn search_keeps_to_one_run_and_gives_several_passages_as_csv() {
    let user = User::new();
    let runs = ["Fares rose in May.\n\nThe wind fell.\n\n=Fares fell in June.", "Fares are fixed."]
        .map(|text| {
            user.isolated_agent(&[]).call("register", json!({ "text": text }))["run"].take()
        });
    let search =
        |flags: &[&str]| user.run(&[&["search", "fares", "--words-only", "--csv"], flags].concat());
    assert_eq!(search(&[]).exits(0).out.lines().count(), 3);
    let table = search(&["--run", string(&runs[0]), "--passages", "5"]).exits(0).out;
    assert_eq!(
        Vec::from_iter(table.lines().flat_map(|row| row.split(',').next())),
        ["\u{feff}passage", "'=Fares fell in June.", "Fares rose in May."]
    );
    search(&["--run", "run_absent"]).exits(2).says("no run");
}
