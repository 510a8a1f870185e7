//! Eight processes on one home folder.

use super::NO_BROWSER;
use super::work::*;
use crate::support::*;

#[test]
fn eight_processes_make_one_home_and_each_keeps_its_own_run() {
    eight_at_once(&User::new(), None, NO_BROWSER);
}
