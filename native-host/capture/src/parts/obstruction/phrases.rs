//! What walls say, in lower case. Alternatives are parted by `|`.

use super::kind::Kind::{self, *};

/// How a sentence starts, and what must follow somewhere after that. `$` is its end, and an empty
/// string is anything.
pub(super) const DEMANDS: &[(Kind, &str, &str)] = &[
    (
        BotCheck,
        "verify|confirm|prove|verifying|we need to make sure|we just need to make sure|let's confirm|let us know|\
         help us verify|checking if|press & hold|press and hold|click the box|check the box|to continue",
        "you are human|you are a human|you're human|you're a human|not a robot|not a bot|connection is secure",
    ),
    (
        BotCheck,
        "i'm not a robot|i am not a robot|are you a robot|are you a human|are you human|i am human",
        "$",
    ),
    (
        BotCheck,
        "checking your browser|enable javascript and cookies to continue|you have been blocked",
        "",
    ),
    (BotCheck, "complete the|solve the|solve this", "security check|captcha"),
    (BotCheck, "enter the characters|type the characters", "you see"),
    (
        BotCheck,
        "our systems have detected|we have detected|we've detected|we detected",
        "unusual traffic|unusual activity|automated",
    ),
    (
        BotCheck,
        "bestätigen sie|vérifiez|confirmez|verifica|confirma",
        "ein mensch|kein roboter|êtes humain|un humain|pas un robot|eres humano|ser humano",
    ),
    (
        BotCheck,
        "ich bin kein roboter|je ne suis pas un robot|no soy un robot|私はロボットではありません",
        "$",
    ),
    (
        AgeGate,
        "are you|you must be|you need to be|confirm|this site is|this website is|this content is",
        "18 or|21 or|18+|21+|over 18|over 21|18 years|21 years|legal drinking age|of legal age|at least 18|at least 21|age-restricted",
    ),
    (
        AgeGate,
        "i am|i'm",
        "18 or|21 or|18+|21+|over 18|over 21|legal drinking age|of legal age|at least 18|at least 21",
    ),
    (AgeGate, "verify your age|confirm your age|age verification required", ""),
    (AgeGate, "age verification", "$"),
    (AgeGate, "enter your date of birth|enter your birth date", "to continue|to enter|to view"),
    (
        AgeGate,
        "sind sie|bist du|avez-vous|as-tu|eres mayor|tienes",
        "18 jahre|über 18|18 ans|de edad|18 años",
    ),
    (
        RegionGate,
        "this content|this video|this page|this site|this website|this service|this article|our website|our site|\
         our service|content|video|not available|unavailable|we are|we're|access",
        "not available in your|n't available in your|not yet available in your|not currently available in your|\
         no longer available in your|unavailable in your|blocked in your country|restricted in your country|\
         restricted in your region|unavailable in most european",
    ),
    (RegionGate, "not available in your|unavailable in your", "country|region|location"),
    (
        RegionGate,
        "dieser inhalt|dieses video|ce contenu|cette vidéo|este contenido|este vídeo",
        "ihrem land nicht|deinem land nicht|disponible dans votre pays|disponible en tu país|disponible en su país",
    ),
    (
        Paywall,
        "subscribe|become a member|become a subscriber",
        "to continue|to keep reading|to read|to unlock|for full access|for unlimited access|to access this",
    ),
    // A pricing page says "Upgrade to unlock".
    (
        Paywall,
        "upgrade|start your free trial|start a free trial",
        "to continue reading|to keep reading|to read",
    ),
    (
        Paywall,
        "to continue reading|to keep reading|to read|continue reading|keep reading|unlock this",
        "subscri|become a member",
    ),
    (
        Paywall,
        "this article|this content|this story|this post|the rest of this",
        "subscribers only|for subscribers|to subscribers|paid subscribers|paying subscribers|members only|requires a subscription",
    ),
    (
        Paywall,
        "you have reached|you've reached|you have read|you've read|you have used|you've used",
        "free article|free stories|article limit|monthly limit",
    ),
    (Paywall, "subscription required|subscribers only", "$"),
    (
        Paywall,
        "jetzt abonnieren|abonnez-vous|suscríbete",
        "weiterlesen|weiterzulesen|pour lire|pour continuer|para seguir leyendo",
    ),
    (
        Paywall,
        "cet article|la suite|dieser artikel|この記事は",
        "aux abonnés|für abonnenten|有料会員|会員限定",
    ),
    (
        LoginWall,
        "sign in|log in|login|sign up|create an account|create a free account|you must|you need to|you have to",
        "in to continue|in to view|in to see this|in to access|in to read|in to proceed|in first",
    ),
    (
        LoginWall,
        "sign in|log in|login|sign up|create an account|create a free account",
        " to continue| to view| to see this| to see more| to access| to read| to keep reading| to proceed| to your account to",
    ),
    (LoginWall, "to continue|to view this|to see this|to access this", "sign in|log in"),
    (LoginWall, "login required|sign in required|sign-in required|authentication required", "$"),
    (
        LoginWall,
        "melden sie sich an|melde dich an|connectez-vous|inicia sesión|inicie sesión",
        "um fortzufahren|pour continuer|pour accéder|para continuar",
    ),
    (LoginWall, "ログインしてください|ログインが必要です|请先登录|请登录后", ""),
    (
        ErrorPage,
        "the page you|the page that you|this page|the requested",
        "could not be found|cannot be found|can't be found|does not exist|doesn't exist|was not found|no longer exists",
    ),
    (ErrorPage, "we couldn't find|we can't find|we could not find|we cannot find", "page"),
];

pub(super) const SIGN_IN_TITLES: &str = "sign in|sign-in|log in|login|log on|sign in to your account|\
    log in to your account|member login|anmelden|anmeldung|connexion|se connecter|iniciar sesión|ログイン|登录";

pub(super) const FORM_WORDS: &str = "you|your|please|we|our|continue|reserved|recaptcha|sie|ihr|ihre|du|dein|\
    deine|bitte|vous|votre|veuillez|tu|tus|favor";

pub(super) const PASSWORD: &str = "password|your password|forgot password|forgot your password|\
    passwort|mot de passe|contraseña|パスワード|密码";

pub(super) const ERROR_TITLES: &str = "not found|page not found|file not found|forbidden|access denied|\
    internal server error|server error|service unavailable|service temporarily unavailable|bad gateway|\
    gateway timeout|too many requests|something went wrong|an error occurred|seite nicht gefunden|\
    page introuvable|página no encontrada";
