use approx::assert_relative_eq;
use representer::learn::{Split, SplitError, Withheld, evaluate};
use representer::{Dataset, Error, Kernel, Learner};

use crate::{planted, reversed};

fn draw(data: &Dataset, withheld: Withheld) -> Split {
    Split::draw(data, withheld, 0).unwrap()
}

#[test]
fn held_out_answers_cannot_leak_into_tuning() {
    let data = planted(25, 200, 1, 1);
    let split = draw(&data, Withheld::Comparisons(0.3));
    let mut flipped = data.clone();
    split.test.iter().for_each(|&row| flipped.comparisons[row] = reversed(data.comparisons[row]));
    let [honest, flipped] = [data, flipped]
        .map(|data| evaluate(&Learner::new(), &data, std::slice::from_ref(&split)).unwrap());
    // Only a model that never saw those answers gets exactly the others right.
    assert_eq!(honest.methods.len(), 3);
    for (honest, flipped) in honest.methods.iter().zip(&flipped.methods) {
        assert!(honest.accuracy.mean > 0.6, "{}", honest.name);
        assert_relative_eq!(honest.accuracy.mean + flipped.accuracy.mean, 1.0, epsilon = 1e-12);
    }
}

#[test]
fn each_kind_of_split_withholds_what_it_says() {
    let data = planted(20, 1000, 10, 2);
    let named = |rows: &[usize]| -> Vec<usize> {
        rows.iter().flat_map(|&row| data.comparisons[row].relation.items()).collect()
    };
    let users = |rows: &[usize]| -> Vec<usize> {
        rows.iter().filter_map(|&row| data.comparisons[row].relation.user()).collect()
    };

    let split = draw(&data, Withheld::Comparisons(0.3));
    assert_eq!((split.train.len(), split.test.len()), (700, 300));
    let split = draw(&data, Withheld::Items(0.3));
    assert!(
        !split.test.is_empty()
            && named(&split.test).iter().all(|item| !named(&split.train).contains(item))
    );
    let split = draw(&data, Withheld::Users(0.3));
    assert_eq!(split.test.len(), 300);
    assert!(users(&split.test).iter().all(|user| !users(&split.train).contains(user)));
    let trained = users(&draw(&data, Withheld::AllButAnswers(7)).train);
    assert!((0..10).all(|user| trained.iter().filter(|&&other| other == user).count() == 7));
}

#[test]
fn a_split_does_not_depend_on_the_order_of_rows() {
    let data = planted(20, 100, 0, 3);
    let backwards = data.with_comparisons(data.comparisons.iter().rev().copied().collect());
    let tested = |data: &Dataset| {
        let test = draw(data, Withheld::Comparisons(0.3)).test;
        let mut relations: Vec<_> =
            test.iter().map(|&row| data.comparisons[row].relation).collect();
        relations.sort();
        relations
    };
    assert_eq!(tested(&data), tested(&backwards));
}

#[test]
fn splits_survive_their_file() {
    let splits =
        [Split { train: vec![0, 2], test: vec![1] }, Split { train: vec![1], test: vec![0] }];
    let mut file = Vec::new();
    Split::write_all(&splits, &mut file).unwrap();
    assert_eq!(file, b"split,row,part\n1,1,train\n1,3,train\n1,2,test\n2,2,train\n2,1,test\n");
    assert_eq!(Split::read_all(file.as_slice()).unwrap(), splits);
    assert!(Split::read_all("split,row,part\n1,0,train\n".as_bytes()).is_err());
}

#[test]
fn unusable_splits_are_refused() {
    let data = planted(10, 20, 1, 4);
    let refusal = |train: &[usize], test: &[usize]| {
        let split = Split { train: train.to_vec(), test: test.to_vec() };
        match evaluate(&Learner::new(), &data, &[split]) {
            Err(Error::Split(error)) => error,
            other => panic!("{other:?}"),
        }
    };
    assert!(matches!(refusal(&[0, 1], &[1]), SplitError::RepeatedRow { split: 1, row: 2 }));
    assert!(matches!(refusal(&[0], &[20]), SplitError::UnknownRow { row: 21, .. }));
    assert!(matches!(refusal(&[0], &[]), SplitError::EmptyPart { part: "test", .. }));
    assert!(Split::draw(&data, Withheld::Items(1.0), 0).is_err());
}

#[test]
fn the_standard_error_of_two_splits_is_half_their_difference() {
    let data = planted(20, 300, 0, 5);
    let splits = [0, 1].map(|seed| Split::draw(&data, Withheld::Comparisons(0.3), seed).unwrap());
    let evaluation =
        evaluate(&Learner::new().kernel(Kernel::Linear).trace(0.01), &data, &splits).unwrap();
    let [learned, plain] = &evaluation.methods[..] else { panic!("triplets have one baseline") };
    let difference = (learned.scores[0].loss - learned.scores[1].loss).abs();
    assert_relative_eq!(learned.loss.standard_error.unwrap(), difference / 2.0, epsilon = 1e-12);
    assert_relative_eq!(
        plain.behind.mean,
        learned.accuracy.mean - plain.accuracy.mean,
        epsilon = 1e-12
    );
    assert!(plain.behind.mean > 0.0);
}
