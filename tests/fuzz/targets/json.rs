//! Changes to JSON. Most keep a value's type, so that they get past the deserializer.

use serde_json::{Value, json};

use super::{Dice, text};

/// Makes one change. `words` are strings that mean something to the reader.
pub fn mutate(dice: &Dice, root: &mut Value, words: &[&str]) {
    let donor = somewhere(dice, root).clone();
    let value = somewhere(dice, root);
    let word = || if words.is_empty() { "" } else { *dice.pick(words) };
    match value {
        _ if dice.one_in(30) => {
            let others = [json!(null), json!(true), json!(1), json!(word()), json!([]), json!({})];
            *value = dice.pick(&others).clone();
        }
        _ if dice.one_in(60) => {
            *value = (0..dice.few(300)).fold(value.take(), |inner, _| Value::Array(vec![inner]));
        }
        _ if kind(value) == kind(&donor) && dice.one_in(3) => *value = donor,
        Value::Null => *value = donor,
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) => *value = near(dice, number.as_f64().unwrap_or_default()),
        Value::String(old) if old.starts_with(['[', '{']) => *old = mutated(dice, old, words),
        Value::String(old) if !words.is_empty() && dice.one_in(2) => *old = word().to_owned(),
        Value::String(old) => *old = text::mutated(dice, old),
        Value::Array(items) if items.is_empty() || dice.one_in(8) => items.push(donor),
        Value::Array(items) => dice.rearrange(items),
        Value::Object(members) => {
            let name = members.keys().nth(dice.below(members.len())).cloned().unwrap_or_default();
            let moved = dice.one_in(2).then(|| members.shift_remove(&name)).flatten();
            if moved.is_none() || dice.one_in(2) {
                members.insert(word().to_owned(), moved.unwrap_or(donor));
            }
        }
    }
}

/// Changes JSON text, mostly as JSON.
pub fn mutated(dice: &Dice, json: &str, words: &[&str]) -> String {
    match serde_json::from_str(json) {
        Ok(mut value) if !dice.one_in(8) => {
            (0..dice.few(4)).for_each(|_| mutate(dice, &mut value, words));
            value.to_string()
        }
        _ => text::mutated(dice, json),
    }
}

fn somewhere<'a>(dice: &Dice, value: &'a mut Value) -> &'a mut Value {
    let count = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len()));
    let Some(at) = count.filter(|count| *count > 0 && !dice.one_in(6)).map(|it| dice.below(it))
    else {
        return value;
    };
    match value {
        Value::Object(members) => somewhere(dice, members.values_mut().nth(at).unwrap()),
        items => somewhere(dice, &mut items[at]),
    }
}

fn kind(value: &Value) -> std::mem::Discriminant<Value> {
    std::mem::discriminant(value)
}

fn near(dice: &Dice, number: f64) -> Value {
    let whole = [0, 1, -1, i64::MIN, i64::MAX, u32::MAX.into(), 1 << 32];
    match dice.below(6) {
        0 => json!(dice.pick(&whole)),
        1 => json!(u64::MAX - dice.below(2) as u64),
        2 => json!(dice.pick(&[0.5, -0.0, 1e-40, 3.4e38, -3.4e38, 1e300, -1e300])),
        3 => json!(dice.few(3000) - 1),
        _ => json!((number as i64).saturating_add(*dice.pick(&[-2, -1, 1, 2, 600]))),
    }
}
