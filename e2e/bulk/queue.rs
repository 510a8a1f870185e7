//! Workers.

use std::collections::HashMap;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::*;
use crate::browser::Browser;

const WORK: &[&str] = &["queue", "run", "--strict-network", "--delay", "0", "--backoff", "0.1"];

fn add(user: &User, urls: &[String]) {
    std::fs::write(user.path("urls.txt"), urls.join("\n")).unwrap();
    user.run(&["queue", "add", "urls.txt", "--parts", "text", "--strict-network"]).exits(0);
}

fn failing(status: u16) -> Reply {
    Reply { status, ..Reply::html("<p>No.") }
}

/// A page that gives these replies in turn, and then the last for ever; and when each was asked for.
fn in_turn(site: &Site, path: &str, replies: Vec<Reply>) -> (String, Arc<Mutex<Vec<Instant>>>) {
    let times = Arc::new(Mutex::new(Vec::new()));
    let noted = Arc::clone(&times);
    let url = site.route(path, move |_| {
        let mut times = noted.lock().unwrap();
        times.push(Instant::now());
        replies[times.len().min(replies.len()) - 1].clone()
    });
    (url, times)
}

/// A page that does not answer while `gate` is locked for writing.
fn gated(site: &Site, path: &str, gate: &Arc<RwLock<()>>) -> String {
    let gate = Arc::clone(gate);
    site.route(path, move |_| {
        drop(gate.read());
        Reply::html("<p>Slow.")
    })
}

fn was_asked(site: &Site, path: &str) -> bool {
    site.hits(&format!("GET {path} ")) > 0
}

#[test]
fn five_hundred_urls_are_each_captured_once_or_dead_though_a_worker_is_killed() {
    let (user, site, gate) = (User::new(), Site::start(), Arc::default());
    let page = |number: usize| {
        let (path, good) = (format!("/{number}"), Reply::html(&format!("<p>Page {number}.")));
        match number % 50 {
            _ if number == 100 => gated(&site, &path, &gate),
            7 => site.reply(&path, failing(404)),
            17 => site.reply(&path, failing(500)),
            27 => in_turn(&site, &path, vec![failing(503), good]).0,
            37 => site.route(&path, move |_| {
                std::thread::sleep(Duration::from_secs(1));
                good.clone()
            }),
            _ => site.reply(&path, good),
        }
    };
    let urls: Vec<_> = (0..500).map(page).collect();
    add(&user, &urls);

    let closed = gate.write().unwrap();
    let mut doomed = user.command(WORK).stderr(Stdio::null()).spawn().unwrap();
    for number in (20..=100).step_by(20) {
        eventually("it gets on", || was_asked(&site, &format!("/{number}")).then_some(()));
    }
    std::thread::scope(|scope| {
        let others = [(); 2].map(|()| scope.spawn(|| user.run(WORK)));
        doomed.kill().and_then(|()| doomed.wait()).unwrap();
        drop(closed);
        others.map(|worker| worker.join().unwrap().exits(0))
    });

    let ledger = user.ledger();
    let mut query = ledger.prepare("SELECT id, provenance ->> 'url' FROM captures").unwrap();
    let rows = query.query_map([], |row| row.try_into()).unwrap();
    let captured: HashMap<String, String> = rows.map(Result::unwrap).collect();
    let jobs = user.jobs();
    assert_eq!((jobs.len(), captured.len()), (500, 480));
    for (number, job) in jobs.iter().enumerate() {
        match number % 50 {
            7 => assert_dead(job, 1, "404"),
            17 => assert_dead(job, 4, "500"),
            _ => assert_eq!(
                (&captured[string(&job["capture"])], &job["run"]),
                (&urls[number], &jobs[0]["run"])
            ),
        }
    }
    let is_capture = |line: &&Value| line["tool"] == "waybill_capture" && line["outcome"] == "ok";
    assert_eq!(user.log(&[]).iter().filter(is_capture).count(), 480);
    user.run(&["export", string(&jobs[0]["run"]), "-o", "all.zip"]).exits(0);
    user.run(&["verify", "all.zip"]).exits(0);
}

#[track_caller]
fn assert_dead(job: &Value, attempts: u32, cause: &str) {
    assert_eq!((&job["state"], &job["attempts"]), (&json!("dead"), &json!(attempts)), "{job}");
    assert!(job["cause"].to_string().contains(cause), "{job}");
}

#[test]
fn the_delay_and_retry_after_are_kept_and_a_dead_job_can_be_retried() {
    let (user, site, good) = (User::new(), Site::start(), Reply::html("<p>Here."));
    let wait = |reply: Reply| vec![reply.with("Retry-After", "3"), good.clone()];
    let (busy, busy_at) = in_turn(&site, "/busy", wait(failing(429)));
    let (next, next_at) = in_turn(&site, "/next", vec![good.clone()]);
    let (last, last_at) = in_turn(&site, "/last", vec![good.clone()]);
    // Without a body, the browser shows an error page of its own.
    let (bare, bare_at) =
        in_turn(&Site::start(), "/", wait(Reply { body: Vec::new(), ..failing(503) }));
    let (closed, _) =
        in_turn(&Site::start(), "/", vec![failing(503).with("Retry-After", "86400"), good.clone()]);
    add(&user, &[busy, next, last, bare, closed]);
    user.run(&["queue", "run", "--strict-network", "--delay", "0.5", "--backoff", "0"])
        .exits(0)
        .says("Captured 4 pages; 1 job");

    let [busy, next, last, bare] =
        [busy_at, next_at, last_at, bare_at].map(|it| it.lock().unwrap().clone());
    for (earlier, later, least) in [
        (busy[0], busy[1], 3.0),
        (busy[0], next[0], 3.0),
        (next[0], last[0], 0.5),
        (bare[0], bare[1], 3.0),
    ] {
        assert!((later - earlier).as_secs_f64() >= least - 0.002);
    }
    assert_dead(&user.jobs()[4], 1, "over an hour");
    user.run(&["queue", "retry"]).exits(0);
    user.run(WORK).exits(0).says("Captured 1 page");
}

#[test]
fn a_job_keeps_its_sessions_allow_list_and_sees_no_other_sessions_cookies() {
    let (user, site, outside) = (User::new(), club(), Site::start());
    let away = site.reply("/away", Reply::redirect(&outside.page("/", "<p>Outside.")));
    let queued = |url: &str| {
        user.isolated_agent(&[&site.origin]).call("queue", json!({ "urls": [url] }))["jobs"][0]
            .take()
    };
    let jobs = [format!("{}/in", site.origin), format!("{}/who", site.origin), away]
        .map(|url| queued(&url));
    // A worker's own flags widen nothing.
    let flags = ["--concurrency", "1", "--allow", &site.origin, "--allow", &outside.origin];
    user.run(&[WORK, &flags].concat()).exits(0);

    let mut agent = user.isolated_agent(&[]);
    let [_, who, away] = jobs.map(|job| agent.call("queue", json!({ "job": job })));
    assert_eq!(text(&agent.call("read", json!({ "capture": who["capture"] }))), "A stranger.");
    assert_eq!(who["artifacts"].as_array().unwrap().len(), 3);
    assert_dead(&away, 1, "origin_not_allowed");
    assert_eq!(outside.requests(), Vec::<String>::new());
}

#[test]
fn stop_discards_a_capture_that_is_under_way() {
    let (user, site, gate) = (User::new(), Site::start(), Arc::default());
    let mut agent = user.isolated_agent(&[&site.origin]);
    agent.call("queue", json!({ "urls": [gated(&site, "/slow", &gate)] }));
    let session = agent.call("status", json!({}))["session"].take();
    std::thread::scope(|scope| {
        let closed = gate.write().unwrap();
        let worker = scope.spawn(|| user.run(WORK));
        eventually("the page is asked for", || was_asked(&site, "/slow").then_some(()));
        user.run(&["sessions", "stop", string(&session)]).exits(0);
        drop(closed);
        worker.join().unwrap().exits(0).says("Captured 0 pages");
    });
    assert_dead(&user.jobs()[0], 1, "stopped");
    assert_eq!(user.run(&["runs", "--json"]).exits(0).out, "");
}

#[test]
fn the_personal_browser_takes_only_allowed_sites_and_never_an_isolated_agents_jobs() {
    let (user, site, other) = (User::new(), club(), Site::start());
    user.run(&["allow", &site.origin]).exits(0);
    let (browser, who) = (Browser::start(&user), format!("{}/who", site.origin));
    browser.open(&format!("{}/in", site.origin)).shows("Welcome.");
    user.isolated_agent(&[&site.origin]).call("queue", json!({ "urls": [who] }));
    add(&user, &[who.clone(), other.page("/", "<p>Other.")]);
    user.run(&["queue", "run", "--personal"]).exits(0).says("Captured 1 page").says("2 jobs left");

    let states: Vec<_> = user.jobs().iter().map(|job| job["state"].clone()).collect();
    assert_eq!(states, ["pending", "done", "pending"]);
    user.run(&["search", "member"]).exits(0).says("A member.");
    eventually("its tab is closed", || (!browser.has_tab_at(&who)).then_some(()));
    let server = user.serve(&["--workspace", "cli"]);
    let input = json!({ "capture": user.jobs()[1]["capture"], "artifact": "text" });
    assert_eq!(server.default_session().call("read", input)["url"], Value::Null);
}

#[test]
fn a_pdf_is_read_and_a_wall_is_a_dead_letter() {
    let (user, site) = (User::new(), Site::start());
    let report = pdf(&["BT /F 12 Tf 72 700 Td (Sales of kettles rose.) Tj ET"]);
    let report = site.reply("/report", Reply::new("application/pdf", report));
    add(&user, &[report, site.page("/wall", "<p>Please sign in to continue")]);
    user.run(WORK).exits(0);
    let jobs = user.jobs();
    assert_eq!([&jobs[0]["state"], &jobs[1]["cause"]["code"]], ["done", "obstructed"]);
    user.run(&["search", "kettles"]).exits(0).says("Sales of kettles rose.");
}

#[test]
fn a_watching_worker_is_woken_for_each_job_that_another_process_adds() {
    let (user, site) = (User::new(), Site::start());
    let watch = ["queue", "run", "--watch", "--strict-network", "--delay", "0"];
    let _worker = Watcher(user.command(&watch).spawn().unwrap());
    for done in 1..=2 {
        eventually("it sleeps", || {
            let mut live = std::fs::read_dir(user.path("waybill/live")).ok()?.flatten();
            live.find(|file| file.file_name().to_string_lossy().starts_with("bell-"))
        });
        let url = site.page(&format!("/{done}"), "<p>Ferries");
        user.run(&["queue", "add", &url, "--strict-network"]).exits(0);
        eventually("it works", || (user.jobs()[done - 1]["state"] == "done").then_some(()));
    }
}

/// A worker that would never end by itself.
struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
