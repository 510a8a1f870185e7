//! Where a browser may go, and what of a URL may be kept.

mod address;
mod allow;
mod levels;
mod origin;
mod page_address;
mod redact;

pub use address::AddressClass;
pub use allow::{AllowList, BadPattern, Conditions, Pattern};
pub use levels::{Access, Levels};
pub use origin::{BadUrl, Origin, WebUrl};
pub use page_address::{page_key, without_tracking};
pub use redact::{is_credential_name, redact};
