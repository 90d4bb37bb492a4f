//! Spellings, names and refusals of rules.

use crate::support::*;

#[test]
fn every_spelling_gives_the_canonical_rule() {
    let spellings: &[(&str, &[&str])] = &[
        ("B3/S23", &["b3/s23", "b3s23", "s23/b3", "S23B3", "23/3", "Life", " B3 / S32 ", "B3_S23"]),
        (
            "B3/S23",
            &["LifeHistory", "B3/S23History", "Conway's Life", "23/3/2", "B3aceijknqry/S23"],
        ),
        ("B2/S", &["/2", "B2", "b2s", "Seeds"]),
        ("B3678/S34678", &["Day & Night", "day and night"]),
        ("B2/S34H", &["b2s34h", "34/2H", "B2H/S34"]),
        ("B13/S012V", &["b13s012v", "012/13V"]),
        ("345/2/4", &["B2/S345/C4", "g4b2s345", "B2/S345/4", "B2/S345/G4", "B2S345C4", "StarWars"]),
        ("/2/3", &["B2/S/C3", "Brian's Brain", "b2/s/3"]),
        ("34/24/6H", &["B24/S34/C6H", "B24/S34H/6"]),
        ("B2-a/S12", &["B2cekin/S12", "b2-as12", "12/2-a", "B2-A/S12"]),
        ("B2c/S3c4", &["b2cs3c4", "B2c/S3c4"]),
    ];
    for (canonical, others) in spellings {
        for other in *others {
            assert_eq!(rule(other).to_string(), *canonical, "{other}");
            assert_eq!(rule(other), rule(canonical), "{other}");
        }
    }
    assert_eq!(Rule::default(), rule("B3/S23"));
    assert_eq!([rule("life").states(), rule("2/2/256").states()], [2, 256]);
}

#[test]
fn what_is_printed_reads_back() {
    for text in RULE_FAMILIES.iter().chain(&["B2o/S2m34H", "B/S", "B2o/S2m34/C4H"]) {
        assert_eq!(rule(&rule(text).to_string()), rule(text), "{text}");
    }
}

#[test]
fn named_rules_are_listed_canonically() {
    for named in RULES {
        assert_eq!(rule(named.name).to_string(), named.rule);
    }
}

#[test]
fn other_families_are_refused_by_name() {
    for (text, named) in [
        ("B03/S23", "B0"),
        ("23/03/4", "B0"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("5,34,45,34,58", "Larger than Life"),
        ("WireWorld", "rule tables"),
        ("Banks-I", "rule tables"),
        ("SDSR-Loop", "rule tables"),
        ("hihglife", "did you mean `highlife`?"),
        ("B3/S23:T8,8", "bounded grid"),
        ("23/3/1", "2 to 256 states"),
        ("23/3/257", "2 to 256 states"),
        ("B9/S23", "write it like"),
        ("B3x/S23", "write it like"),
        ("B5/S2V", "write it like"),
        ("B3/S23/B4", "write it like"),
        ("B2/S34VH", "write it like"),
        ("", "write it like"),
        ("é/é", "write it like"),
    ] {
        let message = text.parse::<Rule>().expect_err(text).to_string();
        assert!(message.contains(named) && message.contains(text), "{message}");
    }
}

/// A lone pair of neighbours gives birth between them only in the arrangement that is listed.
#[test]
fn hensel_letters_pick_arrangements() {
    let pairs = [
        ('c', "obo!"),
        ('e', "bo$o!"),
        ('a', "2o!"),
        ('i', "$obo!"),
        ('k', "o$2bo!"),
        ('n', "2bo2$o!"),
    ];
    for (letter, _) in pairs {
        for (arrangement, cells) in pairs {
            let mut board = Board::new(size(3, 3), rule(&format!("B2{letter}/S")), Edges::Dead);
            board.stamp(&parse(cells), 0, 0);
            board.step();
            assert_eq!(board.is_alive(1, 1), letter == arrangement, "{letter} on {arrangement}");
        }
    }
}

#[test]
fn sizes_edges_and_symmetries_read_and_print() {
    assert_eq!(
        ["32x16", "32 X 16", "16"].map(|text| text.parse()),
        [32, 32, 16].map(|w| Ok(size(w, 16)))
    );
    for wrong in ["0x4", "4x", "-1x4", "4x4x4", "99999999999x1", ""] {
        assert!(wrong.parse::<Size>().unwrap_err().to_string().contains("32x16"), "{wrong}");
    }
    for name in Edges::NAMES {
        assert_eq!(name.parse::<Edges>().unwrap().to_string(), *name);
    }
    for name in Symmetry::NAMES {
        assert_eq!(name.parse::<Symmetry>().unwrap().to_string(), *name);
    }
    assert!("warp".parse::<Edges>().unwrap_err().to_string().contains("wrap"));
}
