//! The classifiers and their statistics, against scikit-learn and SciPy.

use approx::assert_abs_diff_eq;
use keyprint::classifiers::{
    Classifier, FeatureScaling, Kernel, KeyRow, LabelledRows, TrainedClassifier, TrainingConfig,
};
use keyprint::metrics::{Anova, ConfusionMatrix, Summary, Trials};
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn load_oracle(section: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../oracles/classifiers.json")).unwrap()[section].take()
}

fn get_field<T: DeserializeOwned>(case: &Value, name: &str) -> T {
    T::deserialize(&case[name]).unwrap()
}

/// Yields each oracle case, with a function from a fold index to the fitted model and that fold's test rows.
fn iter_model_cases() -> impl Iterator<Item = (Value, impl Fn(usize) -> (TrainedClassifier, LabelledRows))> {
    let models = load_oracle("models");
    get_field::<Vec<Value>>(&models, "cases").into_iter().map(move |case| {
        let (genuine, impostor): (Vec<KeyRow>, Vec<KeyRow>) = (get_field(&models, "own"), get_field(&models, "others"));
        let classifier = get_field(&case, "classifier");
        let config =
            TrainingConfig { scaling: get_field(&case, "features"), kernel: get_field(&case, "kernel"), seed: 0 };
        (case, move |fold_index| {
            let (training, test) = LabelledRows::split_fold(&genuine, &impostor, fold_index, 5);
            (TrainedClassifier::fit(classifier, &training, config).unwrap(), test)
        })
    })
}

#[test]
fn every_classifier_and_kernel_is_within_two_points_of_scikit_learn() {
    for (case, fit_fold) in iter_model_cases() {
        let compute_accuracy = |(model, test): (TrainedClassifier, LabelledRows)| {
            ConfusionMatrix::from_scores(&test.labels, &model.compute_scores(&test.rows)).accuracy()
        };
        let mean = (0..5).map(fit_fold).map(compute_accuracy).sum::<f64>() / 5.0;
        assert!((mean - get_field::<f64>(&case, "accuracy")).abs() < 0.02, "{mean} for {case}");
    }
}

#[test]
fn deterministic_classifiers_match_scikit_learn_scores() {
    for (case, fit_fold) in iter_model_cases() {
        let tolerance = match (get_field(&case, "classifier"), get_field(&case, "kernel")) {
            (Classifier::NaiveBayes | Classifier::Neighbours, _) => 0.001,
            (Classifier::Svm, Kernel::Rbf | Kernel::Linear | Kernel::Polynomial) => 0.01,
            (Classifier::GradientBoosting, _) => 0.05,
            _ => continue,
        };
        let (model, test) = fit_fold(4);
        for (actual, expected) in
            model.compute_scores(&test.rows).iter().zip(get_field::<Vec<f32>>(&case, "last_fold_scores"))
        {
            assert!((actual - expected).abs() < tolerance, "expected {expected}, found {actual} in {case}");
        }
    }
}

#[test]
fn tree_classifiers_match_scikit_learn_feature_importances() {
    for (case, fit_fold) in iter_model_cases() {
        let actual = fit_fold(4).0.feature_importances().map_or(Vec::new(), Vec::from);
        // Small nodes of a single tree often have splits of equal gain, and ties are broken at random.
        let epsilon = if case["classifier"] == "Cart" { 0.05 } else { 0.015 };
        assert_abs_diff_eq!(actual[..], get_field::<Vec<f64>>(&case, "last_fold_importances")[..], epsilon = epsilon);
    }
}

#[test]
fn classification_metrics_agree_with_scikit_learn_with_ties_and_with_no_positive_predictions() {
    for case in load_oracle("classification").as_array().unwrap() {
        let (labels, scores): (Vec<bool>, Vec<f32>) = (get_field(case, "genuine"), get_field(case, "scores"));
        let select_scores = |class_label| {
            (0..scores.len()).filter(|&i| labels[i] == class_label).map(|i| f64::from(scores[i])).collect()
        };
        let (matrix, auc) = (
            ConfusionMatrix::from_scores(&labels, &scores),
            Trials::new(select_scores(true), select_scores(false)).unwrap().auc(),
        );
        let actual = [matrix.accuracy(), matrix.precision(), matrix.recall(), matrix.f1(), auc, matrix.mcc()];
        assert_abs_diff_eq!(actual[..], get_field::<Vec<f64>>(case, "metrics")[..], epsilon = 1e-12);
    }
}

#[test]
fn summaries_anova_and_tukey_agree_with_scipy() {
    for case in load_oracle("significance").as_array().unwrap() {
        let groups: Vec<Vec<f64>> = get_field(case, "groups");
        let first = Summary::from_values(&groups[0]).unwrap();
        let summary = [&[first.mean, first.std_dev, first.margin_of_error().unwrap()][..], &first.quartiles].concat();
        assert_abs_diff_eq!(summary[..], get_field::<Vec<f64>>(case, "first_summary")[..], epsilon = 1e-9);

        let anova = Anova::from_groups(&groups).unwrap();
        assert_abs_diff_eq!(
            [anova.f_statistic, anova.p_value][..],
            get_field::<Vec<f64>>(case, "anova")[..],
            epsilon = 1e-9
        );
        let contrasts = anova.compute_tukey_contrasts().into_iter().flat_map(|contrast| {
            [contrast.difference, contrast.interval.low, contrast.interval.high, contrast.p_value]
        });
        assert_abs_diff_eq!(
            contrasts.collect::<Vec<_>>()[..],
            get_field::<Vec<Vec<f64>>>(case, "tukey").concat()[..],
            epsilon = 1e-6
        );
    }
}

#[test]
fn degenerate_groups_have_no_anova() {
    let (single, constant, varied) = (vec![0.5], vec![0.5, 0.5], vec![0.4, 0.6, 0.7]);
    for groups in [
        vec![],
        vec![varied.clone()],
        vec![single.clone(), single],
        vec![constant.clone(), constant],
        vec![varied, vec![]],
    ] {
        assert_eq!(Anova::from_groups(&groups), None, "{groups:?}");
    }
}

#[test]
fn fit_returns_none_for_a_single_class() {
    for classifier in Classifier::ALL {
        let data = LabelledRows::from_classes(&[[1.0; 5]; 9], &[]);
        assert!(TrainedClassifier::fit(classifier, &data, TrainingConfig::default()).is_none());
    }
}

fn generate_edge_case_rows() -> impl Strategy<Value = Vec<KeyRow>> {
    let value = prop::sample::select(vec![0.0, -0.0, 1.0, 1.0_f32.next_up(), -91.0, 86_400_000.0]);
    prop::collection::vec(prop::array::uniform5(value), 1..12)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn repeated_constant_and_huge_values_give_finite_scores(
        genuine in generate_edge_case_rows(),
        impostor in generate_edge_case_rows(),
        scaling in prop::sample::select(vec![FeatureScaling::Raw, FeatureScaling::Scaled]),
        kernel in prop::sample::select(vec![Kernel::Rbf, Kernel::Linear, Kernel::Polynomial, Kernel::Sigmoid]),
    ) {
        let data = LabelledRows::from_classes(&genuine, &impostor);
        for classifier in Classifier::ALL {
            let model = TrainedClassifier::fit(classifier, &data, TrainingConfig { scaling, kernel, seed: 0 }).unwrap();
            prop_assert!(model.compute_scores(&data.rows).iter().all(|score| score.is_finite()), "{classifier:?}");
        }
    }
}
