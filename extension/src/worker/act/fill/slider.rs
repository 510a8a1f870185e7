//! Sliders and spin buttons that a page has built itself, which follow the arrow keys.

use waybill_shared::act::{Key, Target};
use waybill_shared::element::{Handle, Role};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wire::Failure;

use super::Filled;
use super::text::focus;
use crate::worker::act::attempt::Attempt;
use crate::worker::act::input;
use crate::worker::watch::Entering;

/// With one key. The probe's watch would end before many more.
const MAX_PRESSES: u32 = 500;
/// In steps. So far off, the keys for pages are tried first.
const FAR: f64 = 30.0;

pub async fn set(attempt: Attempt<'_>, handle: &Handle, target: &Target, value: &str) -> Filled {
    let wanted = value.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let wanted = wanted.ok_or_else(|| {
        Refusal::new(Code::InvalidInput, "this control takes a number", "Give one, like 40.")
    })?;
    let arrows = match target.control.role {
        Role::Slider => [Key::ArrowRight, Key::ArrowLeft],
        _ => [Key::ArrowUp, Key::ArrowDown],
    };
    let mut slider =
        Slider { attempt, handle, wanted, level: target.control.level.unwrap_or_default() };
    let deed = async {
        focus(attempt, handle).await?;
        let Some((step, arrows)) = slider.learn(arrows).await? else { return Ok(()) };
        let pages = [Key::PageUp, Key::PageDown];
        if (wanted - slider.level).abs() > FAR * step
            && let Some((leap, pages)) = slider.learn(pages).await?
        {
            slider.go(leap, pages).await?;
        }
        slider.go(step, arrows).await
    };
    let acted = attempt.carry_out(target, Some(Entering::of(value)), deed).await?.0;
    let now = attempt.scene.lease.attend(attempt.scene.inspect(handle)).await.ok();
    Ok((
        acted,
        now.map(|now| {
            (
                now.control.state.value.unwrap_or_default(),
                now.control.level.is_some_and(|level| is_at(level, wanted)).into(),
            )
        }),
    ))
}

fn is_at(level: f64, wanted: f64) -> bool {
    (level - wanted).abs() < 1e-9 * wanted.abs().max(1.0)
}

struct Slider<'a> {
    attempt: Attempt<'a>,
    handle: &'a Handle,
    wanted: f64,
    level: f64,
}

impl Slider<'_> {
    /// Tries two keys. Gives how far one moves it, and them in the order of raising and lowering.
    async fn learn(&mut self, [more, less]: [Key; 2]) -> Result<Option<(f64, [Key; 2])>, Failure> {
        let tries = if self.wanted > self.level {
            [(more, less), (less, more)]
        } else {
            [(less, more), (more, less)]
        };
        for (key, other) in tries {
            if is_at(self.level, self.wanted) {
                break;
            }
            let moved = self.press(key, 1).await?;
            if moved != 0.0 {
                return Ok(Some((
                    moved.abs(),
                    if moved > 0.0 { [key, other] } else { [other, key] },
                )));
            }
        }
        Ok(None)
    }

    /// As near as steps of this size come. It looks after each few, since an end or a neighbour may stop it.
    async fn go(&mut self, step: f64, [more, less]: [Key; 2]) -> Result<(), Failure> {
        let mut left = MAX_PRESSES;
        loop {
            let steps = ((self.wanted - self.level) / step).round();
            let count = (steps.abs() as u32).min(left).min(20);
            if count == 0 || self.press(if steps > 0.0 { more } else { less }, count).await? == 0.0
            {
                return Ok(());
            }
            left -= count;
        }
    }

    /// Says how far that moved it.
    async fn press(&mut self, key: Key, count: u32) -> Result<f64, Failure> {
        for _ in 0..count {
            input::press(self.attempt.scene.lease, &key.into()).await?;
        }
        let level =
            self.attempt.scene.inspect(self.handle).await?.control.level.unwrap_or(self.level);
        Ok(level - std::mem::replace(&mut self.level, level))
    }
}
