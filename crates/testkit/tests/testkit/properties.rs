//! The promises, on a few hundred generated scripts each. The `bytewright-testkit` program runs
//! the same checks on as many as you like.

use bytewright::{Format, Input, Mode, Verdict};
use bytewright_testkit::hunt::hunt;
use bytewright_testkit::program::program;
use bytewright_testkit::syntax::{Flavour, source};
use bytewright_testkit::{gs2, promises};
use fastrand::Rng;

const SEEDS: u64 = 250;
const FLAVOURS: [Flavour; 4] = [
    Flavour::Wild,
    Flavour::Extended,
    Flavour::Ordinary,
    Flavour::Program,
];

#[track_caller]
fn holds(flavours: &[Flavour], mut check: impl FnMut(&[u8]) -> anyhow::Result<()>) {
    for &flavour in flavours {
        assert_eq!(
            hunt(0..SEEDS, 1, |seed| source(flavour, seed), &mut check),
            [],
            "{flavour:?}"
        );
    }
}

/// Without this, the other properties could hold because nothing compiles.
#[test]
fn most_generated_scripts_compile() {
    for (flavour, mode, percent) in [
        (Flavour::Wild, Mode::Compat, 80),
        (Flavour::Wild, Mode::Corrected, 60),
        (Flavour::Extended, Mode::Corrected, 70),
        (Flavour::Ordinary, Mode::Corrected, 100),
    ] {
        let compiled =
            (0..SEEDS).filter(|&seed| gs2::bytecode(&source(flavour, seed), mode).is_some());
        let count = compiled.count() as u64;
        assert!(
            count * 100 >= SEEDS * percent,
            "{flavour:?}: {count} of {SEEDS}"
        );
    }
}

/// A new thread has compiled nothing before.
#[test]
fn a_result_does_not_depend_on_what_was_compiled_before() {
    let generated = FLAVOURS
        .iter()
        .flat_map(|&flavour| (0..SEEDS / 5).map(move |seed| source(flavour, seed)));
    // These use one name in different roles, which is what a table left over would mix up.
    let namesakes = [
        "enum level {EASY, HARD}; if (level.HARD) f();",
        "x = level.HARD; y = EASY;",
        "const HARD = 5; function level() { x = HARD; }",
    ];
    let mut scripts: Vec<_> = generated.chain(namesakes.map(Vec::from)).collect();
    // One of these has the enum's use at the very end of whatever room was set aside for its code.
    let padded = |count| {
        format!(
            "enum level {{EASY, HARD}}; {} x = level.HARD;",
            "x = 100000;".repeat(count)
        )
    };
    scripts.extend((0..100).map(|count| padded(count).into_bytes()));
    Rng::with_seed(0).shuffle(&mut scripts);
    for script in scripts.iter().chain(scripts.iter().rev()) {
        for mode in [Mode::Corrected, Mode::Compat, Mode::Official] {
            let compile = || gs2::compile(script, mode);
            let alone = std::thread::scope(|scope| scope.spawn(compile).join().unwrap());
            assert!(compile() == alone, "{mode:?}: {}", script.escape_ascii());
        }
    }
}

#[test]
fn programs_do_what_they_say() {
    for seed in 0..4 * SEEDS {
        if let Err(error) = program(seed).check() {
            panic!("seed {seed}:\n{error}");
        }
    }
}

#[test]
fn default_output_verifies() {
    holds(&FLAVOURS, promises::default_output_verifies);
}

#[test]
fn compat_is_right_where_it_does_not_warn() {
    let mut compared = 0;
    holds(&[Flavour::Ordinary, Flavour::Program], |script| {
        compared += u64::from(promises::unwarned_output_is_right(script)?);
        Ok(())
    });
    assert!(
        compared > SEEDS / 4,
        "only {compared} scripts had no warning"
    );
}

#[test]
fn default_output_decompiles_to_the_same_bytes() {
    holds(&[Flavour::Ordinary], |script| {
        promises::output_decompiles(script, Mode::Corrected)
    });
}

/// A few of these scripts come back as other bytes, such as a store to a constant or `~float(a)`.
#[test]
fn odd_scripts_nearly_always_decompile_and_never_get_a_false_verdict() {
    for flavour in [Flavour::Wild, Flavour::Extended, Flavour::Program] {
        let mut misses = 0;
        holds(&[flavour], |script| {
            if let Some(file) = gs2::bytecode(script, Mode::Corrected) {
                let verdict = promises::true_verdict(Input::new("", &file))?;
                misses += u64::from(verdict != Some(Verdict::Identical));
            }
            Ok(())
        });
        assert!(
            misses * 100 <= SEEDS * 3,
            "{flavour:?}: {misses} of {SEEDS}"
        );
    }
}

/// Only the default mode works out the arguments of `min`, `max` and `random` last to first.
#[test]
fn official_output_is_right_where_it_does_not_warn() {
    let mut compared = 0;
    holds(&[Flavour::Ordinary, Flavour::Program], |script| {
        let has_other_order = |name: &str| String::from_utf8_lossy(script).contains(name);
        match promises::unwarned_official_output_is_right(script) {
            Err(_) if ["min(", "max(", "random("].into_iter().any(has_other_order) => {}
            result => compared += u64::from(result?),
        }
        Ok(())
    });
    assert!(
        compared > SEEDS / 4,
        "only {compared} scripts had no warning"
    );
}

#[test]
fn official_output_nearly_always_decompiles_to_the_same_bytes() {
    let mut misses = 0;
    holds(&[Flavour::Ordinary, Flavour::Program], |script| {
        misses += u64::from(promises::output_decompiles(script, Mode::Official).is_err());
        Ok(())
    });
    assert!(misses * 100 <= 2 * SEEDS, "{misses} of {}", 2 * SEEDS);
}

#[test]
fn any_output_keeps_every_promise_even_when_damaged() {
    let mut rng = Rng::with_seed(0);
    for seed in 0..SEEDS {
        let Some(mut file) = gs2::bytecode(&source(Flavour::Wild, seed), Mode::Compat) else {
            continue;
        };
        for _ in 0..4 {
            if let Err(error) = promises::bytecode(Format::Gs2, &file) {
                panic!("{}\n{error}", file.escape_ascii());
            }
            let (from, to) = (rng.usize(..file.len()), rng.usize(..file.len()));
            file[to] = if rng.bool() { rng.u8(..) } else { file[from] };
        }
    }
}

#[test]
fn damaged_code_runs_safely() {
    let mut random = Rng::with_seed(19);
    for seed in 0..SEEDS {
        let sound = gs2::bytecode(program(seed).source.as_bytes(), Mode::Corrected).unwrap();
        for _ in 0..4 {
            let mut damaged = sound.clone();
            // The code is the last segment, and most of the file.
            for _ in 0..3 {
                damaged[random.usize(sound.len() / 2..sound.len())] = random.u8(..=190);
            }
            promises::runs_safely(&damaged).unwrap_or_else(|error| panic!("{seed}: {error}"));
        }
    }
}
