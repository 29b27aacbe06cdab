use super::*;
use keyprint::dataset::simulate::{Population, Typist};
use keyprint::keystroke::Stroke;

const SMALL_POPULATION: Population =
    Population { users: 3, sessions: 30, keys_per_session: 20, typing_probability: 0.5, likeness: 0.5, seed: 4 };

fn compute_median_hold<'first>(strokes: impl Iterator<Item = &'first Stroke>) -> f64 {
    let mut holds: Vec<_> = strokes.map(|stroke| stroke.hold().unwrap().0).collect();
    holds.sort_by(f64::total_cmp);
    holds[holds.len() / 2]
}

#[test]
fn population_is_deterministic_and_a_prefix_of_a_larger_one() {
    let dataset = SMALL_POPULATION.generate();
    assert!(dataset.simulated && dataset.channels().len() == 4);
    assert_eq!(dataset.users, Population { users: 5, ..SMALL_POPULATION }.generate().users[..3]);
    assert_ne!(dataset.users, Population { seed: 5, ..SMALL_POPULATION }.generate().users);
}

#[test]
fn rollover_and_pause_rates_are_realistic_and_no_held_key_is_pressed() {
    let samples: Vec<_> = (0..100).map(|seed| Typist::new(seed).type_keys(300, 0)).collect();
    let compute_digraph_fraction = |predicate: fn(&Stroke, &Stroke) -> bool| {
        samples.iter().flat_map(|strokes| strokes.windows(2)).filter(|pair| predicate(&pair[0], &pair[1])).count()
            as f64
            / 29_900.0
    };
    assert!((0.15..0.3).contains(&compute_digraph_fraction(|first, second| Some(second.press) < first.release)));
    assert!((0.03..0.09).contains(&compute_digraph_fraction(|first, second| (second.press - first.press).0 > 700.0)));
    assert_eq!(
        compute_digraph_fraction(|first, second| second.press <= first.press
            || first.key == second.key && Some(second.press) <= first.release),
        0.0
    );
    assert!((85.0..110.0).contains(&compute_median_hold(samples.iter().flatten())));
}

#[test]
fn likeness_reduces_between_user_variance() {
    let compute_max_min_ratio = |likeness| {
        let users = Population { likeness, ..Population::with_typing_in_all_sessions(12, 4, 200, 1) }.generate().users;
        let holds: Vec<_> = users.iter().map(|user| compute_median_hold(user.strokes())).collect();
        holds.iter().copied().fold(0.0, f64::max) / holds.iter().copied().fold(f64::MAX, f64::min)
    };
    assert!(
        compute_max_min_ratio(1.0) < 1.2
            && 1.4 < compute_max_min_ratio(0.5)
            && compute_max_min_ratio(0.5) < compute_max_min_ratio(0.0)
    );
}

#[test]
fn exported_population_round_trips_with_its_simulated_label() {
    let dataset = SMALL_POPULATION.generate();
    let (mut keys, mut context) = (Vec::new(), Vec::new());
    let ((key_columns, key_rows), (event_columns, event_rows)) = (dataset.export_keystrokes(), dataset.export_events());
    keyprint::table::write_csv(&mut keys, key_columns, key_rows).unwrap();
    keyprint::table::write_csv(&mut context, event_columns, event_rows).unwrap();
    let imported = import_files(&[("keys.csv", keys), ("context.csv", context)]);
    assert!(imported.simulated);
    assert_eq!(imported.users, dataset.users);
}
