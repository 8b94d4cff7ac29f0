//! Each input form gives the comparisons written out in full, and recovers a planted model.

use std::collections::HashSet;

use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use representer::data::forms::{self, Viewpoint};
use representer::data::synthetic::{Planted, PlantedData};
use representer::data::{Form, Relation};
use representer::{Comparison, Kernel};

use crate::support::*;

#[track_caller]
fn assert_means(form: Form, text: &str, full: Files) {
    assert_eq!(Files::of(form, text).dataset(), full.dataset());
}

fn triplets(rows: &str) -> Files {
    Files::of(Form::Triplets, format!("anchor,near,far\n{}", rows.replace(' ', "\n")))
}

#[test]
fn quadruplets_in_full() {
    let read = Files::of(
        Form::Quadruplets,
        "near1,near2,far1,far2,tie\na,b,c,d,0\nd,a,a,c,1\na,b,b,a,0\n",
    );
    let full =
        [Comparison::quadruplet([0, 1], [2, 3]), Comparison::quadruplet([3, 0], [0, 2]).tied()];
    assert_eq!(read.dataset().comparisons, full);
}

#[test]
fn rankings_in_full() {
    let pairs = [(2, 0), (2, 1), (2, 3), (0, 1), (0, 3)];
    let full = pairs.map(|(winner, loser)| Comparison::preference(7, winner, loser));
    assert_eq!(forms::ranking(Viewpoint::User(7), &[2, 0], &[1, 3]).unwrap(), full);

    assert_means(
        Form::Rankings,
        "user,rank2,rank1,rank10,weight\nu,a,c,b,2\nv,b,a,,1\n",
        preferences("user,winner,loser,weight\nu,c,a,2\nu,c,b,2\nu,a,b,2\nv,a,b,1\n"),
    );
    assert_means(
        Form::Rankings,
        "user,item,rank\nu,a,2\nv,a,1\nu,b,1\nu,c,2\nv,b,\nv,c,\n",
        preferences("user,winner,loser,tie\nu,b,a,0\nu,b,c,0\nu,a,c,1\nv,a,b,0\nv,a,c,0\n"),
    );
    assert_means(
        Form::Rankings,
        "anchor,rank1,rank2,rank3\nq,b,a,c\n",
        triplets("q,b,a q,b,c q,a,c"),
    );
}

#[test]
fn choices_in_full() {
    let full = || preferences("winner,loser\nb,a\nb,c\na,d\n");
    assert_means(Form::Choices, "option1,option2,option3,chosen\na,b,c,b\na,d,,a\n", full());
    assert_means(Form::Choices, "chosen,other1,other2\nb,a,c\na,d,\n", full());
    assert_means(Form::Choices, "set,item,chosen\n1,a,0\n2,a,1\n1,b,1\n1,c,0\n2,d,0\n", full());
    assert_means(Form::Choices, "anchor,chosen,other1,other2\nq,b,a,c\n", triplets("q,b,a q,b,c"));
    assert_means(
        Form::Triplets,
        "anchor,left,right,near\nq,a,b,right\nq,a,c,a\n",
        triplets("q,b,a q,a,c"),
    );
}

#[test]
fn odd_ones_out_in_full() {
    assert_means(Form::OddOneOut, "item1,item2,item3,odd\na,b,c,b\n", triplets("a,c,b c,a,b"));
    assert_means(
        Form::OddOneOut,
        "set,item,odd\n1,a,0\n1,b,0\n1,c,0\n1,z,1\n",
        triplets("a,b,z a,c,z b,a,z b,c,z c,a,z c,b,z"),
    );
}

#[test]
fn class_labels_in_full() {
    let full = triplets("a,b,c a,b,d a,b,e b,a,c b,a,d b,a,e c,d,a c,d,b c,d,e d,c,a d,c,b d,c,e");
    assert_means(Form::Labels, "id,label\nd,dog\nb,cat\ne,eel\na,cat\nc,dog\nf,\nb,cat\n", full);
}

#[test]
fn a_sample_of_class_triplets_is_distinct_and_right() {
    let labels: Vec<_> = (0..30).map(|item| (item, item % 3)).collect();
    let sampled = forms::class_labels(&labels, 50, 1).unwrap();
    let distinct: HashSet<_> = sampled.iter().map(|comparison| comparison.relation).collect();
    assert_eq!((sampled.len(), distinct.len()), (1500, 1500));
    for relation in distinct {
        let Relation::Triplet { anchor, near, far } = relation else { panic!("{relation:?}") };
        assert!(anchor != near && anchor % 3 == near % 3 && anchor % 3 != far % 3);
    }
}

#[test]
fn faults_of_each_form() {
    for (form, text, part) in [
        (
            Form::Rankings,
            "rank1,rank2,rank3\na,b,a\n",
            "line 2, column \"rank3\": \"a\" is listed twice",
        ),
        (Form::Rankings, "item,rank\na,1\nb,2\na,1\n", "--column set=HEADER"),
        (Form::Rankings, "item,rank,weight\na,1,1\nb,2,3\n", "differ in weight"),
        (Form::Rankings, "best,next\na,b\n", "--column rank=HEADER"),
        (Form::Choices, "option1,option2,chosen\na,b,2\n", "\"2\" is not among the options"),
        (Form::OddOneOut, "item1,item2,odd\na,b,a\n", "at least two other items"),
        (Form::Labels, "id,label\na,x\nb,x\na,y\n", "\"a\" is also on line 2"),
        (Form::Labels, "id,label\na,x\nb,x\n", "two classes"),
    ] {
        Files::of(form, text).refused(&[part]);
    }
}

const ITEMS: usize = 60;

fn planted(users: usize) -> PlantedData {
    Planted { items: ITEMS, features: 6, rank: 2, comparisons: 2000, users, seed: 5 }.generate()
}

/// The share of fresh comparisons on which a fit to `text` agrees with the planted model.
fn agreement(truth: &PlantedData, form: Form, text: &str) -> f64 {
    let row = |item| truth.features.row(item).iter().map(|x| format!(",{x}")).collect::<String>();
    let rows: String = (0..ITEMS).map(|item| format!("{item}{}\n", row(item))).collect();
    let dataset = Files::of(form, text).items(format!("id,a,b,c,d,e,f\n{rows}")).dataset();
    let model = optimal(&learner(Kernel::Linear).trace(1e-3).ideal(1e-4), &dataset);
    let fresh = dataset.with_comparisons(truth.dataset.comparisons.clone());
    let margins = model.margins(&fresh).unwrap();
    let agree = fresh
        .comparisons
        .iter()
        .zip(&margins)
        .filter(|(c, t)| truth.margin(c.relation) * **t > 0.0);
    agree.count() as f64 / margins.len() as f64
}

/// Rows of answers about random sets of four.
fn answers(header: &str, mut answer: impl FnMut(usize, Vec<usize>) -> Vec<usize>) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let rows = (0..400).map(|_| {
        let cells = answer(random.random_range(0..2), sample(&mut random, ITEMS, 4).into_vec());
        cells.iter().map(usize::to_string).collect::<Vec<_>>().join(",") + "\n"
    });
    format!("{header}\n{}", rows.collect::<String>())
}

/// The least agreement that counts as recovery. Chance is one half.
const RECOVERED: f64 = 0.93;

#[test]
fn rankings_and_choices_recover_planted_tastes() {
    let truth = planted(2);
    let in_order = |user, mut set: Vec<usize>| {
        let key = |item| truth.margin(Comparison::preference(user, 0, item).relation);
        set.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
        [vec![user], set].concat()
    };
    for (form, header) in [
        (Form::Rankings, "user,rank1,rank2,rank3,rank4"),
        (Form::Choices, "user,chosen,other1,other2,other3"),
    ] {
        let share = agreement(&truth, form, &answers(header, in_order));
        assert!(share > RECOVERED, "{form:?}: {share}");
    }
}

#[test]
fn quadruplets_and_odd_ones_out_recover_a_planted_metric() {
    let truth = planted(0);
    let apart = |a, b| (truth.positions.row(a) - truth.positions.row(b)).norm();
    let quadruplets = answers("near1,near2,far1,far2", |_, mut set| {
        let swapped = apart(set[0], set[1]) > apart(set[2], set[3]);
        set.rotate_left(2 * usize::from(swapped));
        set
    });
    let odd = answers("odd,other1,other2", |_, set| {
        let turns = (0..3).map(|turn| vec![set[turn], set[(turn + 1) % 3], set[(turn + 2) % 3]]);
        turns.min_by(|a, b| apart(a[1], a[2]).total_cmp(&apart(b[1], b[2]))).unwrap()
    });
    for (form, text) in [(Form::Quadruplets, quadruplets), (Form::OddOneOut, odd)] {
        let share = agreement(&truth, form, &text);
        assert!(share > RECOVERED, "{form:?}: {share}");
    }
}

#[test]
fn class_labels_recover_a_planted_direction() {
    let mut truth = Planted { rank: 1, items: ITEMS, ..Planted::default() }.generate();
    // Labels claim that every class is tighter than the gaps between classes, so plant that.
    let shifts = truth.positions.map(|x| 0.8 * (x.round() - x));
    truth.features += &shifts * truth.map.transpose() / truth.map.norm_squared();
    truth.positions += shifts;
    let class = |item: usize| truth.positions[item].round() as i32;
    let rows: String = (0..ITEMS).map(|item| format!("{item},{}\n", class(item))).collect();
    let share = agreement(&truth, Form::Labels, &format!("id,label\n{rows}"));
    assert!(share > RECOVERED, "{share}");
}
