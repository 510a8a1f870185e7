//! The strings of a PDF that are not drawn, such as its title.

use encoding_rs::Encoding;

/// PDFDocEncoding's characters from 0x80. From 0xa1 it is Latin-1.
const HIGH: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

pub fn decode(bytes: &[u8]) -> String {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding.decode_with_bom_removal(bytes).0.into_owned();
    }
    let high = |byte: u8| HIGH.chars().nth(byte.checked_sub(0x80)?.into());
    // Many programs write UTF-8 without saying so.
    str::from_utf8(bytes).map_or_else(
        |_| bytes.iter().map(|&byte| high(byte).unwrap_or(byte.into())).collect(),
        str::to_owned,
    )
}
