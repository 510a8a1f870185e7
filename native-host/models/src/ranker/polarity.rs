//! Whether an instruction wants a box ticked or cleared. A click would do the opposite half the time.

use super::words::{self, Word};

/// Without accents. A star stands for any ending.
const OFF: &str = "untick* uncheck* deselect* unselect* unmark* disabl* deactivat* off clear stop \
    deaktivier* ausschalt* abwahl* abschalt* aus desactiv* decoch* deselection* desmarc* desmarqu* deshabilit* \
    disattiv* disabilit* deseleziona* desativ* desabilit* uitschakel* uitvink* uit выключ* отключ* сним*";
const ON: &str = "tick check select mark enabl* activat* on accept agree allow \
    aktivier* einschalt* anschalt* ankreuz* kreuze anhak* abhak* activer active activez coche* activa activar marca \
    marcar marque habilit* attiva* abilita* spunta* ativa* ative inschakel* aanvink* включ* отмет*";
/// With one of these, "on" and "off" say which state is wanted.
const TURNING: &str = "turn switch toggle set schalt* mach* zet schakel*";
/// Before the verb, these turn its meaning round.
const NEGATIONS: &str = "not don never nicht ne no non nao niet не";

/// None if it only says to click. The words of the control's `name` say nothing about that.
pub fn wanted_state(instruction: &str, name: &str) -> Option<bool> {
    let (all, name) = (words::of(instruction), words::of(name));
    let said: Vec<_> = all.iter().filter(|word| !name.contains(word)).collect();
    let is_turned = said.iter().any(|word| is_in(TURNING, word));
    let counts = |word: &Word| is_turned || !["on", "off", "aus", "uit"].contains(&word.as_str());
    let place = |list| said.iter().position(|word| counts(word) && is_in(list, word));
    let (at, state) = place(OFF).map(|at| (at, false)).or(place(ON).map(|at| (at, true)))?;
    Some(state != place(NEGATIONS).is_some_and(|negation| negation < at))
}

fn is_in(list: &str, word: &Word) -> bool {
    list.split_whitespace().any(|entry| {
        let known = words::of(entry).pop();
        known.is_some_and(|known| {
            known == *word || (entry.ends_with('*') && word.as_str().starts_with(known.as_str()))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verb_says_which_state_is_wanted_and_the_name_does_not() {
        for (instruction, name, state) in [
            ("Tick Newsletter", "Newsletter", Some(true)),
            ("Check off Buy milk", "Buy milk", Some(true)),
            ("Untick Newsletter", "Newsletter", Some(false)),
            ("Turn email alerts on", "Email alerts", Some(true)),
            ("Turn off email alerts", "Email alerts", Some(false)),
            ("Désactiver les alertes e-mail", "Email alerts", Some(false)),
            ("Schalte die Hinweise aus", "Hinweise", Some(false)),
            ("Do not allow cookies", "Cookies", Some(false)),
            ("Tick Disable cookies", "Disable cookies", Some(true)),
            ("Tick the box for no post", "Opt out", Some(true)),
            ("Click on Newsletter", "Newsletter", None),
            ("Disable cookies", "Disable cookies", None),
        ] {
            assert_eq!(wanted_state(instruction, name), state, "{instruction}");
        }
    }
}
