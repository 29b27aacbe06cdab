use super::*;
use candle_core::{DType, Device, IndexOp, Tensor, Var};
use candle_nn::VarBuilder;
use candle_nn::rnn::{LSTM, LSTMConfig, RNN};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const KEY_COUNT: usize = 5;
const SAMPLE_COUNT: usize = 9;

fn create_random_tensor(rng: &mut ChaCha8Rng, dims: &[usize]) -> Tensor {
    let values = (0..dims.iter().product()).map(|_| rng.random_range(-0.5f32..0.5)).collect();
    Tensor::from_vec(values, dims, &Device::Cpu).unwrap()
}

fn to_values(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

fn assert_close(actual: &Tensor, expected: &Tensor, tolerance: f32) {
    assert_eq!(actual.dims(), expected.dims());
    for (actual, expected) in to_values(actual).into_iter().zip(to_values(expected)) {
        assert!((actual - expected).abs() <= tolerance, "expected {expected}, found {actual}");
    }
}

fn create_table_indices(rng: &mut ChaCha8Rng) -> TableIndices {
    (0..KEY_COUNT * SAMPLE_COUNT).map(|_| [rng.random_range(0..3), rng.random_range(3..6)]).collect()
}

/// One direction of the fused layer, run by candle's own LSTM.
fn run_reference_lstm(input: &Tensor, weights: &[Tensor; 2], direction: usize) -> candle_core::Result<Tensor> {
    let unit_count = weights[1].dim(0)? - 1;
    let mut tensors = std::collections::HashMap::new();
    for (matrix, name) in weights.iter().zip(["ih", "hh"]) {
        let (slice, input_count) = (matrix.narrow(1, direction * 4 * unit_count, 4 * unit_count)?, matrix.dim(0)? - 1);
        tensors.insert(format!("weight_{name}_l0"), slice.i(..input_count)?.t()?.contiguous()?);
        tensors.insert(format!("bias_{name}_l0"), slice.i(input_count)?);
    }
    let builder = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
    let lstm = LSTM::new(input.dim(2)?, unit_count, LSTMConfig::default(), builder)?;
    let orient_sequence = |sequence: Tensor| if direction == 0 { Ok(sequence) } else { sequence.flip(&[1]) };
    let states = lstm.seq(&orient_sequence(input.transpose(0, 1)?.contiguous()?)?)?;
    orient_sequence(lstm.states_to_tensor(&states)?)?.transpose(0, 1)
}

#[test]
fn fused_lstm_output_and_gradients_match_candle_lstm() -> candle_core::Result<()> {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let [input, first, second] = [&[KEY_COUNT, SAMPLE_COUNT, 32][..], &[33, 384], &[49, 384]]
        .map(|dims| Var::from_tensor(&create_random_tensor(rng, dims)).unwrap());
    let weights = [first.as_tensor().clone(), second.as_tensor().clone()];
    let fused = weights.apply(BiLstm { residual: false }, &input)?;
    let reference =
        Tensor::cat(&[run_reference_lstm(&input, &weights, 0)?, run_reference_lstm(&input, &weights, 1)?], 2)?;
    assert_close(&fused, &reference, 2e-4);

    let output_gradient = create_random_tensor(rng, fused.dims());
    let [fused, reference] =
        [fused, reference].map(|output| (output * &output_gradient).unwrap().sum_all().unwrap().backward().unwrap());
    for variable in [&input, &first, &second] {
        assert_close(fused.get(variable).unwrap(), reference.get(variable).unwrap(), 1e-3);
    }
    Ok(())
}

/// Compares each tensor's gradient with a central difference along a few random directions.
fn check_gradients<K: Kernel>(create_kernel: impl Fn() -> K, dims: [&[usize]; 3]) {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let tensors = dims.map(|dims| Var::from_tensor(&create_random_tensor(rng, dims)).unwrap().as_tensor().clone());
    let run_forward = |[input, first, second]: [Tensor; 3]| [first, second].apply(create_kernel(), &input).unwrap();
    let output_gradient = create_random_tensor(rng, run_forward(tensors.clone()).dims());
    let dot =
        |a: &Tensor, b: &Tensor| to_values(a).iter().zip(to_values(b)).map(|(&a, b)| f64::from(a * b)).sum::<f64>();
    let gradients = (run_forward(tensors.clone()) * &output_gradient).unwrap().sum_all().unwrap().backward().unwrap();
    for index in (0..3).cycle().take(9) {
        let direction = create_random_tensor(rng, dims[index]);
        let evaluate_at = |step: f64| {
            let mut perturbed = tensors.clone();
            perturbed[index] = (&tensors[index] + (&direction * step).unwrap()).unwrap();
            dot(&run_forward(perturbed), &output_gradient)
        };
        let numerical = (evaluate_at(1e-3) - evaluate_at(-1e-3)) / 2e-3;
        let analytical = dot(gradients.get(&tensors[index]).unwrap(), &direction);
        assert!(
            (numerical - analytical).abs() < 0.003 + 0.01 * analytical.abs(),
            "numerical {numerical}, analytical {analytical}"
        );
    }
}

#[test]
fn backward_passes_match_numerical_gradients() {
    let rows = create_table_indices(&mut ChaCha8Rng::seed_from_u64(3));
    check_gradients(|| BiLstm { residual: true }, [&[KEY_COUNT, SAMPLE_COUNT, 32], &[33, 128], &[17, 128]]);
    check_gradients(|| BiLstm { residual: false }, [&[1, 1, 16], &[17, 128], &[17, 128]]);
    check_gradients(|| InputProjection(rows.clone()), [&[KEY_COUNT, SAMPLE_COUNT, 16], &[17, 32], &[7, 32]]);
    check_gradients(|| GatedPooling(rows.clone()), [&[KEY_COUNT, SAMPLE_COUNT, 16], &[17, 48], &[7, 32]]);
    check_gradients(|| Mlp, [&[SAMPLE_COUNT, 16], &[17, 32], &[33, 16]]);
}

#[test]
fn multiply_add_matches_candle_matmul_for_random_shapes() {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    for _ in 0..40 {
        let shape @ [rows, depth, columns] =
            [rng.random_range(1..20), rng.random_range(1..220), MAX_LANES * rng.random_range(1..10)];
        let (left, right) = (create_random_tensor(rng, &[rows, depth]), create_random_tensor(rng, &[depth, columns]));
        let mut output = vec![0.0; rows * columns];
        multiply_add(
            StridedMatrix::row_major(&to_values(&left), depth),
            (&to_values(&right), columns),
            (&mut output, columns),
            shape,
        );
        let actual = Tensor::from_vec(output, (rows, columns), &Device::Cpu).unwrap();
        assert_close(&actual, &left.matmul(&right).unwrap(), 1e-4);
    }
}

#[test]
fn quantised_forward_pass_matches_float_forward_pass() {
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    let quantised = [32, 16].map(|input_count| {
        let integers: Vec<i8> = (0..input_count * 128).map(|_| rng.random_range(-127..=127)).collect();
        QuantisedMatrix::new(&integers, &[0.003; 128], &to_values(&create_random_tensor(rng, &[128])))
    });
    let floats =
        quantised.each_ref().map(|weights| Tensor::from_slice(&weights.values, ((), 128), &Device::Cpu).unwrap());
    let input = create_random_tensor(rng, &[KEY_COUNT, SAMPLE_COUNT, 32]);
    let create_layer = || BiLstm { residual: true };
    assert_close(
        &quantised.apply(create_layer(), &input).unwrap(),
        &floats.apply(create_layer(), &input).unwrap(),
        1e-3,
    );
}
