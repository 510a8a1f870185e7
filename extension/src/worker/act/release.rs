//! Sends the writes that a deed set off, once they are approved, and watches what follows as the deed would have.

use waybill_shared::act::Acted;
use waybill_shared::wire::Failure;
use waybill_shared::write::{Fate, WriteId};

use super::aftermath::{arm, witness};
use super::aim::Scene;
use super::{Leave, download, site};
use crate::time::within;
use crate::worker::lease::Lease;
use crate::worker::writes;

/// A page that has sent its request synchronously answers nothing meanwhile. In milliseconds.
const ARMING_LIMIT: f64 = 1000.0;

pub async fn release(
    lease: &Lease,
    held: &[WriteId],
    keeps_download: bool,
) -> Result<Acted, Failure> {
    let scene = Scene { catches_files: keeps_download, ..Scene::of(lease).await? };
    let earlier = lease.tab.state.borrow().deed.as_ref().map(|deed| deed.document.clone());
    let frame = scene.frames.iter().find(|frame| Some(&frame.document_id) == earlier.as_ref());
    let frame = frame.unwrap_or(&scene.top);
    let (mut file, mut value) = (None, None);
    writes::reopen(lease.tab.id);
    let sent = async {
        within(ARMING_LIMIT, arm(&scene, &frame.document_id, None, Leave::Released, None)).await;
        let net = keeps_download.then(|| download::Net::cast(lease));
        writes::send(&lease.tab, held, Fate::Approved).await;
        if let Some(net) = net {
            file = net.haul(lease, (&frame.document_id, &frame.url), false).await?;
        }
        value = site::output(&scene, &frame.document_id).await?;
        Ok(())
    };
    let acted = witness(&scene, &frame.document_id, Leave::Released, sent).await?.0;
    Ok(Acted { download_denied: acted.download_denied && file.is_none(), file, value, ..acted })
}
