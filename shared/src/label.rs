//! What the words on a control say that it does, in the major languages.
//!
//! Each list is of phrases parted by `|`. One that starts with `^` counts only at the start of a
//! label, since elsewhere it is as likely a noun.

const PAY: &str = "^pay|and pay|to pay|pay now|^buy|buy now|^purchase|and purchase|\
    place order|place your order|place my order|place the order|place bid|order now|\
    submit order|complete order|complete my order|complete your order|confirm order|complete purchase|\
    confirm purchase|complete checkout|confirm payment|complete payment|submit payment|send payment|\
    make payment|make a payment|authorize payment|authorise payment|^donate|send money|transfer money|\
    transfer funds|confirm transfer|^paypal|apple pay|google pay|\
    bezahlen|zahlen jetzt|jetzt zahlen|kaufen|zahlungspflichtig|kostenpflichtig|jetzt bestellen|\
    bestellung abschicken|bestellung abschließen|jetzt spenden|überweisen|\
    payer|payez|acheter|achetez|^commander|passer la commande|passer commande|valider la commande|\
    valider ma commande|confirmer la commande|confirmer le paiement|valider le paiement|faire un don|\
    pagar|pague|comprar|compre|realizar pedido|realizar el pedido|confirmar pedido|\
    realizar pago|confirmar pago|finalizar compra|finalizar pedido|fazer pedido|confirmar pagamento|^donar|^doar|\
    ^paga|pagare|acquista|^compra|conferma ordine|ordina ora|\
    betalen|^betaal|afrekenen|kopen|^koop|bestelling plaatsen|^betala|^köp|^betal|^kjøp|^køb|\
    zapłać|płacę|^kup|kupuję|zamawiam|zaplatit|koupit|öde|ödeme yap|satın al|^bayar|^beli|thanh toán|mua ngay|\
    оплатить|заплатить|купить|оформить заказ|оплатити|сплатити|купити|πληρωμή τώρα|\
    ادفع|إدفع|الدفع الآن|اشتر|اشتري|شراء|إتمام الطلب|שלם|לתשלום|भुगतान करें|खरीदें|ชำระเงิน|ซื้อเลย|\
    支付|付款|购买|購買|提交订单|下单|支払う|購入|注文を確定|注文する|決済する|결제|구매|주문하기";

/// These usually lead on to the next step, and now and then charge a stored card.
const CHECKOUT: &str =
    "^checkout|^check out now|to checkout|to payment|zur kasse|tramitar pedido|结算|结账|結帳";

/// Beside a word for paying, these add nothing to it.
const FILLERS: &str = "now|it|securely|jetzt|maintenant|ahora|agora|ora|nu|teraz|şimdi|сейчас|الآن|अभी|eur|usd|gbp|\
    立即|确认|今すぐ|する|하기";
const ORDERING: &str = "confirm|agree|accept|order|bestellen|commande|pedido|ordine|заказ|订单";
/// What a site itself charges for.
const GOODS: &str = "invoice|invoices|bill|bills|balance|amount|total|fee|fees|subscription|plan|premium|pro|\
    membership|licence|license|ticket|tickets|credits|coins|item|items|this|all|again|cart|basket|with|using|via|by|\
    monthly|yearly|annually|later|today|online|rechnung|mit|facture|avec|factura|con|com";

/// These pay when a price stands beside them.
const PRICED: &str = "subscribe|upgrade|order|book|confirm|rent|renew|tip|send|transfer|top up|bid|unlock|\
    abonnieren|bestellen|buchen|abonner|réserver|suscribirse|reservar|assinar|abbonati";

/// These count on a link too, since sites do such things by GET.
const DESTROY: &str = "^delete|and delete|yes delete|permanently delete|^remove|^erase|^destroy|^discard|^revoke|\
    ^deactivate|^terminate|^unsubscribe|^unpublish|^trash|to trash|empty trash|close account|close my account|\
    close your account|cancel account|cancel my|cancel subscription|cancel order|cancel membership|cancel plan|\
    cancel booking|log out|logout|log off|sign out|\
    löschen|entfernen|kündigen|abmelden|abbestellen|deaktivieren|supprimer|effacer|résilier|désactiver|\
    désabonner|déconnecter|déconnexion|eliminar|borrar|desactivar|darse de baja|cerrar sesión|excluir|apagar|\
    remover|elimina|cancella|rimuovi|verwijderen|verwijder|uitloggen|radera|ta bort|slet|slett|usuń|wyloguj|\
    smazat|sil|hapus|xóa|удалить|выйти|отписаться|видалити|διαγραφή|حذف|احذف|מחק|हटाएं|मिटाएं|ลบ|\
    删除|刪除|注销|退出登录|削除|退会|解約|ログアウト|삭제|탈퇴|로그아웃";

const RUN: &str = "^run|^execute|^restart|shut down|^kill|^terminate|ausführen|^exécuter|^ejecutar|^executar|^esegui|\
    uitvoeren|выполнить|запустить|运行|执行|実行|실행";

const SEND: &str = "^send|and send|^resend|^publish|and publish|^post|^tweet|^repost|^retweet|^invite|^transfer|\
    ^approve|^merge|^deploy|^archive|^follow|^unfollow|^block|^ban|^vote|^upvote|^grant|^authorize|^authorise|\
    book now|^reserve|save changes|save settings|save profile|update profile|update account|update email|\
    update password|change password|change email|reset password|make public|disable two|disable 2fa|\
    disable account|\
    senden|absenden|abschicken|versenden|veröffentlichen|posten|passwort ändern|envoyer|publier|enviar|publicar|\
    invia|pubblica|verzenden|versturen|verstuur|publiceren|skicka|publicera|wyślij|opublikuj|odeslat|gönder|\
    yayınla|kirim|gửi|отправить|опубликовать|надіслати|αποστολή|إرسال|أرسل|نشر|שלח|भेजें|प्रकाशित करें|ส่ง|\
    发送|發送|傳送|发布|發佈|发表|送信|投稿|公開する|보내기|전송|게시";

/// A search form has these on its button as often as any other does.
const SUBMIT: &str = "^submit|^confirm|and confirm|and submit|^save|speichern|bestätigen|enregistrer|confirmer|\
    soumettre|guardar|confirmar|salvar|salva|conferma|opslaan|bevestigen|spara|zapisz|kaydet|simpan|сохранить|\
    подтвердить|حفظ|تأكيد|提交|保存|确认|確認|저장|제출";

/// Beside empty fields, these only open a form.
const ENTER: &str = "log in|login|log on|sign in|sign up|^register|create account|^subscribe|^join|^reply|\
    ^comment|add comment|^update|^create|anmelden|einloggen|registrieren|abonnieren|antworten|se connecter|connexion|\
    inscrire|répondre|iniciar sesión|registrarse|entrar|responder|accedi|registrati|inloggen|zaloguj|войти|\
    登录|注册|ログイン|登録|로그인";

/// With these, a label is about what the page shows, and not about what the site keeps.
const VIEW: &str = "filter|filters|search|filtre|filtres|filtro|filtros|suche|recherche|búsqueda";
const QUESTION: &str =
    "^how|^what|^why|^when|^where|^can i|^ways|^about|^learn|^wie|^warum|^cómo|^como|^pourquoi";
const MESSAGE: &str = "message|comment|reply|chat|post|tweet|nachricht|kommentar|commentaire|mensaje|\
    comentario|mensagem|messaggio|bericht|сообщение|消息|评论|メッセージ|コメント|메시지|댓글";

const CONSENT: &str = "cookie|cookies|consent|gdpr|your privacy|personal data|einwilligung|zustimmung|\
    consentement|traceurs|consentimiento|consentimento|consenso|toestemming|kakor|çerez|çerezler|куки|クッキー|쿠키";
/// Together, these two ask for consent without the word. An inbox of invitations has only the first.
const ACCEPT_ALL: &str = "accept all|allow all|agree to all|reject all|decline all|deny all|refuse all|\
    alle akzeptieren|alles akzeptieren|alle ablehnen|tout accepter|tout refuser|aceptar todo|\
    aceptar todas|rechazar todo|aceitar tudo|accetta tutto|accetta tutti|alles accepteren";
const TRACKING: &str = "analytics|tracking|trackers|advertising|ads|partners|vendors|third party|third parties|\
    personalised|personalized|this website|this site|analyse|werbung|drittanbieter|dienste|partenaires|publicité|\
    publicidad|socios|publicidade|pubblicità|advertenties";
const REJECT: &str = "^reject|^decline|^refuse|^deny|^disagree|^i decline|^i refuse|^i disagree|^i reject|\
    do not accept|do not consent|do not agree|don t accept|without accepting|without agreeing|ablehnen|\
    nicht zustimmen|refuser|je refuse|sans accepter|rechazar|rechazo|sin aceptar|rejeitar|recusar|rifiuta|\
    senza accettare|weigeren|afwijzen|avvisa|afvis|avvis|odrzuć|odmítnout|reddet|tolak|отклонить|رفض|拒绝|拒絕|拒否|거부";
const ESSENTIAL: &str = "necessary|essential|required only|only required|notwendige|notwendigen|erforderliche|\
    essenzielle|nécessaires|essentiels|necesarias|esenciales|necessários|necessari|noodzakelijke|nödvändiga|\
    niezbędne|необходимые|必要|必須|필수";
/// Turning down that leads to a bill, or a heading that is no choice at all.
const NO_CHOICE: &str = "subscribe|subscription|abonnieren|abo|abonner|abonne|suscribirse|suscribirme|abbonati|\
    abonneren|strictly necessary cookies always|more|details|what";

/// A label of more words than this is a sentence, which only mentions things.
const MAX_WORDS: usize = 9;
const MAX_LINK_WORDS: usize = 4;

/// Lower-case words, each with a space on both sides.
pub(crate) struct Label(String);

impl Label {
    pub fn new(text: &str) -> Self {
        let is_invisible =
            |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{307}');
        let mut words = String::from(" ");
        for c in text.chars().flat_map(char::to_lowercase).filter(|c| !is_invisible(*c)) {
            if c.is_alphanumeric() || matches!(c, '\u{900}'..='\u{963}' | '\u{e00}'..='\u{e7f}') {
                words.push(c);
            } else if !words.ends_with(' ') {
                words.push(' ');
            }
        }
        words.extend((!words.ends_with(' ')).then_some(' '));
        Self(words)
    }

    /// Parts `placeOrder` as well as `place_order`.
    pub fn of_identifier(name: &str) -> Self {
        let mut parted = String::new();
        for c in name.chars() {
            parted
                .extend((c.is_uppercase() && parted.ends_with(char::is_lowercase)).then_some(' '));
            parted.push(c);
        }
        Self::new(&parted)
    }

    pub fn has(&self, phrases: &str) -> bool {
        self.found(phrases, false).next().is_some()
    }

    /// The phrases that it holds. With `anywhere`, a `^` means nothing.
    fn found<'a>(&self, phrases: &'a str, anywhere: bool) -> impl Iterator<Item = &'a str> {
        phrases.split('|').filter_map(move |entry| {
            let phrase = entry.trim_start_matches('^');
            let is_found = self.0.match_indices(phrase).any(|(at, _)| {
                let is_whole =
                    self.0[..at].ends_with(' ') && self.0[at + phrase.len()..].starts_with(' ');
                (is_whole || is_unspaced(phrase)) && (at == 1 || anywhere || phrase == entry)
            });
            is_found.then_some(phrase)
        })
    }

    /// About how many words of `text` are not numbers.
    fn length(text: &str) -> usize {
        let words = text.split_whitespace().filter(|word| !word.starts_with(char::is_numeric));
        words.map(|word| if is_unspaced(word) { word.chars().count().div_ceil(2) } else { 1 }).sum()
    }

    /// Whether it tells the site to do one of these things, and does not just speak of it.
    fn orders(&self, phrases: &str) -> bool {
        let leads = |phrase: &str| self.0[1..].starts_with(phrase);
        !self.has(QUESTION)
            && self
                .found(phrases, false)
                .any(|phrase| leads(phrase) || Self::length(&self.0) <= MAX_WORDS)
    }

    pub fn pays(&self, has_price: bool) -> bool {
        self.orders(PAY) || (has_price && self.orders(PRICED))
    }

    /// As `pays`, where no money is in sight. It takes "Pay invoice", and not "Buy milk".
    pub fn charges(&self, has_price: bool) -> bool {
        let is_plain = self
            .found(PAY, false)
            .any(|phrase| phrase.contains(' ') || phrase.ends_with("pflichtig"));
        self.pays(has_price) && (has_price || is_plain || self.has(GOODS) || self.only_pays(false))
    }

    /// As `pays`, for words that may be anyone's. It takes "Pay $20", and not "Pay rent, $900".
    pub fn only_pays(&self, has_price: bool) -> bool {
        let lists = [PAY, FILLERS, ORDERING, "for|für|pour|por"];
        let mut known: Vec<_> = lists.iter().flat_map(|list| self.found(list, true)).collect();
        known.extend(
            self.found(PRICED, true).filter(|verb| has_price && self.0[1..].starts_with(verb)),
        );
        known.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
        let rest = known.iter().fold(self.0.clone(), |rest, phrase| match is_unspaced(phrase) {
            true => rest.replace(phrase, " "),
            false => rest.replace(&format!(" {phrase} "), " "),
        });
        self.pays(has_price) && (Self::length(&rest) == 0 || self.pays_and_no_more())
    }

    pub fn checks_out(&self) -> bool {
        self.orders(CHECKOUT)
    }

    /// As `pays`, for a link. It takes "Pay now", and not "Pay gap widens" or "Payment methods".
    pub fn pays_and_no_more(&self) -> bool {
        self.found(PAY, false)
            .filter(|phrase| !phrase.contains("checkout") && *phrase != "paypal")
            .any(|phrase| {
                let rest = Self::new(&self.0.replacen(phrase, " ", 1));
                let left = rest
                    .found(FILLERS, true)
                    .fold(rest.0.clone(), |left, word| left.replace(word, ""));
                Self::length(&left) == 0
                    || (rest.0.starts_with(" with ") && Self::length(&left) <= 3)
            })
    }

    pub fn destroys(&self, is_link: bool) -> bool {
        self.orders(DESTROY)
            && !self.has(VIEW)
            && (!is_link || Self::length(&self.0) <= MAX_LINK_WORDS)
    }

    pub fn runs(&self) -> bool {
        self.orders(RUN)
    }

    pub fn sends(&self) -> bool {
        self.orders(SEND)
    }

    pub fn submits(&self, has_input: bool) -> bool {
        !self.has(VIEW) && (self.orders(SUBMIT) || (has_input && self.orders(ENTER)))
    }

    pub fn is_about_search(&self) -> bool {
        self.has(VIEW)
            || self.has("q|query|find|suchen|rechercher|buscar|cerca|zoeken|поиск|搜索|検索|검색")
    }

    pub fn is_about_message(&self) -> bool {
        self.has(MESSAGE) && !self.is_about_search()
    }

    /// For a dialog's question, where the verb can stand anywhere.
    pub fn mentions_payment(&self) -> bool {
        self.found(PAY, true).next().is_some() || self.has("be charged|charge your")
    }

    pub fn mentions_commitment(&self) -> bool {
        [DESTROY, "send|publish|submit|cannot be undone|permanently"]
            .iter()
            .any(|phrases| self.found(phrases, true).next().is_some())
            || self.has(SEND)
    }
}

pub(crate) fn is_about_consent(text: &str) -> bool {
    let label = Label::new(text);
    label.has(CONSENT) || (label.has(ACCEPT_ALL) && label.has(TRACKING))
}

/// How private a choice in a consent overlay is: 2 refuses all, 1 keeps what is necessary.
/// None for a choice that accepts, or might do anything else.
pub fn privacy_of(name: &str) -> Option<u8> {
    const ONLY: &str = "only|just|accept|allow|use|nur|uniquement|seulement|solo|sólo|apenas|alleen|endast|tylko|только|仅|のみ|만";
    let label = Label::new(name);
    let is_unsafe =
        label.has(NO_CHOICE) || label.has(PAY) || label.checks_out() || label.destroys(false);
    if is_unsafe || Label::length(&label.0) > 6 {
        None
    } else if label.has(REJECT) {
        Some(2)
    } else {
        (label.has(ESSENTIAL) && label.has(ONLY) && !label.has("all|non|and|alle|und")).then_some(1)
    }
}

/// Whether it is in a script that puts no spaces between words, or glues endings on.
fn is_unspaced(word: &str) -> bool {
    word.starts_with(|c| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{2e80}'..))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_refusal_counts_as_a_private_choice() {
        for name in ["Reject all", "Alle ablehnen", "Continuer sans accepter", "すべて拒否"] {
            assert_eq!(privacy_of(name), Some(2), "{name}");
        }
        for name in ["Only necessary", "Accept essential cookies", "Nur notwendige Cookies"] {
            assert_eq!(privacy_of(name), Some(1), "{name}");
        }
        for name in [
            "Accept all",
            "OK",
            "Reject and subscribe",
            "Strictly necessary",
            "Allow non-essential",
        ] {
            assert_eq!(privacy_of(name), None, "{name}");
        }
    }
}
