//! A host that is killed, or crowded, while a browser works for it.

use super::killer::Killer;
use super::work::{eight_at_once, files_in};
use crate::browser::Browser;
use crate::personal::kill_host;
use crate::support::*;

#[test]
fn a_kill_of_the_personal_browsers_host_loses_nothing_that_was_answered() {
    let (user, site) = (User::new(), Site::start());
    user.run(&["allow", &site.origin]).exits(0);
    let _browser = Browser::start(&user);
    Killer::new(6).interrupt_calls(&user, Some(&site), &[], |_| kill_host(&user));
}

#[test]
fn a_kill_of_an_isolated_browsers_owner_loses_nothing_and_leaves_no_profile() {
    let (user, site) = (User::new(), Site::start());
    let flags = ["--isolated", "--strict-network", "--allow", &site.origin];
    Killer::new(3).interrupt_calls(&user, Some(&site), &flags, |agent| {
        agent.server.kill().unwrap();
    });
    eventually("the profiles are gone", || files_in(&user, "tmp").is_empty().then_some(()));
}

#[test]
fn eight_clients_share_the_personal_browser_and_each_keeps_its_own_run() {
    let (user, site) = (User::new(), Site::start());
    user.run(&["allow", &site.origin]).exits(0);
    let _browser = Browser::start(&user);
    eight_at_once(&user, Some(&site), &[]);
}
